// Whether a run fits in memory, known before any of it is taken.
#pragma once

#include <string>
#include <string_view>

#include "run/job.hpp"

namespace altgrad {

// Bytes at the job's peak, without its data. A double, as a mistyped width overflows integers.
double memory_needed(const Job& job);

// The least of the machine's memory and this process's cgroup and address-space limits.
double memory_limit();

// Throws InputError if `bytes` more than this process holds won't fit: "WHAT needs about...; ADVICE".
void require_memory(double bytes, std::string_view what, std::string_view advice);

std::string format_bytes(double bytes);

}  // namespace altgrad
