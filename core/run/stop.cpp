#include "run/stop.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <tuple>

namespace altgrad {
namespace {

std::atomic<bool> requested = false;
std::atomic<const char*> guard_words = nullptr;
std::atomic<int> delays = 0;

[[noreturn]] void end_with(const char* words) {
    std::ignore = ::write(STDERR_FILENO, words, std::strlen(words));
    ::_exit(stopped_status);
}

void on_stop(int /*signal*/) {
    if (guard_words == nullptr) {
        end_with("\n");
    }
    if (!requested.exchange(true)) {
        const itimerval deadline{.it_interval = {0, 250'000}, .it_value = {1, 500'000}};
        ::setitimer(ITIMER_REAL, &deadline, nullptr);
    }
}

void on_deadline(int /*signal*/) {
    if (const char* words = guard_words; words != nullptr && delays == 0) {
        end_with(words);
    }
}

void handle(int signal, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    ::sigaction(signal, &action, nullptr);
}

}  // namespace

void handle_stop_signals() {
    handle(SIGALRM, on_deadline);
    handle(SIGINT, on_stop);
    handle(SIGTERM, on_stop);
}

StopGuard::StopGuard(std::string last_words) : last_words_(std::move(last_words)) {
    guard_words = last_words_.c_str();
}

StopGuard::~StopGuard() {
    guard_words = nullptr;
}

StopDelay::StopDelay() {
    ++delays;
}

StopDelay::~StopDelay() {
    --delays;
}

bool stop_requested() {
    return requested;
}

}  // namespace altgrad
