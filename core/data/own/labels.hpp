// From a file's labels to a task, and its classes or targets.
#pragma once

#include <map>

#include "data/decoded.hpp"
#include "data/own/request.hpp"

namespace altgrad {

struct LabelColumn {
    // Notes how the file writes a number.
    void spell(double value, std::string_view cell, std::size_t line);

    std::string name;
    std::vector<double> values;  // of the rows kept: numbers, or the numbers of words
    std::vector<std::string> words;
    std::map<double, std::string> spellings;  // of numbers, as the file first wrote them

    // The first cell that spells an earlier number anew, and may mean another class by it.
    struct Respelling {
        std::size_t line;
        std::string before;
        std::string cell;
    };
    std::optional<Respelling> respelling;
};

// Fills in the task, the outputs, and the records' labels or targets. Throws InputError.
void settle_labels(Decoded& data, std::span<const LabelColumn> labels, const Request& request);

}  // namespace altgrad
