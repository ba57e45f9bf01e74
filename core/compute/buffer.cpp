#include "compute/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace altgrad {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

Buffer::Buffer(std::size_t bytes) : size_(bytes) {
    if (bytes == 0) {
        return;
    }
    // Weights are swept at every step: on small pages they would not fit in the TLB.
    const bool is_large = bytes >= huge_page / 2;
    const std::size_t alignment = is_large ? huge_page : cache_line;
    const std::size_t rounded = (bytes + alignment - 1) / alignment * alignment;
    data_ =
        static_cast<std::byte*>(rounded < bytes ? nullptr : std::aligned_alloc(alignment, rounded));
    if (data_ == nullptr) {
        throw std::bad_alloc();
    }
    if (is_large) {
        ::madvise(data_, rounded, MADV_HUGEPAGE);
    }
    std::fill_n(data_, bytes, std::byte{0});
}

Buffer::Buffer(const Buffer& other) : Buffer(other.size_) {
    std::copy_n(other.data_, size_, data_);
}

Buffer::~Buffer() {
    std::free(data_);
}

}  // namespace altgrad
