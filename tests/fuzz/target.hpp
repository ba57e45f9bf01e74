// Each source in this folder is a libFuzzer target, and defines fuzz(). An InputError is the right
// answer to bad input; any other way of failing is a finding.
#pragma once

#include <cstdlib>
#include <string>

#include "data/dataset.hpp"

namespace altgrad {

void fuzz(const std::string& bytes);

inline void expect(bool holds) {
    if (!holds) {
        std::abort();
    }
}

// Reads `bytes` as a training file, and then again through the model that it gave.
void train_and_predict(const std::string& bytes, const DataSettings& settings);

}  // namespace altgrad
