#include "run/stage_run.hpp"

#include <cmath>

#include "base/log.hpp"
#include "compute/settings.hpp"
#include "run/divergence.hpp"
#include "run/scorer.hpp"
#include "run/stop.hpp"

namespace altgrad {
namespace {

constexpr double seconds_between_shows = 0.1;

bool is_better(const Figures& figures, const Figures& than) {
    return figures.accuracy ? figures.accuracy > than.accuracy : figures.loss < than.loss;
}

// Only a trainer that predicts through its state carries it on, since it is part of the model.
Tensors inherited_state(const Job& job, const Stage& stage, const RunState& state) {
    const auto& finished = state.progress.finished;
    if (finished.empty()) {
        return job.initial ? job.initial->trainer_state : Tensors();
    }
    const bool follows_itself = finished.back().trainer == stage.trainer->id;
    return follows_itself && stage.trainer->predicts() ? state.training.trainer : Tensors();
}

}  // namespace

StageRun::StageRun(const Job& job, const Stage& stage, RunState& state, Journal& journal,
                   const Observer& observer)
    : job_(job),
      stage_(stage),
      state_(state),
      progress_(state.progress.stage),
      journal_(journal),
      observer_(observer),
      clock_(state.progress) {
    if (has_alignment(stage, job.pipeline.reference)) {
        alignment_.emplace(stage, *job.pipeline.reference, job.pipeline.seed, job.data.train);
    }
}

void StageRun::run(bool is_last) {
    // A least-squares fit can rest on differences between units that bf16 rounds away.
    const auto in_f32 = is_solver() ? std::make_optional<InF32>() : std::nullopt;
    if (state_.training.step == 0) {
        state_.training.trainer = inherited_state(job_, stage_, state_);
    }
    try {
        start_learner();
        while (!is_over()) {
            epoch_ = progress_.epochs + 1;
            if (state_.training.step <
                epoch_ * steps_per_epoch()) {  // else only evaluation is left
                is_solver() ? solve_pass() : train_epoch();
            }
            record_epoch();
        }
        state_.progress.finished.push_back(conclude());
        hand_over(is_last);
    } catch (const NotFinite& error) {
        throw NotFinite("{}: training diverged: {}.\n{}", position(), error.what(),
                        advice_on_divergence(job_, stage_));
    } catch (const RunError& error) {
        throw RunError("{}: {}", position(), error.what());
    } catch (const Interrupted&) {
        throw Interrupted("Stopped in {}.", position());
    }
}

bool StageRun::is_over() const {
    if (is_solver()) {
        return progress_.epochs > 0 && progress_.epochs >= progress_.passes;
    }
    return progress_.epochs >= stage_.epochs.value() ||
           (stage_.patience && progress_.epochs > 0 &&
            progress_.epochs - progress_.kept_epoch >= *stage_.patience);
}

std::string StageRun::position() const {
    if (epoch_ == 0) {
        return describe(stage_);
    }
    return fmt::format("{}, {} {}", describe(stage_), is_solver() ? "pass" : "epoch", epoch_);
}

void StageRun::start_learner() {
    Listener listener;
    listener.metric = [this](std::string_view name, double value) {
        if (std::isfinite(value)) {  // JSON has no other numbers
            progress_.reported[std::string(name)] = value;
        }
    };
    if (is_solver()) {  // the others finish their batch, so that there is a state to save
        listener.progress = [this](double fraction) {
            clock_.book_training();
            show(false, fraction);
            return !stop_requested();
        };
    }
    learner_.emplace(stage_, job_.pipeline.seed, job_.data.train, state_.training, listener);
    clock_.book_training();
}

void StageRun::train_epoch() {
    for (bool ended = false; !ended;) {
        ended = learner_->train_batch();
        clock_.book_training();
        require_finite(state_.training.running.loss_sum);
        pause(false);
    }
}

// A pass can't be saved halfway, so each begins from a checkpoint.
void StageRun::solve_pass() {
    if (progress_.epochs > 0) {
        save();
    }
    show(false, 0);
    progress_.passes = learner_->solve_pass();
    clock_.book_training();
    pause(true);
}

void StageRun::record_epoch() {
    Epoch epoch{stage_.number, stage_.name, stage_.trainer->id, epoch_, evaluate_held_out()};
    if (is_solver()) {
        epoch.figures.train = evaluate(job_.data.train);
    } else {
        epoch.figures.train = figures_of(state_.training.running, job_.data.schema().task);
        epoch.lr =
            stage_.optimizer.lr * stage_.schedule.multiplier(epoch_ - 1, stage_.epochs.value());
    }
    measure_alignment(epoch);
    keep_if_best(epoch);
    clock_.book_other();
    epoch.seconds = std::exchange(progress_.epoch_seconds, 0);
    epoch.train_seconds = std::exchange(progress_.epoch_train_seconds, 0);
    epoch.elapsed = state_.progress.seconds;
    epoch.reported = std::exchange(progress_.reported, {});
    journal_.add(epoch, state_.progress);
    progress_.epochs = epoch_;
    if (observer_.epoch) {
        observer_.epoch(epoch);
    }
    clock_.book_other();
}

// A diagnostic is not worth a run, so the run outlives its failure.
void StageRun::measure_alignment(Epoch& epoch) {
    if (!alignment_) {
        return;
    }
    try {
        for (const auto& [layer, degrees] : alignment_->angles(state_.training)) {
            epoch.alignment[std::to_string(layer)] = degrees;
        }
    } catch (const RunError& error) {
        note(fmt::format("warning: {}: alignment can't be measured: {}", position(), error.what()));
        alignment_.reset();
    }
}

void StageRun::keep_if_best(const Epoch& epoch) {
    if (stage_.patience) {
        if (epoch_ > 1 && !is_better(*epoch.figures.validation, *progress_.kept.validation)) {
            return;
        }
        state_.best = TrainingState{state_.training.network, state_.training.trainer};
    }
    progress_.kept_epoch = epoch_;
    progress_.kept = epoch.figures;
}

StageResult StageRun::conclude() {
    if (state_.best) {
        learner_.reset();
        state_.training.network = std::move(state_.best->network);
        state_.training.trainer = std::move(state_.best->trainer);
        state_.best.reset();
        start_learner();
    }
    StageResult result{.number = stage_.number,
                       .name = stage_.name,
                       .trainer = stage_.trainer->id,
                       .epochs = progress_.epochs,
                       .samples = progress_.epochs * job_.data.train.size(),
                       .figures = progress_.kept};
    if (result.figures.test.accuracy && result.figures.test.predicted.empty()) {
        result.figures.test = evaluate(job_.data.test);  // a checkpoint holds no predictions
    }
    if (!is_solver()) {
        result.figures.train = evaluate(job_.data.train);
        result.optimizer = name_of(stage_.optimizer.kind);
        result.lr = stage_.optimizer.lr;
    }
    if (stage_.patience) {
        result.best_epoch = progress_.kept_epoch;
    }
    clock_.book_other();
    result.seconds = progress_.seconds;
    result.train_seconds = progress_.train_seconds;
    return result;
}

void StageRun::hand_over(bool is_last) {
    learner_.reset();
    if (is_last) {
        journal_.save_final_model(state_, stage_);
    } else {
        state_.progress.finished.back().figures.test.confusion.clear();
        // The trainer's tensors go too, which makes the checkpoint this stage's whole model.
        state_.training = {std::move(state_.training.network), std::move(state_.training.trainer)};
        progress_ = {};
        journal_.save_checkpoint(state_, stage_);
    }
    clock_.book_other();
    progress_ = {};
}

Figures StageRun::evaluate(const Samples& samples) {
    Measurement measurement(job_.data.schema(), job_.architecture.output);
    Scorer scorer(state_.training.network, &learner_->instance());
    scorer.score_chunks(samples, [&](const Batch& chunk, ConstView scores) {
        measurement.add(chunk, scores);
        clock_.book_other();
        pause(true);
    });
    Figures figures = measurement.figures();
    require_finite(figures.loss);
    if (&samples != &job_.data.test) {
        figures.confusion = {};
        figures.predicted = {};
    }
    return figures;
}

Evaluation StageRun::evaluate_held_out() {
    Evaluation figures{.test = evaluate(job_.data.test)};
    if (!job_.data.validation.empty()) {
        figures.validation = evaluate(job_.data.validation);
    }
    return figures;
}

void StageRun::pause(bool evaluating) {
    if (stop_requested()) {
        save();
        throw Interrupted("stopped");
    }
    // Evaluating changes nothing that one checkpoint hasn't saved.
    if (clock_.since_saved >= job_.pipeline.checkpoint_seconds &&
        saved_step_ != state_.training.step) {
        save();
    }
    show(evaluating, 0);
}

void StageRun::show(bool evaluating, double share_of_pass) {
    if (!observer_.activity || clock_.since_shown < seconds_between_shows) {
        return;
    }
    const auto steps = static_cast<double>(state_.training.step);
    Activity activity = activity_of(
        job_, stage_, state_, (steps + share_of_pass) / static_cast<double>(steps_per_epoch()));
    activity.epoch = epoch_;
    activity.evaluating = evaluating;
    observer_.activity(activity);
    clock_.book_other();
    clock_.since_shown = 0;
}

void StageRun::save() {
    journal_.save_checkpoint(state_, stage_);
    saved_step_ = state_.training.step;
    clock_.book_other();
    clock_.since_saved = 0;
}

}  // namespace altgrad
