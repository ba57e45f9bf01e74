#include "run/memory.hpp"

#include <algorithm>
#include <numeric>

#include "plugin/instance.hpp"
#include "run/alignment.hpp"

namespace altgrad {
namespace {

double moment_count(const OptimizerSettings& optimizer) {
    const double momentum = optimizer.momentum > 0 ? 1 : 0;
    switch (optimizer.kind) {
        case OptimizerKind::sgd:
            return momentum;
        case OptimizerKind::rmsprop:
            return 1 + momentum;
        default:
            return 2;
    }
}

// What the host holds for a stage, in floats, beyond the weights.
double stage_floats(const Job& job, const Stage& stage, double weights) {
    if (stage.trainer->level == Level::solver) {
        return 0;
    }
    const std::vector<std::size_t>& widths = job.architecture.widths;
    const auto batch = static_cast<double>(std::min(stage.batch, job.data.train.size()));
    const double activations_and_errors =
        2 * batch * std::accumulate(widths.begin(), widths.end(), 0.0);
    double copies = moment_count(stage.optimizer) + (stage.patience ? 1 : 0);
    if (has_alignment(stage, job.pipeline.reference)) {  // the state again, and two gradients
        copies += 1 + moment_count(stage.optimizer) + (stage.trainer->level == Level::step ? 1 : 0);
    }
    return (2 * copies * weights) + activations_and_errors;
}

}  // namespace

double memory_needed(const Job& job) {
    const std::vector<std::size_t>& widths = job.architecture.widths;
    double weights = 0;
    for (std::size_t k = 1; k < widths.size(); ++k) {
        weights += (static_cast<double>(widths[k - 1]) + 1) * static_cast<double>(widths[k]);
    }
    double most = 0;
    for (const Stage* stage : enabled_stages(job.pipeline)) {
        const double own = own_memory(*stage->trainer, stage->options, job.architecture,
                                      {job.data.schema().task, job.data.train.size()});
        most = std::max(most, (sizeof(float) * stage_floats(job, *stage, weights)) + own);
    }
    // A matrix is held packed and dense, and the weights once more as they are saved.
    return (3 * sizeof(float) * weights) + most;
}

}  // namespace altgrad
