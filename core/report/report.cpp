#include "report/report.hpp"

#include <array>

#include "base/log.hpp"
#include "report/page_data.hpp"
#include "report/summary.hpp"
#include "run/folder.hpp"

namespace altgrad {
namespace {

using namespace std::string_view_literals;

// page/page.html with its styles and scripts, on either side of the data.
constexpr std::string_view page_start =
#include "page_start.inc"
    ;
constexpr std::string_view page_end =
#include "page_end.inc"
    ;

// JSON has "<" only in its strings. Without any, no name can end the script element.
std::string for_script_element(std::string_view json) {
    std::string text;
    for (const char& letter : json) {
        text += letter == '<' ? R"(\u003c)"sv : std::string_view(&letter, 1);
    }
    return text;
}

void write_page(const Results& results, std::span<const Findings> findings,
                const fs::path& folder) {
    const std::string data = for_script_element(page_data(results, findings));
    write_file(folder / run_files::report,
               std::array<std::string_view, 3>{page_start, data, page_end});
}

bool is_page(const fs::path& file) {
    return fs::is_regular_file(file) &&
           read_file(file).find(R"(<meta name="generator" content="altgrad">)") !=
               std::string::npos;
}

}  // namespace

void report_on_run(const fs::path& folder) {
    const Descriptor lock = lock_folder(folder);
    const Results results = load_results(std::span(&folder, 1));
    write_page(results, findings_of(results), folder);
}

Results report_on(std::span<const fs::path> given, const fs::path& folder) {
    const Descriptor turn = lock_study_files(folder);
    const NotesOnce each_damage_once;
    Results results = load_results(given);
    const std::vector<Findings> findings = findings_of(results);
    write_page(results, findings, folder);  // first, as it marks the others as altgrad's
    write_file(folder / study_files::similarity, similarity_csv(findings));
    write_summaries(results, findings, folder);
    return results;
}

void check_report_folder(const fs::path& folder) {
    if (fs::exists(folder / run_files::identity) || fs::exists(folder / study_files::layout)) {
        throw InputError("{} has a report of its own; choose another --out", folder.string());
    }
    for (const std::string_view name : study_files::summaries) {
        if (fs::exists(fs::symlink_status(folder / name)) && !is_page(folder / run_files::report)) {
            throw InputError(
                "{} is in the way, and no report of altgrad's wrote it; choose another --out",
                (folder / name).string());
        }
    }
}

}  // namespace altgrad
