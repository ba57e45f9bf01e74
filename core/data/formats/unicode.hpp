// Text that looks the same is the same.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace altgrad {

// With accents joined to their letters (NFC). Nothing if it is not UTF-8, or holds a NUL.
std::optional<std::string> composed(std::string_view text);

// For comparing names: without letter case or typographic forms (NFKC_Casefold).
std::string folded(std::string_view text);

std::string to_utf8(std::u32string_view letters);

}  // namespace altgrad
