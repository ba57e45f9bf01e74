// The weights that a network starts from.
#pragma once

#include <cstdint>
#include <filesystem>

#include "base/names.hpp"
#include "model/network.hpp"

namespace altgrad {

enum class InitKind { orthogonal, xavier, he, fan_in, uniform, normal, from };
constexpr auto names_of(InitKind /*unused*/) {
    return Names<7>{"orthogonal", "xavier", "he", "fan_in", "uniform", "normal", "from"};
}

struct InitSettings {
    InitKind kind = InitKind::orthogonal;
    double low = 0;  // uniform
    double high = 1;
    double deviation = 1;        // normal
    std::filesystem::path file;  // from
};

// Draws the weights, for any kind but `from`. Biases start at zero.
Network random_network(const Architecture& architecture, const InitSettings& init,
                       std::uint64_t seed);

}  // namespace altgrad
