#include "run/journal.hpp"

#include "run/predictions.hpp"
#include "run/stop.hpp"

namespace altgrad {
namespace {

// A checkpoint is a model file with these attached.
constexpr std::string_view optimizer_prefix = "optimizer.";
constexpr std::string_view best_trainer_prefix = "best.trainer.";

std::string best_layer(std::size_t layer, std::string_view part) {
    return fmt::format("best.layers.{}.{}", layer, part);
}

void attach(Attachment& attachment, std::string_view prefix, const Tensors& tensors) {
    for (const auto& [name, matrix] : tensors) {
        attachment.tensors[std::string(prefix) + name] = &matrix;
    }
}

Tensors detach(Tensors& attached, std::string_view prefix) {
    Tensors tensors;
    for (auto& [name, matrix] : attached) {
        if (name.starts_with(prefix)) {
            tensors.emplace(name.substr(prefix.size()), std::move(matrix));
        }
    }
    return tensors;
}

TrainerRecord record_of(const Stage& stage) {
    return {stage.trainer->id, stage.options, stage.trainer->predicts()};
}

}  // namespace

Journal::Journal(const Job& job, const RunFolder& folder)
    : job_(job), folder_(folder), metrics_path_(folder.path() / run_files::metrics) {}

RunState Journal::open() {
    RunState state;
    if (folder_.plan() == Plan::carry_on) {
        try {
            state = load_checkpoint();
        } catch (const InputError& error) {
            throw InputError("{}\nAdd --force to start this run afresh.", error.what());
        }
    } else {
        state.training.network = initial_network(job_);
    }
    metrics_ = open_to_append(metrics_path_);
    fs::resize_file(metrics_path_, state.progress.metrics_bytes);
    return state;
}

RunState Journal::load_checkpoint() const {
    SavedModel saved = load_model(folder_.path() / run_files::checkpoint);
    RunState state{.training = std::move(saved.state)};
    progress_from_text(saved.attached_text, state);
    if (state.training.network.architecture != job_.architecture ||
        state.progress.finished.size() >= enabled_stages(job_.pipeline).size()) {
        throw InputError("the checkpoint in {} is of another run", folder_.path().string());
    }
    if (state.progress.metrics_bytes > 0 &&
        (!fs::exists(metrics_path_) ||
         fs::file_size(metrics_path_) < state.progress.metrics_bytes)) {
        throw InputError("{} has lost lines since the last checkpoint", metrics_path_.string());
    }
    Tensors& attached = saved.attached_tensors;
    state.training.optimizer = detach(attached, optimizer_prefix);
    if (attached.contains(best_layer(0, "weight"))) {
        state.best = TrainingState{.trainer = detach(attached, best_trainer_prefix)};
        state.best->network.architecture = job_.architecture;
        for (std::size_t k = 0; k < job_.architecture.layer_count(); ++k) {
            state.best->network.layers.push_back({std::move(attached.at(best_layer(k, "weight"))),
                                                  std::move(attached.at(best_layer(k, "bias")))});
        }
    }
    return state;
}

void Journal::add(const Epoch& epoch, Progress& progress) {
    const std::string line = to_json_line(epoch);
    write_all(metrics_, line, metrics_path_);
    progress.metrics_bytes += line.size();
}

void Journal::save_checkpoint(const RunState& state, const Stage& stage) {
    const StopDelay saving;
    Attachment attachment{.text = progress_to_text(state)};
    attach(attachment, optimizer_prefix, state.training.optimizer);
    if (state.best) {
        attach(attachment, best_trainer_prefix, state.best->trainer);
        for (std::size_t k = 0; k < state.best->network.layers.size(); ++k) {
            attachment.tensors[best_layer(k, "weight")] = &state.best->network.layers[k].weights;
            attachment.tensors[best_layer(k, "bias")] = &state.best->network.layers[k].bias;
        }
    }
    sync(metrics_, metrics_path_);  // the checkpoint counts on its lines
    save_model(folder_.path() / run_files::checkpoint, state.training, job_.data.schema(),
               record_of(stage), attachment);
}

void Journal::save_final_model(const RunState& state, const Stage& stage) {
    const StopDelay saving;
    if (const Figures& test = state.progress.finished.back().figures.test; test.accuracy) {
        write_predictions(folder_.path(), job_.data, test.predicted);
    }
    sync(metrics_, metrics_path_);
    save_model(folder_.path() / run_files::model, state.training, job_.data.schema(),
               record_of(stage));
}

}  // namespace altgrad
