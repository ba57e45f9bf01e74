// Data for a model that is already trained.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "data/samples.hpp"

namespace altgrad {

// `data` is a file, "-", or a source's name or folder, of which the test set is read.

// `label` is as data.label; by default the model's. Throws InputError.
Samples load_samples(const std::filesystem::path& data, const std::vector<std::string>& label,
                     const Schema& model);

// Every row's scaled inputs, in order and a few at a time. A table is never held whole. Throws
// InputError.
void stream_inputs(const std::filesystem::path& data, const Schema& model,
                   const std::function<void(ConstView inputs)>& visit);

}  // namespace altgrad
