#include "data/formats/stream.hpp"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "base/error.hpp"
#include "base/memory.hpp"

namespace altgrad {
namespace {

constexpr std::size_t block = 1 << 16;

}  // namespace

ByteStream ByteStream::open(const fs::path& path) {
    const std::string name = path == "-" ? "standard input" : path.string();
    gzFile opened = path == "-" ? gzdopen(::dup(STDIN_FILENO), "r") : gzopen(path.c_str(), "re");
    if (opened == nullptr) {
        throw InputError("can't read {}: {}", name, std::strerror(errno));
    }
    return {name, [name, file = std::shared_ptr<gzFile_s>(opened, gzclose)](std::span<char> out) {
                const std::size_t count = gzfread(out.data(), 1, out.size(), file.get());
                int status = Z_OK;
                gzerror(file.get(), &status);
                if (status == Z_ERRNO) {
                    throw InputError("can't read {}: {}", name, std::strerror(errno));
                }
                if (status != Z_OK) {
                    throw InputError("{} is truncated or damaged: it can't be unzipped", name);
                }
                return count;
            }};
}

bool ByteStream::read_more() {
    if (has_ended()) {
        return false;
    }
    buffer_.erase(0, std::exchange(consumed_, 0));
    const std::size_t kept = buffer_.size();
    const std::size_t wanted = std::max(kept, block);
    buffer_.resize(kept + wanted);
    const std::size_t count = read_(std::span(buffer_).subspan(kept));
    buffer_.resize(kept + count);
    if (count < wanted) {
        read_ = nullptr;
    }
    return true;
}

std::string_view ByteStream::peek(std::size_t count) {
    while (window().size() < count && read_more()) {
    }
    return std::string_view(buffer_).substr(consumed_, count);
}

std::string ByteStream::read_rest() {
    while (read_more()) {
        require_memory(2.0 * static_cast<double>(buffer_.size()), "reading " + name_,
                       "use fewer samples");
    }
    return std::move(buffer_.erase(0, std::exchange(consumed_, 0)));
}

}  // namespace altgrad
