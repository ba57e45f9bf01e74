#include "data/csv/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "data/csv/census.hpp"
#include "data/csv/head.hpp"
#include "data/formats/unicode.hpp"

namespace altgrad {
namespace {

using RowSpan = std::span<const HeadRow>;
using Counts = std::map<std::string_view, std::size_t>;

Counts count_cells(RowSpan rows, std::size_t column) {
    Counts counts;
    for (const HeadRow& row : rows) {
        if (column < row.cells.size() && !row.cells[column].empty()) {
            ++counts[row.cells[column]];
        }
    }
    return counts;
}

Census census_of(RowSpan rows, std::size_t column) {
    Census census;
    for (const auto& [cell, count] : count_cells(rows, column)) {
        census.add(cell, count);
    }
    return census;
}

bool is_fraction(std::string_view cell) {
    return cell.find_first_of(".,") != std::string_view::npos && any_number(cell);
}

// Whether the first row is 0, 1, 2...: what pandas calls columns that have no names, perhaps after
// its index. A short one could be data, unless fractions stand below it.
bool is_numbering(RowSpan rows) {
    std::span<const std::string> cells = rows.front().cells;
    cells = cells.subspan(cells.front().empty() ? 1 : 0);
    std::size_t next = 0;
    const auto is_next = [&](const std::string& cell) { return cell == std::to_string(next++); };
    return cells.size() >= 3 && rows.size() > 1 && std::ranges::all_of(cells, is_next) &&
           (cells.size() >= 6 || std::ranges::any_of(rows[1].cells, is_fraction));
}

// Tells titles, headers and data apart by how their cells compare with those further down.
class Judge {
public:
    Judge(const Head& head, std::span<const std::string> expected) : width_(head.width) {
        const RowSpan lower = RowSpan(head.rows).subspan(head.rows.size() / 2);
        for (std::size_t column = 0; column < width_; ++column) {
            has_numbers_.push_back(census_of(lower, column).has_numbers());
            counts_.push_back(count_cells(head.rows, column));
        }
        for (const std::string& name : expected) {
            expected_.insert(folded(name));
        }
    }

    // Whether the columns are known by their numbers, as those of a model trained without a header.
    bool expects_no_header() const {
        return !expected_.empty() && std::ranges::all_of(expected_, [](const std::string& name) {
            return name.starts_with("column ") && any_number(name.substr(7));
        });
    }

    // Names that are numbers could be data, so they count only if all are there.
    std::size_t expected_in(const HeadRow& row) const {
        std::set<std::string> found;
        for (const std::string& cell : row.cells) {
            if (std::string name = folded(cell); expected_.contains(name)) {
                found.insert(std::move(name));
            }
        }
        return found.size() > 1 && found == expected_
                   ? found.size()
                   : std::ranges::count_if(found,
                                           [](const auto& name) { return !any_number(name); });
    }

    // Words above numbers, less the cells that are like those below them.
    int oddness(const HeadRow& row) const {
        int oddness = 0;
        for (std::size_t column = 0; column < std::min(width_, row.cells.size()); ++column) {
            const std::string& cell = row.cells[column];
            if (is_missing(cell)) {
                continue;
            }
            if (has_numbers_[column]) {
                oddness += looks_like_number(cell) ? -1 : 1;
            } else if (counts_[column].at(cell) > 1) {
                --oddness;
            }
        }
        return oddness;
    }

    // As in "400, 410, 420, class", where the other names look like data.
    bool names_a_label(const HeadRow& row) const {
        for (std::size_t column = 0; column < std::min(width_, row.cells.size()); ++column) {
            const std::string& cell = row.cells[column];
            if (std::ranges::count(usual_labels, folded(cell)) > 0 &&
                counts_[column].at(cell) == 1) {
                return true;
            }
        }
        return false;
    }

    bool is_title(const HeadRow& row) const {
        const bool is_one_phrase = width_ > 1 && filled(row) == 1 && !row.cells.front().empty() &&
                                   !looks_like_number(row.cells.front()) && oddness(row) >= 0;
        return is_one_phrase || row.cells.size() + 1 < width_ || filled(row) > width_;
    }

    static std::size_t filled(const HeadRow& row) {
        return row.cells.size() - std::ranges::count(row.cells, "");
    }

private:
    std::size_t width_;
    std::vector<bool> has_numbers_;
    std::vector<Counts> counts_;
    std::set<std::string> expected_;
};

struct Top {
    std::size_t row = 0;  // the table's first
    bool is_header = false;
};

// The header is the fullest of the rows above the data, or the one with the names expected.
Top find_top(const Head& head, const Judge& judge) {
    std::optional<Top> top;
    std::pair<std::size_t, std::size_t> best;
    for (std::size_t index = 0; index < head.rows.size(); ++index) {
        const HeadRow& row = head.rows[index];
        const std::pair rank(judge.expected_in(row), Judge::filled(row));
        if (rank.first == 0 && judge.is_title(row)) {
            continue;
        }
        const int oddness = judge.oddness(row);
        const bool has_number = std::ranges::any_of(row.cells, looks_like_number);
        const bool is_data =
            oddness < 0 || (oddness == 0 && (has_number || top || judge.expects_no_header()));
        const bool could_head =
            rank.first > best.first || !is_data ||
            (!top && (judge.names_a_label(row) || is_numbering(RowSpan(head.rows).subspan(index))));
        if (could_head && rank > best) {
            top = {index, true};
            best = rank;
        }
        if (is_data) {
            return top.value_or(Top{index, false});
        }
    }
    return top.value_or(Top());
}

// R's write.table gives its row names no cell in the header. Between commas they are words or the
// rows' numbers: any other number is more likely the front of one that a decimal comma has split.
bool has_row_names(RowSpan data, std::size_t width, char separator) {
    std::size_t number = 0;
    return !count_cells(data, width - 1).empty() && count_cells(data, 0).size() == data.size() &&
           std::ranges::all_of(data, [&](const HeadRow& row) {
               return row.cells.front() == std::to_string(++number) ||
                      !any_number(row.cells.front()) ||
                      (separator != ',' && !is_fraction(row.cells.front()));
           });
}

void name_columns(Layout& layout, std::vector<std::string> names, RowSpan data,
                  const std::string& file) {
    if (names.size() + 1 == layout.widest && has_row_names(data, layout.widest, layout.separator)) {
        names.insert(names.begin(), "");
    }
    while (names.size() > 1 && names.back().empty() &&
           count_cells(data, names.size() - 1).empty()) {
        names.pop_back();
    }
    if (names.front().starts_with("# ")) {  // as numpy.savetxt writes it
        names.front().erase(0, 2);
    }
    layout.has_index =
        layout.header_line > 0 && (names.front().empty() || folded(names.front()) == "unnamed: 0");
    for (std::size_t column = 0; column < names.size(); ++column) {
        layout.names.push_back(names[column].empty()
                                   ? column_name(column)
                                   : checked_text(names[column], file, layout.header_line));
        layout.is_text.push_back(census_of(data, column).is_text());
    }
}

// The mark that most numbers have, of those where it can't be separating thousands.
char decimal_mark_of(RowSpan data, const std::vector<bool>& is_text) {
    std::map<char, std::size_t> votes;
    for (const HeadRow& row : data) {
        for (std::size_t column = 0; column < std::min(row.cells.size(), is_text.size());
             ++column) {
            const std::string& cell = row.cells[column];
            if (!is_text[column] && is_fraction(cell) && !may_be_thousands(cell)) {
                ++votes[cell[cell.find_first_of(".,")]];
            }
        }
    }
    if (votes.empty()) {
        return 0;
    }
    return votes[','] > votes['.'] ? ',' : '.';
}

// As in 39,677 above 950: numbers with three decimals would all have them.
bool has_grouped_digits(RowSpan data, std::size_t column) {
    std::size_t grouped = 0;
    std::size_t bare = 0;
    for (const auto& [cell, count] : count_cells(data, column)) {
        if (any_number(cell)) {
            (is_fraction(cell) ? grouped : bare) += count;
        }
    }
    return grouped >= 3 && bare > 0;
}

}  // namespace

std::string column_name(std::size_t index) {
    return fmt::format("column {}", index + 1);
}

Layout find_layout(ByteStream& stream, std::span<const std::string> expected) {
    const Head head = read_head(stream);
    const Top top = find_top(head, Judge(head, expected));
    const HeadRow& first = head.rows[top.row];
    const RowSpan data = RowSpan(head.rows).subspan(top.row + (top.is_header ? 1 : 0));
    Layout layout{.separator = head.separator,
                  .title_lines = top.row,
                  .header_line = top.is_header ? first.line : 0,
                  .first_line = first.line + (top.is_header ? 1 : 0),
                  .widest = std::max(head.width, top.is_header ? first.cells.size() : 0)};
    name_columns(layout, top.is_header ? first.cells : std::vector<std::string>(head.width), data,
                 stream.name());
    layout.decimal_mark = decimal_mark_of(data, layout.is_text);
    for (std::size_t column = 0; column < layout.names.size(); ++column) {
        if (layout.decimal_mark == 0 && layout.separator != ',' &&
            has_grouped_digits(data, column)) {
            layout.may_group_digits = true;
        }
    }
    return layout;
}

}  // namespace altgrad
