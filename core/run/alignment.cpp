#include "run/alignment.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "base/log.hpp"
#include "compute/product.hpp"
#include "run/cosine.hpp"
#include "run/learner.hpp"

namespace altgrad {
namespace {

// The same rows for every trainer and seed, and few enough to cost little beside an epoch.
std::vector<std::uint32_t> fixed_batch(std::size_t samples) {
    std::vector<std::uint32_t> picks(samples);
    std::iota(picks.begin(), picks.end(), 0);
    Stream(0).keyed("alignment").shuffle(picks);
    picks.resize(std::min(samples, std::clamp<std::size_t>(samples / 64, 32, 128)));
    return picks;
}

// With plain descent, which has no moments to allocate.
Stage reference_stage(const Trainer& reference) {
    Stage stage{.trainer = &reference,
                .optimizer = OptimizerSettings::defaults(OptimizerKind::sgd)};
    for (const Option& option : reference.options) {
        stage.options[option.name] = option.default_value;
    }
    return stage;
}

// sum += left right', or left if right has no data.
void add_gradient(Matrix& sum, ConstView left, ConstView right) {
    if (sum.rows() == 0) {
        sum = Matrix(left.rows, right.data != nullptr ? right.rows : left.cols);
    }
    const View total = sum.edit();
    if (right.data != nullptr) {
        multiply({left, Operand(right).t(), Store{.out = Panels::dense(total), .beta = 1}});
    } else {
        std::transform(left.begin(), left.end(), total.begin(), total.begin(), std::plus());
    }
}

// What a trainer logs on a copy, it has logged or will log in the run itself.
class Silence {
public:
    Silence() = default;
    Silence(const Silence&) = delete;
    ~Silence() { redirect_notes(std::move(before_)); }

private:
    NoteSink before_ = redirect_notes([](std::string_view /*line*/) {});
};

}  // namespace

bool has_alignment(const Stage& stage, const Trainer* reference) {
    return reference != nullptr && reference->level == Level::signal &&
           stage.trainer != reference && stage.trainer->level != Level::solver;
}

Alignment::Alignment(Stage stage, const Trainer& reference, std::uint64_t seed,
                     const Samples& train)
    : rule_(std::move(stage)),
      reference_(reference_stage(reference)),
      seed_(seed),
      train_(train),
      picks_(fixed_batch(train.size())) {
    rule_.dropout = 0;
}

std::map<std::size_t, double> Alignment::angles(const TrainingState& state) const {
    const Silence silence;
    const std::map<std::size_t, Matrix> own = updates(rule_, state);
    const std::map<std::size_t, Matrix> exact = updates(reference_, {state.network});
    std::map<std::size_t, double> degrees;
    for (const auto& [layer, update] : own) {
        if (!exact.contains(layer)) {
            continue;
        }
        if (const auto value = cosine(update.values(), exact.at(layer).values())) {
            degrees[layer] = std::acos(*value) * 180 / std::numbers::pi;
        }
    }
    return degrees;
}

std::map<std::size_t, Matrix> Alignment::updates(const Stage& stage, TrainingState state) const {
    const std::size_t last = state.network.layers.size() - 1;
    std::map<std::size_t, Matrix> found;
    Listener listener;
    listener.gradient = [&](std::size_t layer, ConstView left, ConstView right) {
        if (rule_.trainer->level == Level::step) {
            add_gradient(found[layer], left, right);
        } else if (layer < last) {
            found[layer] = Matrix(left);  // the host's own call comes last, with D on the left
        }
    };
    Learner learner(stage, seed_, train_, state, listener);
    // Between two epochs, it is the one that has ended.
    const std::uint64_t epoch =
        (std::max<std::uint64_t>(state.step, 1) - 1) / learner.steps_per_epoch();
    learner.learn_from(picks_, epoch);
    return found;
}

}  // namespace altgrad
