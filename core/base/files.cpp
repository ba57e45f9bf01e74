#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/error.hpp"

namespace altgrad {
namespace {

[[noreturn]] void fail(std::string_view action, const fs::path& path) {
    throw RunError("can't {} {}: {}", action, path.string(), std::strerror(errno));
}

Descriptor open_to_write(const fs::path& path, int flags) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | flags, 0666));
    if (file.number() < 0) {
        fail("write", path);
    }
    return file;
}

std::optional<Descriptor> lock(const fs::path& path, int operation) {
    Descriptor file = open_to_write(path, 0);
    while (::flock(file.number(), operation) != 0) {
        if (errno == EWOULDBLOCK) {
            return std::nullopt;
        }
        if (errno != EINTR) {
            fail("lock", path);
        }
    }
    return file;
}

fs::path folder_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value == '/' ? fs::path(value) : fs::path();
}

fs::path user_folder(const char* variable, const char* below_home) {
    if (const fs::path chosen = folder_in(variable); !chosen.empty()) {
        return chosen / "altgrad";
    }
    const fs::path home = folder_in("HOME");
    return home.empty() ? home : home / below_home / "altgrad";
}

}  // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

std::string read_file(const fs::path& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string bytes;
    std::error_code unsized;
    if (const auto size = fs::file_size(path, unsized); !unsized) {
        bytes.reserve(size);
    }
    std::array<char, 1 << 16> block;
    while (file.number() >= 0) {
        const ssize_t count = ::read(file.number(), block.data(), block.size());
        if (count == 0) {
            return bytes;
        }
        if (count > 0) {
            bytes.append(block.data(), count);
        } else if (errno != EINTR) {
            break;
        }
    }
    throw InputError("can't read {}: {}", path.string(), std::strerror(errno));
}

Descriptor open_to_append(const fs::path& path) {
    return open_to_write(path, O_APPEND);
}

void sync(const Descriptor& file, const fs::path& path) {
    if (::fsync(file.number()) != 0) {
        fail("write", path);
    }
}

void write_all(const Descriptor& file, std::string_view bytes, const fs::path& path) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(file.number(), bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(count);
        } else if (errno != EINTR) {
            fail("write", path);
        }
    }
}

void write_file(const fs::path& path, std::span<const std::string_view> parts) {
    const fs::path partial = fs::path(path) += ".part";
    const Descriptor file = open_to_write(partial, O_TRUNC);
    try {
        for (const std::string_view part : parts) {
            write_all(file, part, path);
        }
        sync(file, path);
        if (::rename(partial.c_str(), path.c_str()) != 0) {
            fail("write", path);
        }
    } catch (const RunError&) {
        ::unlink(partial.c_str());
        throw;
    }
    // The rename lasts through a power cut only once its folder is synced.
    const Descriptor folder(::open(fs::absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    ::fsync(folder.number());
}

Descriptor wait_for_lock(const fs::path& path) {
    return lock(path, LOCK_EX).value();
}

std::optional<Descriptor> try_lock(const fs::path& path) {
    return lock(path, LOCK_EX | LOCK_NB);
}

std::optional<Descriptor> try_shared_lock(const fs::path& path) {
    return lock(path, LOCK_SH | LOCK_NB);
}

fs::path user_cache_folder() {
    return user_folder("XDG_CACHE_HOME", ".cache");
}

fs::path user_data_folder() {
    return user_folder("XDG_DATA_HOME", ".local/share");
}

fs::path expand_home(std::string_view path) {
    const fs::path home = folder_in("HOME");
    if (!home.empty() && (path == "~" || path.starts_with("~/"))) {
        return fs::path(home) += path.substr(1);
    }
    return path;
}

}  // namespace altgrad
