#include "run/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <numeric>

#include "base/error.hpp"

namespace altgrad {
namespace {

double page_bytes() {
    return static_cast<double>(::sysconf(_SC_PAGESIZE));
}

double resident_bytes() {
    double mapped = 0;
    double resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return resident * page_bytes();
}

// Each line of /proc/self/cgroup is ID:CONTROLLERS:PATH, and any ancestor may hold the limit.
double within_cgroup_limits(double limit) {
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool unified = line.starts_with("0::");
        if (!unified && line.find(":memory:") == std::string::npos) {
            continue;
        }
        std::filesystem::path group = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
        for (const auto& part : std::filesystem::path(line.substr(line.find(":/") + 1))) {
            group /= part.relative_path();
            double bytes = 0;
            if (std::ifstream(group / (unified ? "memory.max" : "memory.limit_in_bytes")) >> bytes) {
                limit = std::min(limit, bytes);
            }
        }
    }
    return limit;
}

double moment_count(const OptimizerSettings& optimizer) {
    const double momentum = optimizer.momentum > 0 ? 1 : 0;
    switch (optimizer.kind) {
        case OptimizerKind::sgd:
            return momentum;
        case OptimizerKind::rmsprop:
            return 1 + momentum;
        default:
            return 2;
    }
}

// In floats, beyond the weights. What a plugin allocates for itself is not known here.
double stage_floats(const Job& job, const Stage& stage, double weights) {
    const std::vector<std::size_t>& widths = job.architecture.widths;
    if (stage.trainer->level == Level::solver) {
        // The least that a least-squares solver holds: the last layer's Gram matrix, in f64.
        const auto side = static_cast<double>(widths[widths.size() - 2]);
        return 2 * side * side;
    }
    const auto batch = static_cast<double>(std::min(stage.batch, job.data.train.size()));
    const double activations_and_errors = 2 * batch * std::accumulate(widths.begin(), widths.end(), 0.0);
    const double copies = moment_count(stage.optimizer) + (stage.patience ? 1 : 0);
    return (2 * copies * weights) + activations_and_errors;
}

}  // namespace

double memory_needed(const Job& job) {
    const std::vector<std::size_t>& widths = job.architecture.widths;
    double weights = 0;
    for (std::size_t k = 1; k < widths.size(); ++k) {
        weights += (static_cast<double>(widths[k - 1]) + 1) * static_cast<double>(widths[k]);
    }
    double most = 0;
    for (const Stage* stage : enabled_stages(job.pipeline)) {
        most = std::max(most, stage_floats(job, *stage, weights));
    }
    // A matrix is held packed and dense, and the weights once more as they are saved.
    return sizeof(float) * ((3 * weights) + most);
}

double memory_limit() {
    rlimit address_space{};
    ::getrlimit(RLIMIT_AS, &address_space);
    return within_cgroup_limits(
        std::min(static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * page_bytes(),
                 static_cast<double>(address_space.rlim_cur)));
}

void require_memory(double bytes, std::string_view what, std::string_view advice) {
    const double total = bytes + resident_bytes();
    if (const double limit = memory_limit(); total > limit) {
        throw InputError("{} needs about {} of memory, and this process may use {}; {}", what,
                         format_bytes(total), format_bytes(limit), advice);
    }
}

std::string format_bytes(double bytes) {
    constexpr std::array units = {"kB", "MB", "GB", "TB"};
    std::size_t unit = 0;
    for (bytes /= 1000; bytes >= 1000 && unit + 1 < units.size(); bytes /= 1000) {
        ++unit;
    }
    return fmt::format("{:.1f} {}", bytes, units[unit]);
}

}  // namespace altgrad
