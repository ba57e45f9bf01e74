// NumPy's format: a magic word, a version, the length of a Python dict, that dict, and the values.
#include <charconv>

#include "base/error.hpp"
#include "data/formats/array.hpp"

namespace altgrad {
namespace {

// The header from a key's value on.
std::string_view value_of(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    return header.substr(std::min(header.find_first_not_of(": ", colon), header.size()));
}

// '<f4'
Element element_in(std::string_view descr, const std::string& file) {
    const std::string_view type = descr.substr(0, descr.find('\'', 1));
    if (type.starts_with("'|O") || type.starts_with('[')) {
        throw InputError(
            "{} holds Python objects or records: save it after .astype(\"float32\"), "
            "or .astype(str) for labels",
            file);
    }
    std::uint16_t length = 0;
    if (type.size() < 4 ||
        std::from_chars(&type[3], type.data() + type.size(), length).ec != std::errc()) {
        throw InputError("{} is damaged: its header gives no type", file);
    }
    return {type[2] == 'b' ? 'u' : type[2], std::size_t{length} * (type[2] == 'U' ? 4 : 1),
            type[1] == '>'};
}

// (3, 4)
std::vector<std::size_t> shape_in(std::string_view text, const std::string& file) {
    const std::size_t close = text.find(')');
    if (!text.starts_with('(') || close == std::string_view::npos) {
        throw InputError("{} is damaged: its header gives no shape", file);
    }
    std::vector<std::size_t> shape;
    for (std::size_t at = 1; (at = text.find_first_not_of(", ", at)) < close;) {
        const auto [end, error] = std::from_chars(&text[at], &text[close], shape.emplace_back());
        if (error != std::errc() || shape.size() > 64) {  // NumPy's own limit
            throw InputError("{} is damaged: its header's shape can't be read", file);
        }
        at = end - text.data();
    }
    return shape;
}

}  // namespace

Array parse_npy(Bytes file) {
    const std::string_view bytes = file.view;
    if (!bytes.starts_with(npy_magic) || bytes.size() < 12 || bytes[6] < 1 || bytes[6] > 3) {
        throw InputError("{} is not a .npy file of version 1 to 3", file.name);
    }
    const std::size_t start = bytes[6] == 1 ? 10 : 12;
    std::size_t length = 0;
    for (std::size_t at = start - 1; at >= 8; --at) {
        length = (length * 256) + static_cast<unsigned char>(bytes[at]);
    }
    if (length > bytes.size() - start) {
        throw InputError("{} is truncated: it ends inside its header", file.name);
    }
    const std::string_view header = bytes.substr(start, length);
    const Element element = element_in(value_of(header, "'descr'"), file.name);
    std::vector<std::size_t> shape = shape_in(value_of(header, "'shape'"), file.name);
    const bool is_fortran = value_of(header, "'fortran_order'").starts_with("True");
    file.view.remove_prefix(start + length);
    return {std::move(file), element, std::move(shape), is_fortran};
}

}  // namespace altgrad
