#include "report/stored_weights.hpp"

#include <fstream>

#include "base/error.hpp"
#include "model/safetensors.hpp"

namespace altgrad {

StoredWeights::StoredWeights(fs::path file, std::span<const std::size_t> widths)
    : file_(std::move(file)) {
    const std::string bytes = read_file(file_);
    try {
        TensorFile parsed = parse_safetensors(bytes);
        for (std::size_t k = 0; k + 1 < widths.size(); ++k) {
            const StoredTensor& weights = parsed.tensors[fmt::format("layers.{}.weight", k)];
            if (weights.dtype != "F32" || weights.shape != std::vector{widths[k + 1], widths[k]}) {
                throw InputError("it is not the model that its run's result describes");
            }
            offsets_.push_back(weights.bytes.data() - bytes.data());
        }
    } catch (const InputError& error) {
        throw InputError("can't read {}: {}", file_.string(), error.what());
    }
}

// Opened each time: there may be more models than a process may have files open.
void StoredWeights::read(std::size_t layer, std::size_t first, std::span<float> out) const {
    std::ifstream stream(file_, std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(offsets_[layer] + (first * sizeof(float))));
    if (!stream.read(reinterpret_cast<char*>(out.data()),
                     static_cast<std::streamsize>(out.size_bytes()))) {
        throw InputError("{} changed while it was being read", file_.string());
    }
}

}  // namespace altgrad
