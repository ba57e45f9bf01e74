#include "data/formats/array.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>

#include "base/error.hpp"
#include "data/formats/unicode.hpp"

namespace altgrad {
namespace {

template <class Number>
double load(const char* at, bool is_big_endian) {
    std::array<char, sizeof(Number)> bytes;
    std::copy_n(at, bytes.size(), bytes.begin());
    if (is_big_endian) {
        std::ranges::reverse(bytes);
    }
    return static_cast<double>(std::bit_cast<Number>(bytes));
}

using Loader = double (*)(const char*, bool);

Loader loader_of(const Element& element) {
    static const std::map<std::pair<char, std::size_t>, Loader> loaders{
        {{'u', 1}, load<std::uint8_t>},  {{'i', 1}, load<std::int8_t>},
        {{'u', 2}, load<std::uint16_t>}, {{'i', 2}, load<std::int16_t>},
        {{'u', 4}, load<std::uint32_t>}, {{'i', 4}, load<std::int32_t>},
        {{'u', 8}, load<std::uint64_t>}, {{'i', 8}, load<std::int64_t>},
        {{'f', 4}, load<float>},         {{'f', 8}, load<double>}};
    const auto found = loaders.find({element.kind, element.size});
    return found != loaders.end() ? found->second : nullptr;
}

}  // namespace

Array::Array(Bytes data, Element element, std::vector<std::size_t> shape, bool is_fortran)
    : data_(std::move(data)), element_(element), shape_(std::move(shape)), is_fortran_(is_fortran) {
    if (!element_.is_text() && loader_of(element_) == nullptr) {
        throw InputError("{} holds values of type {}{}: save them as float32", data_.name,
                         element_.kind, element_.size);
    }
    auto claimed = static_cast<double>(element_.size);  // a double can't wrap around
    for (const std::size_t length : shape_) {
        claimed *= static_cast<double>(length);
    }
    if (shape_.empty() || claimed == 0) {
        throw InputError("{} holds no samples", data_.name);
    }
    if (claimed != static_cast<double>(data_.view.size())) {
        throw InputError("{} is truncated or damaged: {} values need {:.0f} bytes, and it has {}",
                         data_.name, fmt::join(shape_, " x "), claimed, data_.view.size());
    }
    width_ = data_.view.size() / element_.size / count();
}

std::size_t Array::place(std::size_t sample, std::size_t index) const {
    if (!is_fortran_) {
        return (sample * width_) + index;
    }
    std::size_t place = 0;
    for (std::size_t axis = axes() - 1; axis > 0; --axis) {
        place = (place * shape_[axis]) + (index % shape_[axis]);
        index /= shape_[axis];
    }
    return (place * count()) + sample;
}

void Array::read(std::size_t sample, std::span<double> values) const {
    const Loader loader = loader_of(element_);
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] =
            loader(&data_.view[place(sample, index) * element_.size], element_.is_big_endian);
    }
}

std::string Array::text(std::size_t sample) const {
    const std::string_view padded =
        data_.view.substr(place(sample, 0) * element_.size, element_.size);
    if (element_.kind == 'S') {
        return std::string(padded.substr(0, padded.find('\0')));
    }
    std::u32string letters;
    for (std::size_t at = 0; at < padded.size(); at += 4) {
        letters += static_cast<char32_t>(load<std::uint32_t>(&padded[at], element_.is_big_endian));
    }
    return to_utf8(letters.c_str());
}

// Two zero bytes, the type, the number of axes, and each one's length; all big-endian.
Array parse_idx(Bytes file) {
    static const std::map<char, Element> types{{0x08, {'u', 1, true}}, {0x09, {'i', 1, true}},
                                               {0x0B, {'i', 2, true}}, {0x0C, {'i', 4, true}},
                                               {0x0D, {'f', 4, true}}, {0x0E, {'f', 8, true}}};
    const std::string_view bytes = file.view;
    if (bytes.size() < 4 || bytes[0] != 0 || bytes[1] != 0 || !types.contains(bytes[2])) {
        throw InputError("{} is {}", file.name, bytes.empty() ? "empty" : "not an IDX file");
    }
    std::vector<std::size_t> shape(static_cast<unsigned char>(bytes[3]));
    const std::size_t header = 4 * (1 + shape.size());
    if (bytes.size() < header) {
        throw InputError("{} is truncated: it ends inside its header", file.name);
    }
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        shape[axis] = static_cast<std::size_t>(load<std::uint32_t>(&bytes[4 * (1 + axis)], true));
    }
    file.view.remove_prefix(header);
    return {std::move(file), types.at(bytes[2]), std::move(shape)};
}

}  // namespace altgrad
