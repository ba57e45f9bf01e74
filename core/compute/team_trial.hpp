// Whether a team of threads is beating one alone. On cores that other work wants too it may not be:
// its threads meet several times in each layer, and each meeting waits for whoever lost a core.
#pragma once

#include <chrono>

namespace altgrad {

// The team is timed for a short while, and the verdict holds for a longer one.
class TeamTrial {
public:
    using Clock = std::chrono::steady_clock;
    enum class Mode { timed, team, alone };

    Mode mode(Clock::time_point now) const { return now < next_trial_ ? verdict_ : Mode::timed; }

    // `work` is the CPU time of all the parts.
    void record(Clock::time_point start, Clock::time_point end, Clock::duration work) {
        waited_ += end - start;
        worked_ += work;
        if (waited_ < trial_length) {
            return;
        }
        const bool has_won = 20 * waited_ < 17 * worked_;
        // One loss may be an accident, such as the threads' start, so the trial goes on.
        if (has_won || has_lost_) {
            verdict_ = has_won ? Mode::team : Mode::alone;
            next_trial_ = end + (15 * trial_length);
        }
        has_lost_ = !has_won;
        waited_ = worked_ = {};
    }

private:
    static constexpr std::chrono::milliseconds trial_length{15};  // a few of the scheduler's slices

    Clock::duration waited_{};
    Clock::duration worked_{};
    Clock::time_point next_trial_;
    Mode verdict_ = Mode::team;
    bool has_lost_ = false;
};

}  // namespace altgrad
