// What `predict` and `eval` share: a model, and data for it.
#pragma once

#include "base/files.hpp"
#include "cli/command.hpp"
#include "run/predictor.hpp"

namespace altgrad {

struct ModelArguments {
    void declare(const Command& command);
    Predictor load(Context& context) const;  // throws InputError

    fs::path model;
    fs::path data;
};

}  // namespace altgrad
