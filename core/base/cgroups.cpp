#include "base/cgroups.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace altgrad {

namespace fs = std::filesystem;

std::vector<fs::path> control_groups(const fs::path& root) {
    std::vector<fs::path> groups;
    std::ifstream lines(root / "proc/self/cgroup");
    std::string controllers;
    std::string path;
    // Each line is NUMBER:CONTROLLERS:PATH. Version 2's has no controllers.
    while (std::getline(lines.ignore(16, ':'), controllers, ':') && std::getline(lines, path)) {
        groups.push_back(root / "sys/fs/cgroup" / controllers);
        for (const fs::path& part : fs::path(path).relative_path()) {
            groups.push_back(groups.back() / part);
        }
    }
    return groups;
}

double memory_quota(const std::vector<fs::path>& groups) {
    double least = HUGE_VAL;
    for (const fs::path& group : groups) {
        for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
            if (double bytes = 0; std::ifstream(group / name) >> bytes) {
                least = std::min(least, bytes);
            }
        }
    }
    return least;
}

double cpu_quota(const std::vector<fs::path>& groups) {
    double least = HUGE_VAL;
    for (const fs::path& group : groups) {
        double time = 0;
        double period = 0;
        if (!(std::ifstream(group / "cpu.max") >> time >> period)) {
            std::ifstream(group / "cpu.cfs_quota_us") >> time;
            std::ifstream(group / "cpu.cfs_period_us") >> period;
        }
        if (time > 0 && period > 0) {
            least = std::min(least, time / period);
        }
    }
    return least;
}

}  // namespace altgrad
