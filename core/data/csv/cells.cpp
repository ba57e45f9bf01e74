#include "data/csv/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace altgrad {
namespace {

using namespace std::literals;

constexpr std::string_view no_break_space = "\u00a0";
constexpr std::string_view minus_sign = "\u2212";
constexpr std::size_t longest_number = 400;  // the largest double, written out

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::optional<double> parse_plain(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

}  // namespace

std::string_view trimmed(std::string_view cell) {
    const auto is_plain = [](signed char letter) { return letter > ' '; };
    while (!cell.empty() && !(is_plain(cell.front()) && is_plain(cell.back()))) {
        const std::size_t before = cell.size();
        for (const std::string_view space : {" "sv, "\t"sv, "\0"sv, no_break_space}) {
            cell.remove_prefix(cell.starts_with(space) ? space.size() : 0);
            cell.remove_suffix(cell.ends_with(space) ? space.size() : 0);
        }
        if (cell.size() == before) {
            break;
        }
    }
    return cell;
}

bool is_missing(std::string_view cell) {
    // Letter case matters: "Na" is sodium, and "none" a dose.
    static constexpr auto spellings = std::to_array<std::string_view>(
        {"",    "NA",  "na",  "N/A",  "n/a",  "N/a",  "N.A.", "n.a.", "#N/A", "#NA", "<NA>",
         "NaN", "nan", "NAN", "-nan", "-NaN", "NULL", "null", "Null", "None", "\\N", "?"});
    return cell.size() <= 4 && std::ranges::find(spellings, cell) != spellings.end();
}

std::optional<double> parse_number(std::string_view cell, char mark) {
    if (mark == '.' && !cell.starts_with('+') && !cell.starts_with(minus_sign)) {
        return parse_plain(cell);
    }
    if (cell.size() > longest_number || cell.starts_with("+-") ||
        (mark != '.' && cell.find('.') != std::string_view::npos)) {
        return std::nullopt;
    }
    std::array<char, longest_number> plain;
    char* end = plain.data();
    if (cell.starts_with(minus_sign)) {
        *end++ = '-';
        cell.remove_prefix(minus_sign.size());
    } else if (cell.starts_with('+')) {
        cell.remove_prefix(1);
    }
    return parse_plain({plain.data(), std::ranges::replace_copy(cell, end, mark, '.').out});
}

std::optional<double> any_number(std::string_view cell) {
    const std::optional<double> number = parse_number(cell);
    return number ? number : parse_number(cell, ',');
}

bool looks_like_number(std::string_view cell) {
    std::string bare(cell.substr(0, longest_number));
    for (const std::string_view dressing : {"$"sv, "€"sv, "£"sv, "¥"sv, "₹"sv, "%"sv, "("sv, ")"sv,
                                            "'"sv, "’"sv, " "sv, no_break_space, "\u202f"sv}) {
        for (std::size_t at = 0; (at = bare.find(dressing, at)) != std::string::npos;) {
            bare.erase(at, dressing.size());
        }
    }
    if (bare.ends_with('-')) {
        bare.pop_back();
    }
    // Each mark but the last must have three digits after it, which rules out dates.
    for (std::size_t at = 0; (at = bare.find_first_of(".,")) < bare.find_last_of(".,");) {
        if (bare.find_first_of(".,", at + 1) != at + 4) {
            return false;
        }
        bare.erase(at, 1);
    }
    return any_number(bare).has_value();
}

std::string_view unit_of(std::string_view cell) {
    constexpr std::size_t longest = 12;
    const std::size_t end = std::min(cell.find_first_not_of("+-0123456789., "), cell.size());
    const std::string_view unit = trimmed(cell.substr(end));
    // A digit can only be a power at the end, which rules out dates, times and codes.
    const bool is_word =
        unit.size() <= longest &&
        std::min(unit.find_first_of("0123456789"), unit.size()) + 1 >= unit.size() &&
        unit.find_first_of("/:_#") != 0;
    return is_word && looks_like_number(cell.substr(0, end)) ? unit : std::string_view();
}

bool may_be_thousands(std::string_view number) {
    number.remove_prefix(std::min(number.find_first_of("0123456789.,"), number.size()));
    const std::size_t mark = number.find_first_of(".,");
    return mark <= 3 && number.size() == mark + 4 && !number.starts_with('0') &&
           is_digits(number.substr(0, mark)) && is_digits(number.substr(mark + 1));
}

std::string plain_spelling(std::string_view cell) {
    const std::optional<double> number = any_number(cell);
    return number ? fmt::format("{}", *number + 0.0) : std::string(cell);
}

bool may_be_two_codes(double number) {
    return number != std::trunc(number) || std::abs(number) >= 0x1p53;
}

std::string quoted_cell(std::string_view cell) {
    constexpr std::size_t longest = 60;
    return fmt::format("{:?}{}", cell.substr(0, longest), cell.size() > longest ? "..." : "");
}

}  // namespace altgrad
