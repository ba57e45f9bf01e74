#include "run/study/folder.hpp"

#include <algorithm>
#include <set>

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

// Relative to the study's folder. A variant's trials come before its runs.
std::vector<std::string> run_folders(const StudyLayout& layout) {
    std::vector<std::string> folders = layout.retired;
    for (const Variant& variant : layout.variants) {
        for (const Candidate& candidate : variant.candidates) {
            folders.push_back(trial_folder({}, variant, candidate));
        }
        for (const std::uint64_t seed : layout.seeds) {
            folders.push_back(run_folder({}, variant, seed));
        }
    }
    return folders;
}

// Only a record that reads as altgrad's shows that the files beside it are altgrad's.
void check_removable(const fs::path& run) {
    try {
        if (fs::exists(run / run_files::identity)) {
            read_identity(run / run_files::identity);
        }
    } catch (const InputError& error) {
        throw InputError("{}\n--force leaves that folder to you: delete it first.", error.what());
    }
}

}  // namespace

void check_variant_names(const StudyLayout& layout) {
    for (const Variant& variant : layout.variants) {
        const auto is_taken = [&](std::string_view file) { return variant.name.starts_with(file); };
        if (is_taken(study_files::layout) || is_taken(run_files::identity) ||
            std::ranges::any_of(study_files::summaries, is_taken)) {
            throw InputError("the variant {:?} is named like one of the study's files; rename it",
                             variant.name);
        }
    }
}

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

Descriptor open_study_folder(StudyLayout layout, const Destination& destination, bool as_shard) {
    const fs::path& folder = destination.folder;
    create_folder(folder);
    Descriptor lock = lock_folder(folder, as_shard);
    const Descriptor writing = lock_study_files(folder);
    const std::vector<std::string> before =
        run_folders(read_layout(folder).value_or(StudyLayout{}));
    const std::vector<std::string> now = run_folders(layout);
    if (destination.force) {
        for (const auto step : {check_removable, remove_run}) {
            for (const auto& runs : {before, now}) {
                std::ranges::for_each(runs, [&](const std::string& run) { step(folder / run); });
            }
        }
    }
    const std::set listed(now.begin(), now.end());
    std::ranges::copy_if(before, std::back_inserter(layout.retired), [&](const std::string& run) {
        return !listed.contains(run) && fs::exists(folder / run / run_files::identity);
    });
    for (const std::string_view name : study_files::summaries) {
        fs::remove(folder / name);
    }
    write_layout(folder, layout);
    return lock;
}

}  // namespace altgrad
