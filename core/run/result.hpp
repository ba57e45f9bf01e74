// What a run found: result.json, and the lines of metrics.jsonl.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/figures.hpp"

namespace altgrad {

struct Evaluation {
    Figures train;
    std::optional<Figures> validation;
    Figures test;
};

// One epoch, or one pass of a solver.
struct Epoch {
    std::size_t stage = 0;  // its place in the file, from 1
    std::string name;       // the stage's
    std::string trainer;
    std::size_t number = 0;  // in the stage, from 1
    Evaluation figures;      // an epoch's `train` is over its batches, each before its update
    std::optional<double> lr;
    double seconds = 0;
    double train_seconds = 0;                 // without evaluation and saving
    double elapsed = 0;                       // since the run began, pauses left out
    std::map<std::string, double> reported;   // by the plugin
    std::map<std::string, double> alignment;  // degrees from backpropagation, by layer from "0"
};

struct StageResult {
    std::size_t number = 0;
    std::string name;
    std::string trainer;
    std::optional<std::string> optimizer;  // a solver has none
    std::optional<double> lr;
    std::size_t epochs = 0;                 // or passes, that were made
    std::optional<std::size_t> best_epoch;  // the one kept under `patience`
    std::uint64_t samples = 0;              // epochs times the size of the training set
    double seconds = 0;
    double train_seconds = 0;
    Evaluation figures;
};

struct PluginRecord {
    std::string library;  // the file's name
    std::string version;
    std::string checksum;
};

struct RunResult {
    // The saved model's.
    const Evaluation& figures() const { return stages.back().figures; }

    std::string name;
    std::uint64_t seed = 0;
    double seconds = 0;
    std::vector<StageResult> stages;
    std::vector<std::size_t> widths;
    std::vector<std::string> outputs;  // the classes in order, or the targets' names
    std::string data_name;             // the source, or the training file's name
    std::string data_checksum;

    std::string version;
    std::map<std::string, PluginRecord> plugins;  // by trainer
    std::string cpu;
    std::size_t threads = 0;
    std::string precision;
};

std::string to_json_text(const RunResult& result);
std::string to_json_text(const Figures& figures);
std::string to_json_line(const Epoch& epoch);

// Of the run in `folder`; nothing if it has not finished. These throw InputError.
std::optional<RunResult> read_result(const std::filesystem::path& folder);
std::vector<Epoch> read_epochs(const std::filesystem::path& folder);

}  // namespace altgrad
