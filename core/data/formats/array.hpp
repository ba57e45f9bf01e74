// An array of numbers as a file stores it. Its first axis counts the samples.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/formats/bytes.hpp"

namespace altgrad {

struct Element {
    char kind = 'u';  // NumPy's: u, i or f; U and S for text
    std::size_t size = 1;
    bool is_big_endian = false;

    bool is_text() const { return kind == 'U' || kind == 'S'; }
};

class Array {
public:
    // `data` is what follows the header. Throws InputError unless it has the size claimed.
    Array(Bytes data, Element element, std::vector<std::size_t> shape, bool is_fortran = false);

    const Bytes& data() const { return data_; }
    const Element& element() const { return element_; }
    std::size_t axes() const { return shape_.size(); }
    std::size_t count() const { return shape_.front(); }
    std::size_t width() const { return width_; }

    // Whether data() is unsigned bytes, one sample after another.
    bool is_plain_bytes() const {
        return element_.kind == 'u' && element_.size == 1 && !is_fortran_;
    }

    // A sample's numbers, with its last axis running fastest.
    void read(std::size_t sample, std::span<double> values) const;

    // A sample's first value, as UTF-8. For text elements.
    std::string text(std::size_t sample) const;

private:
    std::size_t place(std::size_t sample, std::size_t index) const;

    Bytes data_;
    Element element_;
    std::vector<std::size_t> shape_;
    bool is_fortran_;
    std::size_t width_ = 0;
};

inline constexpr std::string_view npy_magic = "\x93NUMPY";

// MNIST's format and NumPy's. Both throw InputError.
Array parse_idx(Bytes file);
Array parse_npy(Bytes file);

}  // namespace altgrad
