#include "base/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/cgroups.hpp"
#include "base/error.hpp"

namespace altgrad {
namespace {

double page_size() {
    return static_cast<double>(::sysconf(_SC_PAGESIZE));
}

double resident_bytes() {
    double all_pages = 0;
    double resident_pages = 0;
    std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
    return resident_pages * page_size();
}

}  // namespace

double memory_limit() {
    double limit = static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * page_size();
    if (rlimit space{}; ::getrlimit(RLIMIT_AS, &space) == 0) {
        limit = std::min(limit, static_cast<double>(space.rlim_cur));
    }
    return std::min(limit, memory_quota(control_groups()));
}

void require_memory(double bytes, std::string_view what, std::string_view advice) {
    const double room = std::max(memory_limit() - resident_bytes(), 0.0);
    if (bytes > room) {
        throw InputError("{} needs about {} of memory, and {} is left; {}", what,
                         format_bytes(bytes), format_bytes(room), advice);
    }
}

std::string format_bytes(double bytes) {
    if (bytes >= 1e12) {
        return fmt::format("{:.3g} TB", bytes / 1e12);
    }
    return bytes >= 1e9 ? fmt::format("{:.1f} GB", bytes / 1e9)
                        : fmt::format("{:.0f} MB", std::max(bytes / 1e6, 1.0));
}

}  // namespace altgrad
