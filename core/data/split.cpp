#include "data/split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "compute/random.hpp"

namespace altgrad {
namespace {

constexpr double test_share = 0.2;

// `rows` in groups, each in the order given.
std::vector<Rows> strata_of(const Records& records, const Rows& rows) {
    std::vector<float> deciles;
    if (records.labels.empty() && rows.size() >= 50) {  // fewer would leave too few in each
        std::vector<float> targets;
        for (const std::uint32_t row : rows) {
            targets.push_back(records.targets(0, row));
        }
        std::ranges::sort(targets);
        for (std::size_t decile = 1; decile < 10; ++decile) {
            deciles.push_back(targets[targets.size() * decile / 10]);
        }
    }
    std::vector<Rows> strata;
    for (const std::uint32_t row : rows) {
        const std::size_t stratum =
            records.labels.empty()
                ? std::ranges::upper_bound(deciles, records.targets(0, row)) - deciles.begin()
                : records.labels[row];
        strata.resize(std::max(strata.size(), stratum + 1));
        strata[stratum].push_back(row);
    }
    // So that the way in which classes are numbered changes nothing.
    std::erase(strata, Rows());
    std::ranges::sort(strata);
    return strata;
}

// Takes a share of `rows` away from them.
Rows hold_out(Rows& rows, const Records& records, double share, std::uint64_t seed,
              std::string_view purpose) {
    Rows shuffled = rows;
    Stream(seed).keyed(purpose).shuffle(shuffled);
    std::vector<bool> is_held(rows.back() + 1);
    std::size_t seen = 0;
    std::size_t held = 0;
    for (const Rows& stratum : strata_of(records, shuffled)) {
        // Rounding the running total keeps both the whole and each stratum within a row.
        seen += stratum.size();
        const auto due = static_cast<std::size_t>(std::lround(share * static_cast<double>(seen)));
        for (std::size_t index = 1; index < stratum.size() && held < due; ++index, ++held) {
            is_held[stratum[index]] = true;
        }
    }
    if (held == 0) {
        throw InputError("{} rows are too few to hold out {:g}% of them as a {} set", rows.size(),
                         100 * share, purpose);
    }
    const auto taken =
        std::ranges::stable_partition(rows, [&](std::uint32_t row) { return !is_held[row]; });
    Rows result(taken.begin(), taken.end());
    rows.erase(taken.begin(), taken.end());
    return result;
}

}  // namespace

Rows all_rows(std::size_t count) {
    if (count > INT32_MAX) {
        throw InputError("{} rows are over the limit of {}", count, INT32_MAX);
    }
    Rows rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

Split split_rows(const Records& records, const DataSettings& settings, bool holds_out_test) {
    Split split{.train = all_rows(std::max(records.labels.size(), records.targets.cols))};
    if (holds_out_test) {
        split.test = hold_out(split.train, records, test_share, settings.split_seed, "test");
    }
    if (settings.validation > 0) {
        split.validation =
            hold_out(split.train, records, settings.validation, settings.split_seed, "validation");
    }
    return split;
}

}  // namespace altgrad
