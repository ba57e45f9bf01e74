// Turns one column's cells into numbers, and learns what kind of column it is.
#pragma once

#include <limits>
#include <map>

#include "data/csv/table_reader.hpp"

namespace altgrad {

// In a column, or among the classes.
inline constexpr std::size_t most_words = 100'000;

// Whether a column has so many different values that none says anything about another row.
constexpr bool is_near_unique(std::size_t different, std::size_t cells) {
    return (different >= 5 && different * 10 > cells * 9) ||
           (different >= 20 && different * 2 > cells) || different >= most_words;
}

class ColumnReader {
public:
    enum class Kind { open, numbers, text };

    // An open column is of the kind that its cells are. `table` outlives this.
    ColumnReader(TableReader& table, std::size_t column, Kind kind);

    // Makes these the only words. Any other gets the number after theirs.
    void fix_words(std::span<const std::string> words);

    // Where it is a class, "None" is not an empty cell.
    void keep_none() { keeps_none_ = true; }

    // The cell's number, the number of its word, or NaN if it is empty. Throws InputError.
    double read();

    // After the last row: throws InputError if the words were strays among numbers.
    void check_kind() const;

    // The same if they are amounts in one unit, which as categories would lose their order.
    void check_units() const;

    std::string_view cell() const { return table_->cell(column_); }
    std::size_t column() const { return column_; }
    bool is_text() const { return is_text_; }
    const std::vector<std::string>& words() const { return words_; }
    std::size_t filled() const { return filled_; }

    // Of the numbers: how many whole ones lie from the least to the greatest; 0 if any is not
    // whole.
    double whole_span() const { return is_whole_ && low_ <= high_ ? high_ - low_ + 1 : 0; }

private:
    struct Use {
        std::size_t first_line = 0;
        std::size_t count = 0;
    };

    double read_word(std::string_view word);
    [[noreturn]] void refuse_stray(std::size_t line, std::string_view word) const;

    TableReader* table_;
    std::size_t column_;
    bool is_open_;
    bool is_text_;
    bool keeps_none_ = false;
    std::size_t filled_ = 0;

    bool is_whole_ = true;
    double low_ = std::numeric_limits<double>::max();
    double high_ = std::numeric_limits<double>::lowest();

    std::size_t word_limit_ = most_words;
    std::vector<std::string> words_;
    std::vector<Use> uses_;
    std::map<std::string, std::size_t, std::less<>> numbers_;
};

}  // namespace altgrad
