// Which plugin's code the process is in, for the last line that a crash leaves.
#pragma once

#include <atomic>
#include <filesystem>

namespace altgrad {

// Marks a call into a library, for as long as it lives.
class Running {
public:
    explicit Running(const std::filesystem::path& library)
        : before_(current.load(std::memory_order_relaxed)) {
        current.store(library.c_str(), std::memory_order_relaxed);
    }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running() { current.store(before_, std::memory_order_relaxed); }

    // The library's path, or null. Safe to call from a signal handler.
    static const char* library() { return current.load(std::memory_order_relaxed); }

private:
    static inline std::atomic<const char*> current = nullptr;
    const char* before_;
};

// From now on a crash, or a plugin's call of exit(), ends with a line that names the library.
void explain_crashes();

// Names `library` after a crash between calls too: a stray write may do its harm much later.
void remember_for_crashes(const std::filesystem::path& library);

// Gives the calling thread room to write that line when its own stack has overflowed.
void reserve_crash_stack();

}  // namespace altgrad
