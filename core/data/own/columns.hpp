// From a table's cells to a network's inputs.
#pragma once

#include "data/decoded.hpp"
#include "data/split.hpp"

namespace altgrad {

// The means and categories of these rows. A field that is empty or the same word in all of them is
// left out. Throws InputError.
std::vector<Column> fit_columns(const Decoded& data, const Rows& rows);

// Fills empty cells and gives each category an input, in place, for one file or its parts.
class Encoder {
public:
    // `columns` outlives this.
    explicit Encoder(std::span<const Column> columns)
        : columns_(columns), counts_(columns.size()) {}

    // The columns are among the fields, in the same order. Throws InputError.
    void encode(Decoded& data);

    // Tells what was filled in or not known so far.
    void report(const std::string& file) const;

private:
    struct Counts {
        std::size_t empty = 0;
        std::size_t unseen = 0;
    };

    std::span<const Column> columns_;
    std::vector<Counts> counts_;
};

// A category's input stays 0 or 1: scaled, a rare one would dwarf the others.
void leave_categories_unscaled(Schema& schema);

}  // namespace altgrad
