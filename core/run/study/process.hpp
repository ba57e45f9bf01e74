// Child processes, and the files in memory through which they are spoken to.
#pragma once

#include <sys/types.h>

#include <optional>
#include <span>
#include <string>

#include "base/files.hpp"

namespace altgrad {

// It has no name, so it ends with the last process that holds it. These throw RunError.
Descriptor memory_file();
std::string contents_of(int descriptor);

// Killed if it is still running when this ends.
class Process {
public:
    // Starts this program again. It gets the memory files `descriptors` as its 0, 1, 2 and so on.
    Process(std::span<const std::string> command, std::span<const int> descriptors);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    // As waitpid gives it, once the child has ended. Doesn't wait.
    std::optional<int> status();

    void ask_to_stop();

private:
    pid_t id_ = 0;
    std::optional<int> status_;
};

}  // namespace altgrad
