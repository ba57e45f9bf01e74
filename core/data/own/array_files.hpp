// Finds the inputs and the labels in .npy, .npz and IDX files.
#pragma once

#include <map>

#include "data/formats/array.hpp"
#include "data/own/request.hpp"

namespace altgrad {

// By a file's first bytes.
bool is_array_file(std::string_view start);

struct Arrays {
    Array inputs;
    std::optional<Array> labels;  // else they are among the inputs' columns, or not wanted
};

// All of it throws InputError.
class ArrayFile {
public:
    explicit ArrayFile(Bytes file);

    // As Keras's archives do, with x_train, y_train, x_test and y_test.
    bool has_test_set() const;

    Arrays arrays(const Request& request) const;

private:
    std::optional<Array> member(std::span<const std::string> given,
                                std::span<const char* const> usual, Purpose purpose) const;

    Bytes file_;
    std::map<std::string, Bytes> members_;  // of an .npz, by their names without .npy
};

}  // namespace altgrad
