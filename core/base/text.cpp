#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace altgrad {
namespace {

bool is_ascii(char byte) {
    return static_cast<unsigned char>(byte) < 0x80;
}

bool is_plain(char byte, std::string_view punctuation) {
    return (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
           (byte >= 'A' && byte <= 'Z') || punctuation.find(byte) != std::string_view::npos;
}

bool is_number(std::string_view text) {
    double value = 0;
    return std::from_chars(text.data(), text.data() + text.size(), value).ptr ==
               text.data() + text.size() &&
           std::isfinite(value);
}

// The bytes of the control character that `text` starts with, or 0. UTF-8's C1 set takes two.
std::size_t control_length(std::string_view text) {
    const auto first = static_cast<unsigned char>(text[0]);
    if (first == 0xc2 && text.size() > 1 && (text[1] & 0xe0) == 0x80) {
        return 2;
    }
    return first < 0x20 || first == 0x7f ? 1 : 0;
}

std::string escape_controls(std::string_view text, std::string_view kept) {
    std::string escaped;
    while (!text.empty()) {
        const std::size_t length = control_length(text);
        if (length == 0 || kept.find(text[0]) != std::string_view::npos) {
            escaped += text[0];
            text.remove_prefix(1);
            continue;
        }
        for (const unsigned char byte : text.substr(0, length)) {
            escaped += fmt::format("\\x{:02x}", byte);
        }
        text.remove_prefix(length);
    }
    return escaped;
}

}  // namespace

std::string printable(std::string_view text) {
    return escape_controls(text, "\t\n");
}

std::string printable_line(std::string_view text) {
    return escape_controls(text, "");
}

std::string folder_name(std::string_view text) {
    std::string name = printable_line(text);
    std::size_t length = std::min<std::size_t>(name.size(), 200);
    while (length > 0 && (name[length] & 0xc0) == 0x80) {  // not inside a character
        --length;
    }
    name.resize(length);
    std::ranges::replace_if(
        name, [](char byte) { return is_ascii(byte) && !is_plain(byte, "_-+=,."); }, '_');
    if (name.empty() || name[0] == '.' || name[0] == '-') {
        name.replace(0, 1, "_");
    }
    return name;
}

std::string csv_cell(std::string_view text) {
    const bool is_signed_number =
        text.size() > 1 && (text[0] == '-' || text[0] == '+') && is_number(text.substr(1));
    const bool is_formula = text.find_first_of("=+-@\t\r") == 0 && !is_signed_number;
    std::string cell = is_formula ? "'" : "";
    for (const char byte : text) {
        cell.append(byte == '"' ? 2 : 1, byte);
    }
    return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::string shell_word(std::string_view text) {
    const auto is_safe = [](char byte) { return is_plain(byte, "_-+=,./:@"); };
    if (!text.empty() && std::ranges::all_of(text, is_safe)) {
        return std::string(text);
    }
    std::string word = "'";
    for (const char byte : text) {
        word += byte == '\'' ? std::string_view("'\\''") : std::string_view(&byte, 1);
    }
    return word + "'";
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace altgrad
