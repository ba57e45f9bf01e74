// The control groups that may limit this process, as a container's do.
#pragma once

#include <filesystem>
#include <vector>

namespace altgrad {

// The folders of its groups and their ancestors, under version 1 or 2. `root` holds proc/ and sys/.
std::vector<std::filesystem::path> control_groups(const std::filesystem::path& root = "/");

// The tightest of their limits, in bytes and in cores; infinite without one.
double memory_quota(const std::vector<std::filesystem::path>& groups);
double cpu_quota(const std::vector<std::filesystem::path>& groups);

}  // namespace altgrad
