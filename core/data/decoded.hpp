// What a reader hands over: records and their meaning, before anything is split or fitted.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "compute/buffer.hpp"
#include "data/row_store.hpp"
#include "data/samples.hpp"

namespace altgrad {

// The memory that Records point into.
struct Storage {
    std::shared_ptr<const void> borrowed;  // a file whose bytes serve as they are
    Buffer pixels;
    RowStore cells;
    std::vector<std::int32_t> labels;
    std::vector<float> targets;
};

// A column of a table's cells. They are numbers or the numbers of words, and NaN where empty.
struct Field {
    std::string name;
    std::vector<std::string> words;  // a word beyond these is one that the model doesn't know
};

struct Decoded {
    std::string name;  // for messages
    Records records;
    Task task = Task::classification;
    std::vector<std::string> outputs;  // the classes that labels count, or the targets' names
    std::size_t planes = 0;            // an image's colour planes; 0 for columns

    // The user's own files. Until encode() is done, records.floats has a row for each field.
    std::shared_ptr<Storage> storage;
    std::vector<Field> fields;
    std::vector<std::string> labels;  // as in Schema
    std::vector<std::string> header;
};

std::unordered_map<std::string, std::int32_t> places_of(std::span<const std::string> words);

// The same records with their classes numbered as a model's are. Throws InputError where the two
// don't fit.
Records conformed(const Decoded& data, const Schema& model);

// Of the numbers and their names, however they were stored.
std::string checksum_of(const Decoded& data);

}  // namespace altgrad
