// Whether a run fits in memory, known before any of it is taken.
#pragma once

#include "base/memory.hpp"
#include "run/job.hpp"

namespace altgrad {

// Bytes at the job's peak, without its data. A double, as a mistyped width overflows integers.
double memory_needed(const Job& job);

}  // namespace altgrad
