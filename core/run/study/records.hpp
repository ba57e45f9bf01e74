// What a study writes in its folder, beside its runs' own files.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "config/layout.hpp"
#include "run/folder.hpp"

namespace altgrad {

namespace study_files {
inline constexpr std::string_view layout = "altgrad-study.json";  // marks the others as altgrad's
inline constexpr std::string_view summary_json = "summary.json";
inline constexpr std::string_view summary_csv = "summary.csv";
inline constexpr std::string_view curves = "curves.csv";
inline constexpr std::string_view similarity = "similarity.csv";
inline constexpr std::array summaries = {summary_json, summary_csv, curves, similarity,
                                         run_files::report};
inline constexpr std::string_view failure = "altgrad-failure.json";  // in a run's folder
}  // namespace study_files

// Held while any of those is written, since shards work side by side.
Descriptor lock_study_files(const fs::path& study);

fs::path run_folder(const fs::path& study, const Variant& variant, std::uint64_t seed);
fs::path trial_folder(const fs::path& study, const Variant& variant, const Candidate& candidate);

Fingerprint fingerprint_of(Identity identity);

struct Failure {
    std::string reason;
    bool diverged = false;  // it would again, so it is not retried
    Fingerprint fingerprint;
};

// A setting's JSON, which reports share.
class Fields;
void fields(Fields& field, Setting& setting);

void write_layout(const fs::path& study, const StudyLayout& layout);
void write_failure(const fs::path& run, const Failure& failure);

// Nothing where there is no such file. These throw InputError.
std::optional<StudyLayout> read_layout(const fs::path& study);
std::optional<Failure> read_failure(const fs::path& run);

}  // namespace altgrad
