// A file or pipe read from start to end, and unzipped on the way if it is gzipped.
#pragma once

#include <functional>
#include <string>

#include "base/files.hpp"

namespace altgrad {

class ByteStream {
public:
    // Fills the span, or less of it at the end.
    using Read = std::function<std::size_t(std::span<char>)>;

    ByteStream(std::string name, Read read) : name_(std::move(name)), read_(std::move(read)) {}
    ByteStream(std::string name, std::string content)
        : name_(std::move(name)), buffer_(std::move(content)) {}

    // "-" is standard input. Opening and reading throw InputError.
    static ByteStream open(const fs::path& path);

    const std::string& name() const { return name_; }

    // What has been read and not yet consumed. It moves when more is read.
    std::span<char> window() { return std::span(buffer_).subspan(consumed_); }
    void consume(std::size_t count) { consumed_ += count; }

    // At least doubles the window, unless the stream ends first. False if it had ended.
    bool read_more();
    bool has_ended() const { return !read_; }

    // The first bytes of the window: fewer only at the end.
    std::string_view peek(std::size_t count);
    std::string read_rest();

private:
    std::string name_;
    Read read_;
    std::string buffer_;
    std::size_t consumed_ = 0;
};

}  // namespace altgrad
