#include "cli/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "cli/terminal.hpp"

namespace altgrad {
namespace {

// In a terminal's columns, as fmt counts them when it pads.
std::size_t display_width(const std::string& text) {
    const std::size_t padding = fmt::formatted_size("{:{}}", text, text.size()) - text.size();
    return text.size() - padding;
}

}  // namespace

void print_table(std::span<const Row> rows, std::string_view alignment) {
    std::vector<std::size_t> widths(alignment.size());
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths.at(column) =
                std::max(widths.at(column), display_width(printable_line(row[column])));
        }
    }
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string cell = printable_line(row[column]);
            line += alignment[column] == '>' ? fmt::format("{:>{}}  ", cell, widths[column])
                                             : fmt::format("{:<{}}  ", cell, widths[column]);
        }
        line.erase(line.find_last_not_of(' ') + 1);
        fmt::print("{}\n", &row == rows.data() ? styled(stdout, Style::bold, line) : line);
    }
}

std::string format_score(const Figures& figures) {
    if (figures.accuracy) {
        return fmt::format("{:.2f}%", 100 * *figures.accuracy);
    }
    return figures.r2 ? fmt::format("R2 {:.3f}", *figures.r2) : "";
}

std::string format_seconds(double seconds) {
    if (seconds < 60) {
        return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 2 : 0);
    }
    const long whole = std::lround(seconds);
    return whole < 3600 ? fmt::format("{}m {:02}s", whole / 60, whole % 60)
                        : fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

}  // namespace altgrad
