// How a table was saved, judged from its first rows.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "data/formats/stream.hpp"

namespace altgrad {

struct Layout {
    char separator = ',';
    char decimal_mark = 0;          // 0 until a number shows it
    std::size_t title_lines = 0;    // that are not blank, above the table
    std::size_t header_line = 0;    // 0 without a header
    std::size_t first_line = 0;     // from which rows are data
    std::size_t widest = 0;         // a row may have empty cells after the named ones, up to here
    bool may_group_digits = false;  // its marks look as if they separate thousands
    bool has_index = false;         // the first column has no name

    std::vector<std::string> names;
    std::vector<bool> is_text;
};

// What a label is called, where the user names none.
inline constexpr std::array usual_labels{"label", "target", "class"};

// The name of a column that has none: "column 1" for the first.
std::string column_name(std::size_t index);

// `expected` are names that the header should have. Consumes only a byte-order mark. Throws
// InputError.
Layout find_layout(ByteStream& stream, std::span<const std::string> expected);

}  // namespace altgrad
