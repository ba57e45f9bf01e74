// Reading, writing and locking files, with errors that name the file and the cause.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace altgrad {

namespace fs = std::filesystem;

// Owns an open file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int number() const { return number_; }

private:
    int number_;
};

// Throws InputError.
std::string read_file(const fs::path& path);

// Writes the parts to PATH.part, syncs that and renames it, so that `path` is whole or as it was,
// whatever happens. The caller makes sure that no other process writes it. Throws RunError.
void write_file(const fs::path& path, std::span<const std::string_view> parts);
inline void write_file(const fs::path& path, std::string_view text) {
    write_file(path, std::span(&text, 1));
}

// Creates the file if need be. Throws RunError.
Descriptor open_to_append(const fs::path& path);

// Writes all of `bytes`, or waits until all that was written is on disk. `path` is for the
// RunError.
void write_all(const Descriptor& file, std::string_view bytes, const fs::path& path);
void sync(const Descriptor& file, const fs::path& path);

// An exclusive lock on `path`, which is created. It ends with the descriptor or the process.
Descriptor wait_for_lock(const fs::path& path);
std::optional<Descriptor> try_lock(const fs::path& path);
std::optional<Descriptor> try_shared_lock(const fs::path& path);  // excludes only the above

// altgrad's folders under XDG_CACHE_HOME and XDG_DATA_HOME; empty for a user with no home.
fs::path user_cache_folder();
fs::path user_data_folder();

// Replaces a leading ~ with the user's home.
fs::path expand_home(std::string_view path);

}  // namespace altgrad
