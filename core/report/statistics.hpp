// What a figure comes to over seeds.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace altgrad {

struct Estimate {
    std::size_t n = 0;
    double mean = 0;

    // With two or more values.
    std::optional<double> deviation;  // the sample's, over n - 1
    std::optional<double> margin;     // mean +- margin is the mean's 95% interval, by Student's t
};

// Nothing for no values.
std::optional<Estimate> estimate(std::span<const double> values);

}  // namespace altgrad
