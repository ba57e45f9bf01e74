#include <sched.h>

#include <catch2/catch_test_macros.hpp>
#include <cfloat>
#include <vector>

#include "compute/parallel.hpp"
#include "compute/settings.hpp"
#include "compute/team_trial.hpp"

using namespace altgrad;

TEST_CASE("the default thread count follows the affinity mask") {
    cpu_set_t before;
    cpu_set_t one{};
    REQUIRE(::sched_getaffinity(0, sizeof before, &before) == 0);
    CPU_SET(::sched_getcpu(), &one);
    REQUIRE(::sched_setaffinity(0, sizeof one, &one) == 0);
    CHECK(available_cores() == 1);
    ::sched_setaffinity(0, sizeof before, &before);
}

TEST_CASE("a parallel loop visits each item once, and flushes denormals on every thread") {
    use_compute({.threads = 5});
    std::vector<float> halves(23, FLT_MIN);
    std::vector<int> visits(halves.size());
    parallel_for(halves.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            const volatile float half = halves[index] / 2;  // a denormal
            halves[index] = half * 1e30F;
            ++visits[index];
        }
    });
    CHECK(visits == std::vector<int>(23, 1));
    CHECK(halves == std::vector<float>(23, 0));
}

TEST_CASE("a team that loses to one thread twice is rested, and then tried again") {
    using namespace std::chrono_literals;
    using enum TeamTrial::Mode;
    TeamTrial trial;
    TeamTrial::Clock::time_point now;
    const auto after_20_ms_with = [&](auto work) {
        REQUIRE(trial.mode(now) == timed);
        trial.record(now, now + 20ms, work);
        return trial.mode(now += 20ms);
    };
    CHECK(after_20_ms_with(15ms) == timed);
    CHECK(after_20_ms_with(15ms) == alone);
    now += 1s;
    CHECK(after_20_ms_with(15ms) == alone);
    now += 1s;
    CHECK(after_20_ms_with(36ms) == team);
    now += 1s;
    CHECK(after_20_ms_with(15ms) == timed);
}
