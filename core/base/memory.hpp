// Refuses what can't fit in memory before any of it is taken.
#pragma once

#include <string>
#include <string_view>

namespace altgrad {

// The least of the machine's memory and this process's cgroup and address-space limits.
double memory_limit();

// Throws InputError if `bytes` more than this process holds won't fit: "WHAT needs about...;
// ADVICE".
void require_memory(double bytes, std::string_view what, std::string_view advice);

std::string format_bytes(double bytes);

}  // namespace altgrad
