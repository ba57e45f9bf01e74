#include "data/formats/bytes.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/error.hpp"
#include "base/memory.hpp"
#include "compute/buffer.hpp"

namespace altgrad {
namespace {

static_assert(std::endian::native == std::endian::little);

bool is_gzip(std::string_view bytes) {
    return bytes.starts_with("\x1f\x8b");
}

// A gzip file ends with its size, but a truncated one ends with anything.
std::size_t likely_size(std::string_view zipped) {
    std::uint32_t claimed = 0;
    if (zipped.size() >= sizeof(claimed)) {
        std::memcpy(&claimed, zipped.data() + zipped.size() - sizeof(claimed), sizeof(claimed));
    }
    return std::clamp<std::size_t>(claimed, zipped.size(), zipped.size() * 16);
}

}  // namespace

Bytes Bytes::holding(std::string name, std::string content) {
    auto owner = std::make_shared<const std::string>(std::move(content));
    return {std::move(name), *owner, owner};
}

Bytes gunzipped(const Bytes& file) {
    if (!is_gzip(file.view)) {
        return file;
    }
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    auto out = std::make_shared<Buffer>(likely_size(file.view));
    std::size_t filled = 0;
    for (std::string_view rest = file.view; is_gzip(rest);) {  // it may have several members
        const std::span<std::byte> room = out->bytes().subspan(filled);
        std::size_t read = 0;
        std::size_t written = 0;
        const libdeflate_result result = libdeflate_gzip_decompress_ex(
            inflater.get(), rest.data(), rest.size(), room.data(), room.size(), &read, &written);
        if (result == LIBDEFLATE_SUCCESS) {
            rest.remove_prefix(read);
            filled += written;
        } else if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
            const std::size_t doubled = 2 * out->bytes().size();
            require_memory(static_cast<double>(doubled), "unzipping " + file.name,
                           "use fewer samples");
            Buffer larger(doubled);
            std::memcpy(larger.bytes().data(), out->bytes().data(), filled);
            *out = std::move(larger);
        } else {
            throw InputError("{} is truncated or damaged: it can't be unzipped", file.name);
        }
    }
    return {file.name, {reinterpret_cast<const char*>(out->bytes().data()), filled}, out};
}

}  // namespace altgrad
