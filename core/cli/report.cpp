// altgrad report DIR...
#include "report/report.hpp"

#include <memory>

#include "base/log.hpp"
#include "cli/commands.hpp"
#include "cli/study_table.hpp"
#include "run/folder.hpp"

namespace altgrad {
namespace {

struct ReportRequest {
    std::vector<fs::path> folders;
    fs::path out;
};

Results write_report(std::span<const fs::path> given, fs::path& out) {
    Results results = load_results(given);  // nothing is created for folders that can't be read
    if (out.empty()) {
        out = given.size() == 1 ? given.front() : new_run_folder("report");
    }
    const bool is_in_place =
        given.size() == 1 && fs::exists(out) && fs::equivalent(out, given.front());
    if (is_in_place && fs::exists(out / run_files::identity)) {
        report_on_run(out);
        return results;
    }
    if (!is_in_place || !fs::exists(out / study_files::layout)) {
        check_report_folder(out);
        create_folder(out);
    }
    return report_on(given, out);
}

int report(const Context& context, ReportRequest request) {
    const Results results = write_report(request.folders, request.out);
    print_outcomes(results, context.json);
    note(fmt::format("Saved {}", (request.out / run_files::report).string()));
    return 0;
}

}  // namespace

void add_report_command(const Command& program) {
    const auto request = std::make_shared<ReportRequest>();
    const Command command =
        program.subcommand("report", "Write the tables and report.html for runs and studies");
    command.argument("DIR", &request->folders,
                     "A run's or a study's folder, or one with such folders in it");
    command.option("--out", "DIR", &request->out,
                   "Where to write (default: the one folder given; for several, runs/report-TIME)");
    command.action([request](const Context& context) { return report(context, *request); });
}

}  // namespace altgrad
