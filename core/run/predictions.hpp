// A finished run's predicted class for each test sample. With it, runs can be compared where
// neither their data nor their plugins are at hand.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "data/dataset.hpp"

namespace altgrad {

struct Predictions {
    std::vector<std::int32_t> classes;
    std::string samples;  // a checksum, equal for runs that were tested on the same rows
};

void write_predictions(const std::filesystem::path& folder, const Dataset& data,
                       std::span<const std::int32_t> classes);
Predictions read_predictions(const std::filesystem::path& folder);  // throws InputError

}  // namespace altgrad
