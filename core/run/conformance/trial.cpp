#include "run/conformance/trial.hpp"

#include <cmath>

#include "run/scorer.hpp"

namespace altgrad::conformance {

Trial::Trial(const Trainer& trainer, const Setting& setting)
    : seed_(setting.seed),
      train_(setting.make_samples(0)),
      test_(setting.make_samples(1)),
      stage_{.trainer = &trainer,
             .options = setting.options,
             .batch = setting.batch,
             .optimizer = trainer.optimizer.value_or(OptimizerSettings{}),
             .dropout = setting.dropout},
      state_{random_network(setting.architecture(), setting.model.init, seed_)} {
    restore();
}

void Trial::advance(std::uint64_t steps) {
    for (; steps > 0; --steps) {
        if (stage_.trainer->level != Level::solver) {
            learner_->train_batch();
        } else if (state_.step < passes_) {
            passes_ = learner_->solve_pass();
        }
    }
}

void Trial::advance_epochs(std::uint64_t epochs) {
    advance(epochs * learner_->steps_per_epoch());
}

void Trial::restore() {
    restore([](Stage& /*unchanged*/) {});
}

void Trial::restore(const std::function<void(Stage&)>& edit) {
    TrainingState saved = state_;
    learner_.reset();
    state_ = std::move(saved);
    edit(stage_);
    learner_.emplace(stage_, seed_, train_, state_);
}

Figures Trial::measure(const Samples& samples) {
    Measurement measurement(samples.schema(), state_.network.architecture.output);
    Scorer(state_.network, &learner_->instance())
        .score_chunks(samples, std::bind_front(&Measurement::add, &measurement));
    return measurement.figures();
}

std::map<std::string, const Matrix*> Trial::tensors() const {
    std::map<std::string, const Matrix*> named;
    for (std::size_t index = 0; index < state_.network.layers.size(); ++index) {
        const Layer& layer = state_.network.layers[index];
        named[fmt::format("layer {}'s weights", index)] = &layer.weights;
        named[fmt::format("layer {}'s bias", index)] = &layer.bias;
    }
    for (const auto& [name, values] : state_.trainer) {
        named[fmt::format("the state \"{}\"", name)] = &values;
    }
    return named;
}

void Trial::require_finite() {
    for (const auto& [name, values] : tensors()) {
        if (!values->is_finite()) {
            throw Fault("NaN or infinity is in {} after step {}", name, state_.step);
        }
    }
    if (!std::isfinite(state_.running.loss_sum + test().loss)) {
        throw Fault("NaN or infinity is in the scores after step {}", state_.step);
    }
}

Trial::Fingerprint Trial::fingerprint() {
    Fingerprint bits{{"the running loss", fmt::format("{:a}", state_.running.loss_sum)},
                     {"the test loss", fmt::format("{:a}", test().loss)}};
    for (const auto& [name, values] : tensors()) {
        const std::span<const std::byte> bytes = values->bytes();
        bits[name].assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    return bits;
}

}  // namespace altgrad::conformance
