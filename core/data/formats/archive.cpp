#include "data/formats/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>

#include "base/error.hpp"
#include "base/memory.hpp"

namespace altgrad {
namespace {

[[noreturn]] void refuse(archive* reader, std::string_view name) {
    const char* reason = archive_error_string(reader);
    throw InputError("{} is truncated or damaged: {}", name,
                     reason != nullptr ? reason : "it can't be unpacked");
}

// Grows with what really comes out, whatever size the entry claims.
std::string read_entry(archive* reader, const std::string& name) {
    std::string content;
    std::array<char, 1 << 16> block;
    while (const la_ssize_t count = archive_read_data(reader, block.data(), block.size())) {
        if (count < 0) {
            refuse(reader, name);
        }
        if (content.size() + count > content.capacity()) {
            require_memory(3.0 * static_cast<double>(content.size()), "unpacking " + name,
                           "use fewer samples");
        }
        content.append(block.data(), count);
    }
    return content;
}

}  // namespace

std::map<std::string, Bytes> unpack(const Bytes& archive) {
    const std::unique_ptr<struct archive, decltype(&archive_read_free)> owner(archive_read_new(),
                                                                              archive_read_free);
    struct archive* reader = owner.get();
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip(reader);
    if (archive_read_open_memory(reader, archive.view.data(), archive.view.size()) != ARCHIVE_OK) {
        refuse(reader, archive.name);
    }
    std::map<std::string, Bytes> files;
    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN) {
            refuse(reader, archive.name);
        }
        const char* path = archive_entry_pathname(entry);
        if (path != nullptr && archive_entry_filetype(entry) == AE_IFREG) {
            const std::string member = fs::path(path).filename();
            const std::string name = fmt::format("{} in {}", member, archive.name);
            files[member] = Bytes::holding(name, read_entry(reader, name));
        }
    }
    return files;
}

}  // namespace altgrad
