#include "data/csv/table_reader.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "data/csv/cells.hpp"

namespace altgrad {

TableReader::TableReader(ByteStream& stream, std::span<const std::string> expected,
                         std::string header_advice)
    : name_(stream.name()),
      header_advice_(std::move(header_advice)),
      layout_(find_layout(stream, expected)),
      rows_(stream, layout_.separator) {
    if (layout_.title_lines > 0) {
        note(fmt::format("{}: the table starts on line {}; what is above it is skipped", name_,
                         layout_.header_line > 0 ? layout_.header_line : layout_.first_line));
    }
}

bool TableReader::next() {
    while (rows_.next()) {
        const std::span cells = rows_.cells();
        if (line() < layout_.first_line) {
            continue;
        }
        if (rows_.is_blank()) {
            if ((cells.size() > 1 || layout_.names.size() == 1) && empty_rows_++ == 0) {
                first_empty_line_ = line();
            }
            continue;
        }
        const std::size_t width = layout_.names.size();
        if (cells.size() < width || cells.size() > layout_.widest ||
            !std::ranges::all_of(cells.subspan(width), &std::string_view::empty)) {
            throw InputError(
                "{}:{}: the row that starts with {} has {} cells, but the table has {} "
                "columns, separated by {:?}",
                name_, line(), quoted_cell(cells.front()), cells.size(), width, layout_.separator);
        }
        if (layout_.header_line > 0 && width > 1 &&
            std::ranges::equal(cells.first(width), layout_.names)) {
            throw InputError("{}:{}: this row repeats the header; remove it", name_, line());
        }
        return true;
    }
    return false;
}

// Until a number shows the file's mark, "1,234" is believed only between semicolons, and "1.234"
// only elsewhere.
void TableReader::settle_decimal_mark(std::size_t column) {
    const std::string_view text = cell(column);
    const std::size_t at = text.find_first_of(".,");
    if (at == std::string_view::npos || !any_number(text)) {
        return;
    }
    if (may_be_thousands(text) &&
        (layout_.may_group_digits || (text[at] == ',') != (layout_.separator == ';'))) {
        refuse(line(), column, text,
               "which may mean thousands or decimals; save the file with commas between cells, "
               "decimal points and no thousands separators");
    }
    layout_.decimal_mark = text[at];
}

std::optional<double> TableReader::number(std::size_t column) {
    if (layout_.decimal_mark == 0) {
        settle_decimal_mark(column);
    }
    return parse_number(cell(column), layout_.decimal_mark == ',' ? ',' : '.');
}

void TableReader::refuse(std::size_t line, std::size_t column, std::string_view cell,
                         std::string_view fault) const {
    const std::string& name = layout_.names[column];
    throw InputError("{}:{}: {}{} has {}, {}", name_, line, column_name(column),
                     name == column_name(column) ? "" : " (" + quoted_cell(name) + ")",
                     quoted_cell(cell), fault);
}

}  // namespace altgrad
