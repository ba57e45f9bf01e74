// A table's first rows, split with the separator that suits them best.
#pragma once

#include <string>
#include <vector>

#include "data/formats/stream.hpp"

namespace altgrad {

struct HeadRow {
    std::size_t line = 0;
    std::vector<std::string> cells;
};

struct Head {
    char separator = ',';
    std::size_t width = 1;      // of most rows
    std::vector<HeadRow> rows;  // at least one, and none blank
};

// Consumes only a byte-order mark. Throws InputError.
Head read_head(ByteStream& stream);

// The cell in its composed form. Throws InputError unless it is UTF-8.
std::string checked_text(std::string_view cell, const std::string& file, std::size_t line);

}  // namespace altgrad
