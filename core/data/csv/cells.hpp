// What the text of one cell means.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace altgrad {

// Half of what f32 holds, so that the difference of two fits as well.
inline constexpr double largest_input = 1.7e38;

// Without spaces, tabs, no-break spaces or a fixed-width export's NULs around it.
std::string_view trimmed(std::string_view cell);

// Empty, or NA in one of its usual spellings.
bool is_missing(std::string_view cell);

// A finite number with `mark` before its decimals.
std::optional<double> parse_number(std::string_view cell, char mark = '.');

// With either mark.
std::optional<double> any_number(std::string_view cell);

// Whether people would read it as a number, as they do "$1,200.50", "12 %" or "(3)".
bool looks_like_number(std::string_view cell);

// What follows a number, as in "72 kg" or "3.5m2". Empty if the cell is not of that form.
std::string_view unit_of(std::string_view cell);

// Whether its one mark could as well separate thousands: "1,234" or "1.234", but not "0.234".
bool may_be_thousands(std::string_view number);

// One spelling for each number, so that "1.0" and "1" are the same class. Other text as it is.
std::string plain_spelling(std::string_view cell);

// Whether two spellings of this number may be two codes: 1.1 and 1.10, or more digits than a double
// holds. 1, 01 and 1.0 are what tools make of one.
bool may_be_two_codes(double number);

// The start of a cell, in quotes, for a message.
std::string quoted_cell(std::string_view cell);

}  // namespace altgrad
