// How far a rule's updates are from gradient descent's.
#pragma once

#include <vector>

#include "run/conformance/checks.hpp"

namespace altgrad::conformance {

inline constexpr std::size_t epochs_before_second_look = 100;

// For each layer, the degrees between the change that one step of plain SGD makes to its weights
// and the loss's steepest descent, by finite differences. NaN where either is zero.
// All layers before training, then all after it.
std::vector<double> gradient_angles(const Subject& subject);

}  // namespace altgrad::conformance
