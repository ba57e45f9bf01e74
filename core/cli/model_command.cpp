#include "cli/model_command.hpp"

#include "run/study/records.hpp"

namespace altgrad {
namespace {

fs::path model_in(const fs::path& folder) {
    const auto has = [&](std::string_view file) { return fs::exists(folder / file); };
    if (has(run_files::model)) {
        return folder / run_files::model;
    }
    if (has(study_files::layout)) {
        throw InputError("{} holds a study; name one of its runs, as {}", folder.string(),
                         (folder / "VARIANT/seed-N").string());
    }
    if (has(run_files::checkpoint)) {
        throw InputError(
            "the run in {} has not finished; carry it on, or name {} for its work so far",
            folder.string(), (folder / run_files::checkpoint).string());
    }
    if (has(run_files::identity) && !has(run_files::result)) {
        throw InputError("the run in {} has not finished, and has saved no model yet",
                         folder.string());
    }
    throw InputError("{} has no {}", folder.string(), run_files::model);
}

}  // namespace

void ModelArguments::declare(const Command& command) {
    command.argument("MODEL", &model, "A model file, or the folder of the run that made it");
    command.argument("DATA", &data, "A file, - for standard input, or a data set's name or folder");
}

Predictor ModelArguments::load(Context& context) const {
    use_compute({});
    std::error_code absent;
    return {fs::is_directory(model, absent) ? model_in(model) : model,
            [&]() -> const Catalog& { return context.catalog(); }};
}

}  // namespace altgrad
