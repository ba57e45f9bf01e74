// Random numbers as a pure function of a key, so that resuming needs no generator's state and the
// thread count changes nothing.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "compute/view.hpp"

namespace altgrad {

// Stream(seed).keyed(stage).keyed("order").keyed(epoch).shuffle(rows)
class Stream {
public:
    explicit Stream(std::uint64_t seed);

    Stream keyed(std::uint64_t number) const;
    Stream keyed(std::string_view name) const;

    void uniform(View out, float low, float high) const;  // in [low, high)
    void normal(View out, float mean, float deviation) const;

    // 0 with probability `share`, else 1 / (1 - share).
    void dropout_mask(View out, float share) const;

    void shuffle(std::span<std::uint32_t> items) const;

private:
    std::uint64_t bits(std::uint64_t position) const;

    std::uint64_t key_;
};

}  // namespace altgrad
