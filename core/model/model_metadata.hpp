// The metadata of a model file: its format version, its checksum, and what its tensors mean.
#pragma once

#include "model/model_file.hpp"
#include "model/safetensors.hpp"

namespace altgrad {

struct ModelMetadata {
    Architecture architecture;
    Schema schema;
    TrainerRecord trainer;
    std::string attached_text;
};

// Of the contents and not their layout, so it holds when another program rewrites the file as it
// is.
std::string content_checksum(const TensorFile& file);

// Call it last: the checksum covers the tensors.
void write_metadata(TensorFile& file, const ModelMetadata& metadata);

// Nothing for a file that is not altgrad's. Throws InputError if it is damaged or newer.
std::optional<ModelMetadata> read_metadata(const TensorFile& file);

}  // namespace altgrad
