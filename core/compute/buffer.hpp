// Memory for numbers: zeroed, and in whole cache lines.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "compute/view.hpp"

namespace altgrad {

class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t bytes);
    Buffer(const Buffer& other);
    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer other) noexcept {
        swap(other);
        return *this;
    }
    ~Buffer();

    std::span<std::byte> bytes() const { return {data_, size_}; }
    float* floats() const { return reinterpret_cast<float*>(data_); }

    // The memory as a matrix of this shape. It grows if it must, and then forgets what it held.
    View shaped(std::size_t rows, std::size_t cols) {
        if (size_ < rows * cols * sizeof(float)) {
            *this = Buffer(rows * cols * sizeof(float));
        }
        return {floats(), rows, cols};
    }

private:
    void swap(Buffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
    }

    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace altgrad
