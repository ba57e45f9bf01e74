// The safetensors format: the length of a JSON header, that header, and the tensors' bytes.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace altgrad {

// Row-major and little-endian, in someone else's memory.
struct StoredTensor {
    std::string dtype;  // the format's name for it: F32, BF16, I64...
    std::vector<std::size_t> shape;
    std::string_view bytes;
};

struct TensorFile {
    std::map<std::string, std::string> metadata;
    std::map<std::string, StoredTensor> tensors;
};

// The tensors point into `bytes`. Throws InputError with the fault, for the caller to name the
// file.
TensorFile parse_safetensors(std::string_view bytes);

// Whole or not at all. Throws RunError.
void write_safetensors(const std::filesystem::path& path, const TensorFile& file);

}  // namespace altgrad
