#include "run/study/folder.hpp"

#include "run/study/records.hpp"

namespace altgrad {
namespace {

// Folders go only if nothing of the user's is left in them.
void remove_run(const fs::path& run) {
    if (!fs::is_directory(run)) {
        return;
    }
    clear_run(run);
    fs::remove(run / study_files::failure);
    fs::remove(run / run_files::lock);
    std::error_code not_empty;
    fs::remove(run, not_empty);
    fs::remove(run.parent_path(), not_empty);
}

void remove_runs(const fs::path& study, const StudyLayout& layout) {
    for (const Variant& variant : layout.variants) {
        for (const Candidate& candidate : variant.candidates) {
            remove_run(trial_folder(study, variant, candidate));
        }
        for (const std::uint64_t seed : layout.seeds) {
            remove_run(run_folder(study, variant, seed));
        }
    }
}

}  // namespace

void check_study_folder(const Study& study, const Destination& destination) {
    const fs::path& folder = destination.folder;
    if (fs::exists(folder) && !fs::is_directory(folder)) {
        throw InputError("{} is a file; --out takes a folder", folder.string());
    }
    if (fs::exists(folder / run_files::identity)) {
        throw InputError("{} holds a single run, not a study; choose another --out",
                         folder.string());
    }
    for (const std::string_view name : study_files::summaries) {
        if (fs::exists(fs::symlink_status(folder / name)) &&
            !fs::exists(folder / study_files::layout)) {
            throw InputError(
                "{} is in the way, and no study of altgrad's wrote it; choose another --out",
                (folder / name).string());
        }
    }
    for (const auto& pipelines : study.pipelines) {
        for (const Pipeline& pipeline : pipelines) {
            const fs::path& initial = pipeline.model.init.file;
            if (destination.force && !initial.empty() &&
                *fs::relative(initial, fs::absolute(folder)).begin() != "..") {
                throw InputError(
                    "this study starts from {}, which --force could remove; choose another --out",
                    initial.string());
            }
        }
    }
}

void require_no_study(const fs::path& folder) {
    if (!folder.empty() && fs::exists(folder / study_files::layout)) {
        throw InputError("{} holds a study, not a single run; choose another --out",
                         folder.string());
    }
}

Descriptor open_study_folder(const StudyLayout& layout, const Destination& destination,
                             bool as_shard) {
    const fs::path& folder = destination.folder;
    create_folder(folder);
    Descriptor lock = lock_folder(folder, as_shard);
    const Descriptor writing = lock_study_files(folder);
    for (const std::string_view name : study_files::summaries) {
        fs::remove(folder / name);
    }
    if (destination.force) {
        remove_runs(folder, read_layout(folder).value_or(StudyLayout{}));
        remove_runs(folder, layout);
    }
    write_layout(folder, layout);
    return lock;
}

}  // namespace altgrad
