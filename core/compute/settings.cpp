#include "compute/settings.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "base/log.hpp"
#include "compute/kernels.hpp"
#include "compute/parallel.hpp"

namespace altgrad {
namespace {

namespace fs = std::filesystem;

// The cores' worth of time that one control group may use, under version 2 or 1.
double quota_in(const fs::path& group) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

}  // namespace

double cpu_quota(const fs::path& root) {
    double quota = HUGE_VAL;
    std::ifstream groups(root / "proc/self/cgroup");
    std::string controllers;
    std::string path;
    // Each line is NUMBER:CONTROLLERS:PATH, and any group on the way to PATH may set a limit.
    while (std::getline(groups.ignore(16, ':'), controllers, ':') && std::getline(groups, path)) {
        fs::path group = root / "sys/fs/cgroup" / controllers;
        quota = std::min(quota, quota_in(group));
        for (const fs::path& part : fs::path(path).relative_path()) {
            quota = std::min(quota, quota_in(group /= part));
        }
    }
    return quota;
}

std::size_t available_cores() {
    cpu_set_t allowed;
    const int cores =
        ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    // Rounded down: a team that overdraws its quota is stopped as a whole.
    return static_cast<std::size_t>(std::clamp<double>(std::floor(cpu_quota()), 1, cores));
}

void use_compute(const ComputeSettings& settings) {
    set_thread_count(settings.threads ? *settings.threads : available_cores());
    const bool is_possible = settings.precision == Precision::f32 || has_bf16_products();
    if (!is_possible) {
        note("this CPU has no bf16 products (AMX or AVX-512 bf16): running in f32");
    }
    use_precision(is_possible ? settings.precision : Precision::f32);
}

std::string cpu_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) {
            return line.substr(std::min(line.find(':') + 2, line.size()));
        }
    }
    return "unknown";
}

}  // namespace altgrad
