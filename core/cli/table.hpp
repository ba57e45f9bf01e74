// Results in aligned columns, for standard output.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "run/figures.hpp"

namespace altgrad {

using Row = std::vector<std::string>;

// The first row is the heading, in bold on a terminal. `alignment` has < or > for each column.
// Cells are made printable.
void print_table(std::span<const Row> rows, std::string_view alignment);

// "97.50%" or "R2 0.512", whichever the task has.
std::string format_score(const Figures& figures);

// "0.42 s", "3m 07s", "2h 05m"
std::string format_seconds(double seconds);

}  // namespace altgrad
