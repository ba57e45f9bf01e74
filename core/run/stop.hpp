// Ctrl-C and SIGTERM.
#pragma once

#include <string>

namespace altgrad {

inline constexpr int stopped_status = 130;

// From now on either signal ends the process at once with stopped_status, unless a StopGuard lives.
void handle_stop_signals();

// While one lives, a signal only makes stop_requested() true, and the work has a second and a half
// to notice. Then the process writes `last_words` to standard error and ends, so that a long call
// into LAPACK doesn't hold the user up. One at a time.
class StopGuard {
public:
    explicit StopGuard(std::string last_words);
    StopGuard(const StopGuard&) = delete;
    StopGuard& operator=(const StopGuard&) = delete;
    ~StopGuard();

private:
    std::string last_words_;
};

// While one lives that deadline waits: work is being saved.
class StopDelay {
public:
    StopDelay();
    StopDelay(const StopDelay&) = delete;
    StopDelay& operator=(const StopDelay&) = delete;
    ~StopDelay();
};

bool stop_requested();

}  // namespace altgrad
