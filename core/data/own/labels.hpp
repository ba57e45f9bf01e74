// From a file's labels to a task, and its classes or targets.
#pragma once

#include <map>

#include "data/decoded.hpp"
#include "data/own/request.hpp"

namespace altgrad {

struct LabelColumn {
    std::string name;
    std::vector<double> values;  // of the rows kept: numbers, or the numbers of words
    std::vector<std::string> words;
    std::map<double, std::string> spellings;  // of numbers, as the file first wrote them
};

// Fills in the task, the outputs, and the records' labels or targets. Throws InputError.
void settle_labels(Decoded& data, std::span<const LabelColumn> labels, const Request& request);

}  // namespace altgrad
