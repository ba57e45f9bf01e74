#include "run/predictor.hpp"

#include <algorithm>
#include <cmath>

namespace altgrad {
namespace {

std::unique_ptr<Instance> start_plugin(SavedModel& model, const Catalog& catalog,
                                       const std::string& file) {
    const TrainerRecord& record = model.trainer;
    const Trainer* trainer = catalog.find(record.id);
    if (trainer == nullptr) {
        throw InputError("{} predicts only through the trainer \"{}\", which is not loaded\n{}",
                         file, record.id, catalog.explain_missing(record.id));
    }
    const auto is_taken = [&](const auto& saved) {
        const auto option = std::ranges::find(trainer->options, saved.first, &Option::name);
        return option != trainer->options.end() && option->accepts(saved.second);
    };
    if (!trainer->predicts() || !std::ranges::all_of(record.options, is_taken)) {
        throw InputError("{} was made by another version of the trainer \"{}\" than that in {}",
                         file, record.id, trainer->library.path.string());
    }
    const Problem problem{model.schema.task};
    check_trainable(*trainer, record.options, model.state.network.architecture, problem);
    return std::make_unique<Instance>(*trainer, record.options, model.state, problem, Stream(0),
                                      Listener());
}

void require_finite(ConstView scores) {
    if (!std::ranges::all_of(scores, [](float score) { return std::isfinite(score); })) {
        throw InputError(
            "a row's numbers are so far beyond the training data's that f32 overflows");
    }
}

}  // namespace

Predictor::Predictor(const std::filesystem::path& file,
                     const std::function<const Catalog&()>& catalog)
    : model_(load_model(file)),
      instance_(model_.trainer.needed ? start_plugin(model_, catalog(), file) : nullptr),
      scorer_(model_.state.network, instance_.get()) {}

ConstView Predictor::scores(ConstView inputs) {
    const ConstView scores = scorer_.scores(inputs);
    require_finite(scores);
    return scores;
}

Figures Predictor::evaluate(const Samples& samples) {
    Measurement measurement(schema(), output());
    scorer_.score_chunks(samples, [&](const Batch& chunk, ConstView scores) {
        require_finite(scores);
        measurement.add(chunk, scores);
    });
    return measurement.figures();
}

}  // namespace altgrad
