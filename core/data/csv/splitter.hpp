// Splits text into rows of cells, as RFC 4180 has it, but with any separator and any line ends.
#pragma once

#include <string_view>
#include <vector>

#include "data/formats/stream.hpp"

namespace altgrad {

inline constexpr std::size_t longest_row = 64 << 20;  // bytes
inline constexpr std::size_t most_cells = 1'000'000;  // in a row

class Splitter {
public:
    Splitter(ByteStream& stream, char separator) : stream_(stream), separator_(separator) {}

    // Moves to the next row; false at the end. Throws InputError for a quote that is out of place.
    bool next();

    // Without quotes or the spaces around them. Valid until the next row.
    const std::vector<std::string_view>& cells() const { return cells_; }
    bool is_blank() const;
    std::size_t line() const { return line_; }  // on which the row starts

private:
    char* split_row(char* at, char* end);
    char* split_quoted(char* at, char* end);
    void unescape(std::string_view& cell);

    ByteStream& stream_;
    char separator_;
    std::vector<std::string_view> cells_;
    std::vector<std::size_t> quoted_;  // the cells that were
    std::size_t line_ = 0;
    std::size_t next_line_ = 1;
};

}  // namespace altgrad
