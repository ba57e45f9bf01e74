// Catches a trainer that writes where it must not, or leaves its result unwritten.
#pragma once

#include "plugin/trainer.hpp"

namespace altgrad::conformance {

// A trainer that passes each call on to `trainer`, with markers around every matrix, and fails if
// they are disturbed. A process can have one, with one instance at a time.
Trainer fenced(const Trainer& trainer);

}  // namespace altgrad::conformance
