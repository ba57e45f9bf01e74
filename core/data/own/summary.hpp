// Tells the user what was made of their file.
#pragma once

#include <span>
#include <string>

#include "data/dataset.hpp"

namespace altgrad {

// "a, b, c and 7 more"; `listed` puts each in quotes.
std::string shortened(std::span<const std::string> items);
std::string listed(std::span<const std::string> names);

void note_unlabelled(const std::string& file, std::size_t rows);

// The sets' sizes, the task and the inputs, and categories that may be slips for one another.
void note_summary(const std::string& file, const Dataset& data);

}  // namespace altgrad
