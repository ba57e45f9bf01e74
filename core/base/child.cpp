#include "base/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <memory>

#include "base/error.hpp"
#include "base/files.hpp"

namespace altgrad {
namespace {

using std::chrono::milliseconds;
using Text = std::array<char, 4096>;

// Memory that both processes see.
struct Shared {
    bool has_returned;
    Text said;
    Text thrown;
};

void put(Text& text, std::string_view words) {
    text[words.copy(text.data(), text.size() - 1)] = '\0';
}

void require(bool has_worked) {
    if (!has_worked) {
        throw RunError("can't start a child process: {}", std::strerror(errno));
    }
}

std::shared_ptr<Shared> share_memory() {
    void* memory =
        ::mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED);
    return {static_cast<Shared*>(memory), [](Shared* shared) { ::munmap(shared, sizeof(Shared)); }};
}

// The child leaves the parent's input alone, and dies quietly: no handler, no core file.
void detach(const Descriptor& output) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit none{};
    ::setrlimit(RLIMIT_CORE, &none);
    for (int signal = 1; signal < SIGRTMIN; ++signal) {
        std::signal(signal, SIG_DFL);
    }
    ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
    ::dup2(output.number(), STDOUT_FILENO);
    ::dup2(output.number(), STDERR_FILENO);
}

[[noreturn]] void be_child(Shared& shared, const std::function<void(const Say&)>& task) {
    try {
        task([&](std::string_view words) { put(shared.said, words); });
        shared.has_returned = true;
    } catch (const std::exception& error) {
        put(shared.thrown, fmt::format("threw an exception ({})", error.what()));
    } catch (...) {
        put(shared.thrown, "threw an exception");
    }
    ::_exit(0);
}

// Reads until the child's end closes the pipe. False if the time runs out first.
bool collect(const Descriptor& pipe, milliseconds limit, std::string& printed) {
    constexpr milliseconds tick{50};
    using Clock = std::chrono::steady_clock;
    for (Clock::duration spent{}; spent < limit;) {
        const Clock::time_point start = Clock::now();
        pollfd wanted{pipe.number(), POLLIN, 0};
        if (::poll(&wanted, 1, tick.count()) > 0) {
            Text block;
            const ssize_t count = ::read(pipe.number(), block.data(), block.size());
            if (count <= 0) {
                return true;
            }
            printed.append(block.data(), count);
            printed.erase(0, printed.size() - std::min(printed.size(), block.size()));
        }
        spent += std::min<Clock::duration>(Clock::now() - start, tick);  // more is a suspension
    }
    return false;
}

}  // namespace

ChildOutcome run_in_child(milliseconds limit, const std::function<void(const Say&)>& task) {
    const std::shared_ptr<Shared> shared = share_memory();
    std::array<int, 2> ends{};
    require(::pipe2(ends.data(), O_CLOEXEC) == 0);
    const Descriptor pipe(ends[0]);
    pid_t child = 0;
    {
        const Descriptor output(ends[1]);
        std::fflush(nullptr);  // or the child could print it again
        child = ::fork();
        require(child >= 0);
        if (child == 0) {
            detach(output);
            be_child(*shared, task);
        }
    }

    ChildOutcome outcome;
    const bool is_in_time = collect(pipe, limit, outcome.printed);
    ::kill(child, SIGKILL);  // one that is already ending keeps its status
    int status = 0;
    ::waitpid(child, &status, 0);

    outcome.said = shared->said.data();
    if (shared->has_returned) {
        return outcome;
    }
    if (shared->thrown.front() != '\0') {
        outcome.mishap = shared->thrown.data();
    } else if (!is_in_time) {
        outcome.mishap =
            fmt::format("did not finish in {:g} s", std::chrono::duration<double>(limit).count());
    } else if (WIFSIGNALED(status)) {
        outcome.mishap = fmt::format("crashed ({})", ::strsignal(WTERMSIG(status)));
    } else {
        outcome.mishap = "ended the process";
    }
    return outcome;
}

}  // namespace altgrad
