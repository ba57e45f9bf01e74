#include "data/csv/column_reader.hpp"

#include <algorithm>
#include <cmath>

#include "data/csv/census.hpp"
#include "data/csv/head.hpp"

namespace altgrad {
namespace {

constexpr const char* categories_advice =
    "If the column holds categories, list it in data.categorical.";

}  // namespace

ColumnReader::ColumnReader(TableReader& table, std::size_t column, Kind kind)
    : table_(&table),
      column_(column),
      is_open_(kind == Kind::open),
      is_text_(is_open_ ? table.layout().is_text[column] : kind == Kind::text) {}

void ColumnReader::fix_words(std::span<const std::string> words) {
    words_.assign(words.begin(), words.end());
    uses_.resize(words.size());
    word_limit_ = words.size();
    for (std::size_t number = 0; number < words.size(); ++number) {
        numbers_[words[number]] = number;
        numbers_.emplace(plain_spelling(words[number]), number);
    }
}

double ColumnReader::read() {
    if (const std::optional<double> number = is_text_ ? std::nullopt : table_->number(column_)) {
        if (std::abs(*number) > largest_input) {
            table_->refuse(table_->line(), column_, cell(),
                           "which is too large: the limit is 1.7e38");
        }
        ++filled_;
        is_whole_ = is_whole_ && *number == std::trunc(*number);
        low_ = std::min(low_, *number);
        high_ = std::max(high_, *number);
        return *number;
    }
    if (is_missing(cell()) && !(is_text_ && keeps_none_ && cell() == "None")) {
        return NAN;
    }
    if (!is_text_ && (!is_open_ || filled_ > 0 || looks_like_number(cell()))) {
        refuse_stray(table_->line(), cell());
    }
    is_text_ = true;
    ++filled_;
    return read_word(cell());
}

double ColumnReader::read_word(std::string_view word) {
    auto found = numbers_.find(word);
    if (found == numbers_.end()) {
        std::string text = checked_text(word, table_->name(), table_->line());
        found = numbers_.find(text);
        if (found == numbers_.end()) {
            if (words_.size() == word_limit_) {
                found = numbers_.find(plain_spelling(text));  // pandas turns 101 into 101.0
                return static_cast<double>(found != numbers_.end() ? found->second : word_limit_);
            }
            found = numbers_.emplace(text, words_.size()).first;
            words_.push_back(std::move(text));
            uses_.push_back({table_->line()});
        }
    }
    ++uses_[found->second].count;
    return static_cast<double>(found->second);
}

void ColumnReader::check_kind() const {
    if (!is_open_) {
        return;
    }
    Census census;
    for (std::size_t number = 0; number < words_.size(); ++number) {
        census.add(words_[number], uses_[number].count);
    }
    if (census.has_numbers()) {
        const auto stray = std::ranges::find_if_not(words_, looks_like_number);
        refuse_stray(uses_[stray - words_.begin()].first_line, *stray);
    }
}

void ColumnReader::check_units() const {
    constexpr std::size_t least = 5;  // fewer, as in "2 doors" and "4 doors", do well as categories
    if (!is_open_) {
        return;
    }
    std::map<std::string_view, std::vector<std::size_t>> by_unit;
    for (std::size_t number = 0; number < words_.size(); ++number) {
        by_unit[unit_of(words_[number])].push_back(number);
    }
    for (const auto& [unit, numbers] : by_unit) {
        if (!unit.empty() && numbers.size() >= least && 2 * numbers.size() >= words_.size()) {
            table_->refuse(uses_[numbers.front()].first_line, column_, words_[numbers.front()],
                           "which is a number with a unit; move " + quoted_cell(unit) +
                               " from the cells to the header.\n" + categories_advice);
        }
    }
}

void ColumnReader::refuse_stray(std::size_t line, std::string_view word) const {
    const Layout& layout = table_->layout();
    std::string fault = "which is not a number; correct it or leave it empty";
    if (looks_like_number(word)) {
        fault = layout.decimal_mark == ',' ? "but this file's numbers must be as plain as -1234,5"
                                           : "but this file's numbers must be as plain as -1234.5";
    }
    if (layout.header_line == 0 && line == layout.first_line) {
        fault += ".\nIf this line is the header, " + table_->header_advice() + ".";
    } else if (is_open_ && !looks_like_number(word)) {
        fault += ".\n";
        fault += categories_advice;
    }
    table_->refuse(line, column_, word, fault);
}

}  // namespace altgrad
