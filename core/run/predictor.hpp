// A saved model, ready to answer.
#pragma once

#include <functional>
#include <memory>

#include "model/model_file.hpp"
#include "plugin/catalog.hpp"
#include "run/figures.hpp"
#include "run/scorer.hpp"

namespace altgrad {

class Predictor {
public:
    // Plugins are loaded only for a model that predicts through one. Throws InputError.
    Predictor(const std::filesystem::path& file, const std::function<const Catalog&()>& catalog);

    const Schema& schema() const { return model_.schema; }
    Output output() const { return model_.state.network.architecture.output; }

    // As Scorer's. Throws InputError if one is not finite.
    ConstView scores(ConstView inputs);

    Figures evaluate(const Samples& samples);

private:
    SavedModel model_;
    std::unique_ptr<Instance> instance_;
    Scorer scorer_;
};

}  // namespace altgrad
