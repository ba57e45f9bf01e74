#include "data/csv/head.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "data/csv/cells.hpp"
#include "data/csv/splitter.hpp"
#include "data/formats/unicode.hpp"

namespace altgrad {
namespace {

constexpr std::size_t most_rows = 200;

// Whole lines: enough of them to judge by, however wide they are.
std::string_view first_lines(ByteStream& stream) {
    for (std::size_t size = 1 << 15;; size *= 2) {
        const std::string_view text = stream.peek(size);
        if (text.size() < size || size >= longest_row) {
            return text;
        }
        if (std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')) > 40) {
            return text.substr(0, text.find_last_of("\r\n"));
        }
    }
}

struct Trial {
    Head head;
    std::size_t agreeing = 0;  // rows of the usual width, if that is over 1
    std::size_t numbers = 0;
    std::string fault;
};

Trial split_with(char separator, std::string_view text, const std::string& name) {
    Trial trial{.head = {.separator = separator}};
    ByteStream copy(name, std::string(text));
    std::map<std::size_t, std::size_t> widths;
    try {
        for (Splitter rows(copy, separator); trial.head.rows.size() < most_rows && rows.next();) {
            const std::vector<std::string_view>& cells = rows.cells();
            if (rows.is_blank()) {
                continue;
            }
            trial.head.rows.push_back({rows.line(), {cells.begin(), cells.end()}});
            trial.numbers += std::ranges::count_if(
                cells, [](std::string_view cell) { return any_number(cell).has_value(); });
            if (cells.size() > 1 && ++widths[cells.size()] >= trial.agreeing) {
                trial.agreeing = widths[cells.size()];
                trial.head.width = cells.size();
            }
        }
    } catch (const InputError& error) {
        trial.fault = error.what();  // the wrong separator, or a fault that reading will meet too
    }
    return trial;
}

}  // namespace

std::string checked_text(std::string_view cell, const std::string& file, std::size_t line) {
    std::optional<std::string> text = composed(cell);
    if (!text) {
        throw InputError("{}:{}: {} is not UTF-8 text; save the file as \"CSV UTF-8\"", file, line,
                         quoted_cell(cell));
    }
    return std::move(*text);
}

Head read_head(ByteStream& stream) {
    if (stream.peek(3) == "\ufeff") {
        stream.consume(3);
    }
    const std::string_view text = first_lines(stream);
    checked_text(trimmed(text.substr(0, text.find_first_of(",;\t\r\n"))), stream.name(), 1);
    Trial best = split_with(',', text, stream.name());
    // These win a tie, since they are rarer inside cells than a decimal comma is.
    for (const char separator : {'|', ';', '\t'}) {
        Trial trial = split_with(separator, text, stream.name());
        if (trial.agreeing > 0 &&
            std::pair(trial.agreeing, trial.numbers) >= std::pair(best.agreeing, best.numbers)) {
            best = std::move(trial);
        }
    }
    if (best.head.rows.empty()) {
        throw InputError("{}", best.fault.empty() ? stream.name() + " is empty" : best.fault);
    }
    return std::move(best.head);
}

}  // namespace altgrad
