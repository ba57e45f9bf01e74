// Whether a column that mixes words and numbers is one of text, or of numbers with stray words.
#pragma once

#include <cstddef>
#include <string_view>

#include "data/csv/cells.hpp"

namespace altgrad {

class Census {
public:
    // Once for each different cell.
    void add(std::string_view cell, std::size_t count) {
        if (!is_missing(cell)) {
            Kind& kind = looks_like_number(cell) ? numbers_ : words_;
            kind.cells += count;
            ++kind.different;
        }
    }

    bool has_numbers() const { return numbers_.cells > 0 && !is_text(); }

    // Mostly words; or, as with ticket codes, too many and too varied to be slips.
    bool is_text() const {
        return (words_.cells > numbers_.cells && words_.different >= numbers_.different) ||
               (words_.different >= 10 && words_.cells * 5 >= numbers_.cells);
    }

private:
    struct Kind {
        std::size_t cells = 0;
        std::size_t different = 0;
    };

    Kind numbers_;
    Kind words_;
};

}  // namespace altgrad
