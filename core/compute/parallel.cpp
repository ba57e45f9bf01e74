#include "compute/parallel.hpp"

#include <omp.h>

#include <atomic>
#include <cfenv>
#include <cstdint>
#include <ctime>

#include "compute/settings.hpp"
#include "compute/team_trial.hpp"

// LLVM's and Intel's OpenMP runtimes have it; GNU's spins only briefly anyway.
extern "C" [[gnu::weak]] void kmp_set_defaults(const char* settings);  // NOLINT(*-declaration)

namespace altgrad {
namespace {

std::size_t threads_in_use = 0;

// Saturated tanh and Adam's moments fill with denormals, which would slow a run severalfold.
void flush_denormals() {
    std::fenv_t environment;
    std::fegetenv(&environment);
#ifdef __x86_64__
    environment.__mxcsr |= 0x8040;  // flush to zero, denormals are zero
#elif defined(__aarch64__)
    environment.__fpcr |= 1U << 24;
#endif
    std::fesetenv(&environment);
}

std::int64_t thread_nanoseconds() {
    timespec used{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (used.tv_sec * 1'000'000'000) + used.tv_nsec;
}

}  // namespace

std::size_t thread_count() {
    if (threads_in_use == 0) {
        set_thread_count(available_cores());
    }
    return threads_in_use;
}

void set_thread_count(std::size_t threads) {
    if (threads_in_use == 0 && kmp_set_defaults != nullptr) {
        // Long enough to bridge the gaps within a step. The default of 200 ms would starve
        // another process on the same cores.
        kmp_set_defaults("KMP_BLOCKTIME=100us");
    }
    threads_in_use = threads;
    omp_set_dynamic(0);
    omp_set_num_threads(static_cast<int>(threads));
    flush_denormals();  // outside too: LLVM's runtime undoes what this thread sets in a region
#pragma omp parallel
    flush_denormals();
}

ThreadLimit::ThreadLimit(std::size_t most) : before_(thread_count()) {
    threads_in_use = std::clamp<std::size_t>(most, 1, before_);
}

ThreadLimit::~ThreadLimit() {
    threads_in_use = before_;
}

void run_parts(std::size_t parts, void (*task)(const void*, std::size_t), const void* context) {
    // The parts are the same whoever runs them, so timing decides nothing about the result.
    thread_local TeamTrial trial;
    const auto start = TeamTrial::Clock::now();
    const TeamTrial::Mode mode = trial.mode(start);
    if (mode == TeamTrial::Mode::alone) {
        for (std::size_t part = 0; part < parts; ++part) {
            task(context, part);
        }
        return;
    }
    const bool is_timed = mode == TeamTrial::Mode::timed;
    std::atomic<std::int64_t> work = 0;
    // Always the whole team: changing its size costs more than leaving some of it idle.
#pragma omp parallel for schedule(static, 1) firstprivate(is_timed)
    for (std::size_t part = 0; part < parts; ++part) {
        const std::int64_t before = is_timed ? thread_nanoseconds() : 0;
        task(context, part);
        if (is_timed) {
            work += thread_nanoseconds() - before;
        }
    }
    if (is_timed) {
        trial.record(start, TeamTrial::Clock::now(), std::chrono::nanoseconds(work));
    }
}

}  // namespace altgrad
