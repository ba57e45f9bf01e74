// What `predict` and `eval` share: a model, and data for it.
#pragma once

#include "base/files.hpp"
#include "cli/command.hpp"
#include "compute/settings.hpp"
#include "run/predictor.hpp"

namespace altgrad {

struct ModelArguments {
    void declare(const Command& command) {
        command.argument("MODEL", &model, "A model file, or the folder of the run that made it");
        command.argument("DATA", &data,
                         "A file, - for standard input, or a data set's name or folder");
    }

    Predictor load(Context& context) const {
        use_compute({});
        std::error_code absent;
        return {fs::is_directory(model, absent) ? model / "model.safetensors" : model,
                [&]() -> const Catalog& { return context.catalog(); }};
    }

    fs::path model;
    fs::path data;
};

}  // namespace altgrad
