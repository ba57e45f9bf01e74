#include "compute/settings.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "base/cgroups.hpp"
#include "base/log.hpp"
#include "compute/kernels.hpp"
#include "compute/parallel.hpp"

namespace altgrad {

std::size_t available_cores() {
    cpu_set_t allowed;
    const int cores =
        ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    // Rounded down: a team that overdraws its quota is stopped as a whole.
    return static_cast<std::size_t>(
        std::clamp<double>(std::floor(cpu_quota(control_groups())), 1, cores));
}

void use_compute(const ComputeSettings& settings) {
    set_thread_count(settings.threads ? *settings.threads : available_cores());
    const bool is_possible = settings.precision == Precision::f32 || has_bf16_products();
    if (!is_possible) {
        note("warning: this CPU has no bf16 products (AMX or AVX-512 bf16): running in f32");
    }
    use_precision(is_possible ? settings.precision : Precision::f32);
}

InF32::InF32() {
    use_precision(Precision::f32);
}

InF32::~InF32() {
    use_precision(before_);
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
