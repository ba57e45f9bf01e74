// Which of a file's columns are the inputs, and which the labels.
#pragma once

#include "data/csv/layout.hpp"
#include "data/own/request.hpp"

namespace altgrad {

struct Selection {
    std::vector<std::size_t> inputs;  // with a model: one for each of its columns
    std::vector<std::size_t> labels;
    std::vector<std::size_t> categorical;
};

// The names that a header would have, if the request is right.
std::vector<std::string> expected_names(const Request& request);

// Names match in any letter case; without a header, places do. Throws InputError.
Selection select_columns(const Layout& layout, const Request& request, const std::string& file);

}  // namespace altgrad
