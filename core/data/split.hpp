// Which rows train, validate and test.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/samples.hpp"
#include "data/settings.hpp"

namespace altgrad {

using Rows = std::vector<std::uint32_t>;

Rows all_rows(std::size_t count);

// Each in the file's order.
struct Split {
    Rows train;
    Rows validation;
    Rows test;  // empty where the test set is another file
};

// Stratified by class, or by the first target's decile; reads no inputs. Every class keeps a
// training row. Throws InputError if there are too few rows.
Split split_rows(const Records& records, const DataSettings& settings, bool holds_out_test);

}  // namespace altgrad
