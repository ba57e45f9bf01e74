#include "data/formats/unicode.hpp"

#include <unicode/normalizer2.h>
#include <unicode/ustring.h>

namespace altgrad {
namespace {

std::string normalized(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
    UErrorCode status = U_ZERO_ERROR;
    std::string result;
    icu::StringByteSink<std::string> sink(&result);
    form(status)->normalizeUTF8(0, text, sink, nullptr, status);
    return result;
}

}  // namespace

std::optional<std::string> composed(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;  // with no room for output, this only checks
    u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<int32_t>(text.size()), &status);
    if (status == U_INVALID_CHAR_FOUND || text.find('\0') != std::string_view::npos) {
        return std::nullopt;
    }
    return normalized(text, icu::Normalizer2::getNFCInstance);
}

std::string folded(std::string_view text) {
    return normalized(text, icu::Normalizer2::getNFKCCasefoldInstance);
}

std::string to_utf8(std::u32string_view letters) {
    std::string text;
    return icu::UnicodeString::fromUTF32(reinterpret_cast<const UChar32*>(letters.data()),
                                         static_cast<int32_t>(letters.size()))
        .toUTF8String(text);
}

}  // namespace altgrad
