#include "run/learner.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "compute/parallel.hpp"

namespace altgrad {
namespace {

// One for about 15 microseconds of a layer's work, since threads meet several times in each. A
// pass over the weights costs as much as 8 samples.
std::size_t threads_worth_using(const Network& network, std::size_t batch) {
    std::size_t weights = 0;
    for (const Layer& layer : network.layers) {
        weights += layer.weights.rows() * layer.weights.cols();
    }
    return weights / network.layers.size() * (batch + 8) / 250'000;
}

}  // namespace

Learner::Learner(const Stage& stage, std::uint64_t seed, const Samples& train, TrainingState& state,
                 Listener listener)
    : stage_(stage),
      train_(train),
      state_(state),
      stream_(Stream(seed).keyed("stage").keyed(stage.number)),
      pass_(state.network),
      errors_(state.network.layers.size()),
      instance_(*stage.trainer, stage.options, state, problem(), stream_.keyed("trainer"),
                std::move(listener)) {}

Problem Learner::problem() {
    Problem described{train_.schema().task, train_.size()};
    if (stage_.trainer->level == Level::solver) {
        described.read = std::bind_front(&Learner::read, this);
    }
    return described;
}

std::uint64_t Learner::steps_per_epoch() const {
    return ceil_div(train_.size(), stage_.batch);
}

bool Learner::train_batch() {
    const std::uint64_t epoch = state_.step / steps_per_epoch();
    if (state_.step % steps_per_epoch() == 0) {
        state_.running = {};
    }
    learn_from(next_picks(epoch), epoch);
    instance_.after_step(pass_.batch());
    return ++state_.step % steps_per_epoch() == 0;
}

void Learner::learn_from(std::span<const std::uint32_t> picks, std::uint64_t epoch) {
    const ThreadLimit limit(threads_worth_using(state_.network, picks.size()));
    OptimizerSettings optimizer = stage_.optimizer;
    optimizer.lr *= stage_.schedule.multiplier(epoch, stage_.epochs.value());
    instance_.use_optimizer(optimizer);

    pass_.gather(train_, picks);
    Batch& batch = pass_.batch();
    batch.epoch = epoch;
    batch.scale = stage_.reduction == Reduction::mean ? 1 / static_cast<float>(picks.size()) : 1;
    if (stage_.trainer->level == Level::signal) {
        signal_step();
    } else {
        const View scores = pass_.output_of(errors_.size() - 1);
        instance_.step(batch, scores);
        count_batch(scores);
    }
}

std::span<const std::uint32_t> Learner::next_picks(std::uint64_t epoch) {
    if (std::exchange(ordered_epoch_, epoch) != epoch) {
        order_.resize(train_.size());
        std::iota(order_.begin(), order_.end(), 0);
        if (stage_.shuffle) {
            stream_.keyed("order").keyed(epoch).shuffle(order_);
        }
    }
    const std::size_t first = state_.step % steps_per_epoch() * stage_.batch;
    return std::span(order_).subspan(first, std::min(stage_.batch, order_.size() - first));
}

// Adds the batch to the epoch's figures, and returns the model's outputs.
ConstView Learner::count_batch(ConstView scores) {
    const Batch& batch = pass_.batch();
    const View outputs = outputs_.shaped(scores.rows, scores.cols);
    const double loss =
        loss_sum(state_.network.architecture.output, scores, batch.targets, outputs);
    add_to_tally(state_.running, loss, scores, batch.labels);
    return outputs;
}

void Learner::signal_step() {
    const Architecture& architecture = state_.network.architecture;
    const std::size_t last = architecture.layer_count() - 1;
    Batch& batch = pass_.batch();
    const auto room_for_error = [&](std::size_t layer) {
        return errors_[layer].shaped(architecture.widths[layer + 1], batch.targets.cols);
    };

    const ConstView scores =
        stage_.dropout > 0 ? pass_.run_with_dropout(static_cast<float>(stage_.dropout),
                                                    stream_.keyed("dropout").keyed(state_.step))
                           : pass_.run(last + 1);
    batch.activations.back() = count_batch(scores);
    output_error(architecture.output, batch.activations.back(), batch.targets, batch.scale,
                 room_for_error(last));
    batch.errors[last] = room_for_error(last);

    std::size_t first = 0;  // the first layer that learns
    while (first < last && instance_.is_frozen(first)) {
        ++first;
    }
    for (std::size_t layer = last; layer-- > first;) {
        const View error = room_for_error(layer);
        instance_.signal(batch, layer, error);
        pass_.carry_back(layer, error);
        batch.errors[layer] = error;
    }
    // Last layer first, which leaves the first in cache for the next batch.
    for (std::size_t layer = last + 1; layer-- > first;) {
        instance_.learn(layer, batch.errors[layer], batch.activations[layer]);
    }
}

std::uint64_t Learner::solve_pass() {
    const std::uint64_t passes = instance_.solve(state_.step);
    ++state_.step;
    return passes;
}

const Batch& Learner::read(std::size_t layer, std::size_t first, std::size_t count) {
    pass_.gather(train_, first, count);
    pass_.run(layer);
    return pass_.batch();
}

}  // namespace altgrad
