// How far a study has come, told from its folder alone: that is all that shards share.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/names.hpp"
#include "run/result.hpp"
#include "run/study/records.hpp"

namespace altgrad {

// An outdated run is of other settings, data or libraries than the study now has. A damaged
// one has a record that can't be read, and is left to the user: it may be worth recovering.
enum class Status { missing, outdated, damaged, failed, diverged, finished };
constexpr auto names_of(Status /*unused*/) {
    return Names<6>{"missing", "outdated", "damaged", "failed", "diverged", "finished"};
}

struct RunStatus {
    bool has_failed() const { return status == Status::failed || status == Status::diverged; }
    bool is_pending() const { return !has_failed() && status != Status::finished; }

    fs::path folder;
    std::uint64_t seed = 0;
    Status status = Status::missing;
    std::string data;                 // its checksum, once the run has started
    std::optional<RunResult> result;  // if finished
    std::string failure;              // the reason, if it has failed or is damaged
};

struct VariantStatus {
    std::vector<RunStatus> trials;      // one for each candidate, if it is tuned
    std::optional<std::size_t> chosen;  // the candidate; nothing until every trial has ended
    std::vector<RunStatus> runs;        // one for each seed
};

RunStatus inspect_run(const fs::path& folder, std::uint64_t seed, const Fingerprint& expected);
VariantStatus inspect_variant(const fs::path& study, const Variant& variant,
                              std::span<const std::uint64_t> seeds);

// Calls `read`. One run's damaged file is worth a warning, and must not hold up the rest.
void unless_damaged(const std::function<void()>& read);

}  // namespace altgrad
