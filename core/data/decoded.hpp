// What a reader hands over: records and their meaning, before anything is split or fitted.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compute/buffer.hpp"
#include "data/samples.hpp"

namespace altgrad {

// The memory that Records point into.
struct Storage {
    std::shared_ptr<const void> borrowed;  // a file whose bytes serve as they are
    Buffer inputs;
    std::vector<std::int32_t> labels;
    std::vector<float> targets;
};

struct Decoded {
    std::string name;  // for messages
    Records records;
    Task task = Task::classification;
    std::vector<std::string> outputs;  // the classes that labels count, or the targets' names
    std::size_t planes = 0;            // an image's colour planes; 0 for columns
};

// The same records with their classes numbered as a model's are. Throws InputError where the two
// don't fit.
Records conformed(const Decoded& data, const Schema& model);

// Of the numbers alone, however they were stored.
std::string checksum_of(const Records& records);

}  // namespace altgrad
