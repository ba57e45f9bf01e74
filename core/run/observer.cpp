#include "run/observer.hpp"

#include <algorithm>

namespace altgrad {

Activity activity_of(const Job& job, const Stage& stage, const RunState& state,
                     double epochs_done) {
    const StageProgress& progress = state.progress.stage;
    const bool is_solver = stage.trainer->level == Level::solver;
    Activity activity{.stage = &stage,
                      .epochs = is_solver ? progress.passes : stage.epochs.value()};
    activity.fraction = epochs_done / std::max(static_cast<double>(activity.epochs), 1.0);
    if (activity.fraction > 0) {
        activity.seconds_left = progress.seconds * (1 - activity.fraction) / activity.fraction;
    }
    if (!is_solver) {
        activity.running = figures_of(state.training.running, job.data.schema().task);
        activity.samples_per_second =
            epochs_done * static_cast<double>(job.data.train.size()) / progress.train_seconds;
    }
    return activity;
}

}  // namespace altgrad
