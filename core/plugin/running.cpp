// The handlers call only what is async-signal-safe.
#include "plugin/running.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <tuple>

namespace altgrad {
namespace {

struct Fault {
    int signal;
    std::string_view name;
};

constexpr std::array<Fault, 6> faults{{{SIGSEGV, "segmentation fault"},
                                       {SIGBUS, "bus error"},
                                       {SIGFPE, "arithmetic error"},
                                       {SIGILL, "illegal instruction"},
                                       {SIGTRAP, "trap"},
                                       {SIGABRT, "aborted"}}};

std::array<char, PATH_MAX> latest_library{};
std::atomic_flag is_ending;

// On a line of its own, since a progress bar may be showing.
void write_line(std::initializer_list<std::string_view> parts) {
    std::array<char, PATH_MAX + 256> line{'\n'};
    std::size_t size = 1;
    for (const std::string_view part : parts) {
        for (const char letter : part.substr(0, line.size() - size - 1)) {
            line[size++] = static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
        }
    }
    line[size++] = '\n';
    std::ignore = ::write(STDERR_FILENO, line.data(), size);
}

void on_fault(int signal) {
    while (is_ending.test_and_set()) {
        ::pause();  // another thread is writing the line
    }
    const std::string_view name = std::ranges::find(faults, signal, &Fault::signal)->name;
    constexpr std::string_view advice = "; `altgrad plugin check` may find the cause";
    if (const char* library = Running::library()) {
        write_line({"error: crashed (", name, ") while running the plugin ", library, advice});
    } else if (latest_library.front() != '\0') {
        write_line({"error: crashed (", name, ") outside any plugin; the last one to run was ",
                    latest_library.data(), advice});
    } else {
        write_line({"error: crashed (", name, ") before any plugin had trained"});
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);  // delivered on return, so that the status and any core file are its own
}

// Whatever status the plugin chose, the run has failed.
void on_exit() {
    if (const char* library = Running::library()) {
        write_line({"error: the process was ended by the plugin ", library});
        ::_exit(1);
    }
}

class CrashStack {
public:
    CrashStack() {
        stack_t stack{};
        if (::sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
            memory_ = std::make_unique_for_overwrite<Memory>();
            stack = {.ss_sp = memory_->data(), .ss_size = memory_->size()};
            ::sigaltstack(&stack, nullptr);
        }
    }
    CrashStack(const CrashStack&) = delete;
    ~CrashStack() {
        const stack_t none{.ss_flags = SS_DISABLE};
        if (memory_) {
            ::sigaltstack(&none, nullptr);
        }
    }

private:
    using Memory = std::array<char, 64 << 10>;  // the kernel saves up to 11 KB of AMX state here
    std::unique_ptr<Memory> memory_;
};

}  // namespace

void explain_crashes() {
    reserve_crash_stack();
    struct sigaction action{};
    action.sa_handler = on_fault;
    action.sa_flags = SA_ONSTACK;
    ::sigfillset(&action.sa_mask);
    for (const Fault& fault : faults) {
        ::sigaction(fault.signal, &action, nullptr);
    }
    std::atexit(on_exit);
}

void remember_for_crashes(const std::filesystem::path& library) {
    latest_library[library.native().copy(latest_library.data(), latest_library.size() - 1)] = '\0';
}

void reserve_crash_stack() {
    thread_local const CrashStack stack;
}

}  // namespace altgrad
