#include "run/study/process.hpp"

#include <fcntl.h>
#include <linux/memfd.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <vector>

#include "base/error.hpp"

namespace altgrad {

Descriptor memory_file() {
    // Above any number that a child knows it by, so that handing over one can't replace another.
    constexpr int lowest = 16;
    // The oldest glibc that altgrad runs on has no wrapper for this call.
    const Descriptor made(static_cast<int>(::syscall(SYS_memfd_create, "altgrad", MFD_CLOEXEC)));
    Descriptor file(made.number() < 0 ? -1 : ::fcntl(made.number(), F_DUPFD_CLOEXEC, lowest));
    if (file.number() < 0) {
        throw RunError("can't make a file in memory: {}", std::strerror(errno));
    }
    return file;
}

std::string contents_of(int descriptor) {
    return read_file(fmt::format("/proc/self/fd/{}", descriptor));
}

Process::Process(std::span<const std::string> command, std::span<const int> descriptors) {
    std::vector<char*> words;
    for (const std::string& word : command) {
        words.push_back(const_cast<char*>(word.c_str()));  // posix_spawn only reads them
    }
    words.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    for (int number = 0; const int descriptor : descriptors) {
        ::posix_spawn_file_actions_adddup2(&actions, descriptor, number++);
    }
    // This very program, even if its file has been rebuilt since it started.
    const int error =
        ::posix_spawn(&id_, "/proc/self/exe", &actions, nullptr, words.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw RunError("can't start a worker: {}", std::strerror(error));
    }
}

Process::~Process() {
    if (!status()) {
        ::kill(id_, SIGKILL);
        ::waitpid(id_, nullptr, 0);
    }
}

std::optional<int> Process::status() {
    if (int ended = 0; !status_ && ::waitpid(id_, &ended, WNOHANG) != 0) {
        status_ = ended;
    }
    return status_;
}

void Process::ask_to_stop() {
    if (!status()) {
        ::kill(id_, SIGTERM);
    }
}

}  // namespace altgrad
