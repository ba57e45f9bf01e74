// A table's rows of data, one after another.
#pragma once

#include "data/csv/layout.hpp"
#include "data/csv/splitter.hpp"

namespace altgrad {

// All of it throws InputError.
class TableReader {
public:
    // `stream` outlives this. `expected` are names that the header should have, and
    // `header_advice` is what to do about a header that was taken for data.
    TableReader(ByteStream& stream, std::span<const std::string> expected,
                std::string header_advice);

    const std::string& name() const { return name_; }
    const Layout& layout() const { return layout_; }
    const std::string& header_advice() const { return header_advice_; }

    // Moves to the next row that isn't blank; false at the end.
    bool next();

    std::string_view cell(std::size_t column) const { return rows_.cells()[column]; }
    std::size_t line() const { return rows_.line(); }
    std::size_t empty_rows() const { return empty_rows_; }  // skipped so far, that may be samples
    std::size_t first_empty_line() const { return first_empty_line_; }

    // A cell's number, if it is one as this file writes them.
    std::optional<double> number(std::size_t column);

    // "FILE:LINE: column 3 ("age") has "old", " and then `fault`.
    [[noreturn]] void refuse(std::size_t line, std::size_t column, std::string_view cell,
                             std::string_view fault) const;

private:
    void settle_decimal_mark(std::size_t column);

    std::string name_;
    std::string header_advice_;
    Layout layout_;
    Splitter rows_;
    std::size_t empty_rows_ = 0;
    std::size_t first_empty_line_ = 0;
};

}  // namespace altgrad
