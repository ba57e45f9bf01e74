// A trained model as a file, and the weights of any file that a run starts from.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "model/options.hpp"
#include "model/schema.hpp"
#include "model/state.hpp"

namespace altgrad {

// Of model files, checkpoints and a run's folder.
inline constexpr int format_version = 1;

struct NotFinite : RunError {
    using RunError::RunError;
};

// The last trainer that worked on a model.
struct TrainerRecord {
    std::string id;
    OptionValues options;
    bool needed = false;  // the model predicts through it
};

// What makes a checkpoint of a model file.
struct Attachment {
    std::string text;
    std::map<std::string, const Matrix*> tensors;
};

// Saves the state's network and trainer tensors. Throws RunError, or NotFinite before it writes.
void save_model(const std::filesystem::path& path, const TrainingState& state, const Schema& schema,
                const TrainerRecord& trainer, const Attachment& attachment = {});

struct SavedModel {
    TrainingState state;  // its network and trainer tensors
    Schema schema;
    TrainerRecord trainer;
    std::string attached_text;
    Tensors attached_tensors;
};

// Throws InputError for a file that is damaged, newer or not altgrad's.
SavedModel load_model(const std::filesystem::path& path);

struct InitialModel {
    std::vector<Layer> layers;  // a layer's bias is 0 x 0 if the file has none
    std::string checksum;       // of the file

    // Only a model of altgrad's has these.
    std::optional<Architecture> architecture;
    std::optional<Schema> schema;
    TrainerRecord trainer;
    Tensors trainer_state;  // where it is needed to predict
};

// Reads layers.K.weight and layers.K.bias from any safetensors file. Throws InputError.
InitialModel load_initial_model(const std::filesystem::path& path);

// The inputs, then each layer's outputs.
std::vector<std::size_t> widths_of(const std::vector<Layer>& layers);

}  // namespace altgrad
