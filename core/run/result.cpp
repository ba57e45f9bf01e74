// The JSON of a run's records: result.json, metrics.jsonl and a checkpoint's progress.
#include "run/result.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "run/folder.hpp"
#include "run/json.hpp"
#include "run/progress.hpp"

namespace altgrad {

static void fields(Fields& field, TargetFit& fit) {
    field("rmse", fit.rmse);
    field("r2", fit.r2);
}

static void scalar_fields(Fields& field, const std::string& prefix, Figures& figures) {
    field(prefix + "accuracy", figures.accuracy);
    field(prefix + "loss", figures.loss);
    field(prefix + "rmse", figures.rmse);
    field(prefix + "r2", figures.r2);
}

static void fields(Fields& field, Figures& figures) {
    scalar_fields(field, "", figures);
    field.if_any("targets", figures.targets);
    field.if_any("confusion", figures.confusion);
}

static void fields(Fields& field, Evaluation& evaluation) {
    field("train", evaluation.train);
    field("validation", evaluation.validation);
    field("test", evaluation.test);
}

// Flat, so that the lines load as a table.
static void fields(Fields& field, Epoch& epoch) {
    field("stage", epoch.stage);
    field("name", epoch.name);
    field("trainer", epoch.trainer);
    field("epoch", epoch.number);
    scalar_fields(field, "train_", epoch.figures.train);
    if (field.has("validation_loss")) {
        epoch.figures.validation.emplace();
    }
    if (epoch.figures.validation) {
        scalar_fields(field, "validation_", *epoch.figures.validation);
    }
    scalar_fields(field, "test_", epoch.figures.test);
    field("lr", epoch.lr);
    field("seconds", epoch.seconds);
    field("train_seconds", epoch.train_seconds);
    field("elapsed", epoch.elapsed);
    field.if_any("reported", epoch.reported);
    field.if_any("alignment", epoch.alignment);
}

static void fields(Fields& field, StageResult& stage) {
    field("stage", stage.number);
    field("name", stage.name);
    field("trainer", stage.trainer);
    field("optimizer", stage.optimizer);
    field("lr", stage.lr);
    field("epochs", stage.epochs);
    field("best_epoch", stage.best_epoch);
    field("samples", stage.samples);
    field("seconds", stage.seconds);
    field("train_seconds", stage.train_seconds);
    fields(field, stage.figures);
}

static void fields(Fields& field, PluginRecord& plugin) {
    field("library", plugin.library);
    field("version", plugin.version);
    field("checksum", plugin.checksum);
}

static void fields(Fields& field, RunResult& result) {
    field("name", result.name);
    field("seed", result.seed);
    field("seconds", result.seconds);
    field("stages", result.stages);
    field("widths", result.widths);
    field("outputs", result.outputs);
    field("data", result.data_name);
    field("data_checksum", result.data_checksum);
    field("version", result.version);
    field("plugins", result.plugins);
    field("cpu", result.cpu);
    field("threads", result.threads);
    field("precision", result.precision);
}

static void fields(Fields& field, StageProgress& stage) {
    field("epochs", stage.epochs);
    field("passes", stage.passes);
    field("kept_epoch", stage.kept_epoch);
    field("kept", stage.kept);
    field("seconds", stage.seconds);
    field("train_seconds", stage.train_seconds);
    field("epoch_seconds", stage.epoch_seconds);
    field("epoch_train_seconds", stage.epoch_train_seconds);
    field("reported", stage.reported);
}

static void fields(Fields& field, RunState& state) {
    field("finished", state.progress.finished);
    field("stage", state.progress.stage);
    field("seconds", state.progress.seconds);
    field("metrics_bytes", state.progress.metrics_bytes);
    field("step", state.training.step);
    field("running_loss", state.training.running.loss_sum);
    field("running_correct", state.training.running.correct);
    field("running_samples", state.training.running.samples);
}

// Indented, but with a list of numbers on one line, so that a matrix reads as one.
static std::string laid_out(const Json& json, const std::string& margin = "") {
    if (!json.is_structured() || json.empty() || (json.is_array() && json[0].is_primitive())) {
        return json_text(json);
    }
    std::vector<std::string> entries;
    for (const auto& [key, value] : json.items()) {
        const std::string label = json.is_object() ? json_text(key) + ": " : "";
        entries.push_back(fmt::format("{}  {}{}", margin, label, laid_out(value, margin + "  ")));
    }
    const std::string_view brackets = json.is_object() ? "{}" : "[]";
    return fmt::format("{}\n{}\n{}{}", brackets[0], fmt::join(entries, ",\n"), margin, brackets[1]);
}

std::string to_json_text(const RunResult& result) {
    Json json = result.figures();
    json.update(result);
    // The last stage's matrix stands once, at the top.
    json["stages"].back()["test"].erase("confusion");
    return laid_out(json) + "\n";
}

std::string to_json_text(const Figures& figures) {
    return laid_out(figures) + "\n";
}

std::string to_json_line(const Epoch& epoch) {
    return json_text(epoch) + "\n";
}

std::optional<RunResult> read_result(const fs::path& folder) {
    const fs::path path = folder / run_files::result;
    if (!fs::exists(path)) {
        return std::nullopt;
    }
    return read_json(path.string(), read_file(path), [](const Json& json) {
        auto result = json.get<RunResult>();
        if (result.stages.empty()) {
            throw InputError("it has no stages");
        }
        json.get_to(result.stages.back().figures);
        return result;
    });
}

std::vector<Epoch> read_epochs(const fs::path& folder) {
    const fs::path path = folder / run_files::metrics;
    std::istringstream lines(read_file(path));
    std::vector<Epoch> epochs;
    // A last line without its end is still being written.
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
        read_json(path.string(), line, [&](const Json& json) { epochs.push_back(json); });
    }
    return epochs;
}

std::string progress_to_text(const RunState& state) {
    return json_text(state);
}

void progress_from_text(std::string_view text, RunState& state) {
    read_json("the checkpoint", text, [&](const Json& json) { json.get_to(state); });
}

}  // namespace altgrad
