// What an output stream can show.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace altgrad {

// Whether it is a terminal that obeys escape sequences.
inline bool is_terminal(std::FILE* stream) {
    const char* kind = std::getenv("TERM");
    return ::isatty(::fileno(stream)) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

enum class Style { bold = 1, cyan = 36 };

inline std::string styled(std::FILE* stream, Style style, const std::string& text) {
    const char* no_color = std::getenv("NO_COLOR");
    if (!is_terminal(stream) || (no_color != nullptr && *no_color != '\0')) {
        return text;
    }
    return "\x1b[" + std::to_string(static_cast<int>(style)) + "m" + text + "\x1b[0m";
}

}  // namespace altgrad
