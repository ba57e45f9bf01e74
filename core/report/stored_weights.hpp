// A saved model's weights, read a piece at a time, so that many models can be walked together.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/files.hpp"

namespace altgrad {

// Both calls throw InputError.
class StoredWeights {
public:
    // `widths` are those of the model's network.
    StoredWeights(fs::path file, std::span<const std::size_t> widths);

    // Fills `out` from a layer's flattened weights, from number `first` on.
    void read(std::size_t layer, std::size_t first, std::span<float> out) const;

private:
    fs::path file_;
    std::vector<std::size_t> offsets_;  // of each layer in the file, in bytes
};

}  // namespace altgrad
