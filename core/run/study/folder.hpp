// A study's folder: whose it is, and who may work there.
#pragma once

#include "config/study.hpp"
#include "run/folder.hpp"

namespace altgrad {

// Throws InputError if a variant's folder would take the place of a file.
void check_variant_names(const StudyLayout& layout);

// Writes nothing. Throws InputError if the study would replace what is not its own.
void check_study_folder(const Study& study, const Destination& destination);

// For a single run. Throws InputError if the folder is a study's.
void require_no_study(const fs::path& folder);

// Records the layout, with the runs that it retires, and removes the summaries, which are out of
// date from now on; under `force`, all runs too. Returns a lock that shards share with each other.
// Throws FolderBusy.
Descriptor open_study_folder(StudyLayout layout, const Destination& destination, bool as_shard);

}  // namespace altgrad
