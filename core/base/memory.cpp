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

double physical_limit() {
    return std::min(static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * page_size(),
                    memory_quota(control_groups()));
}

double address_limit() {
    rlimit space{RLIM_INFINITY, RLIM_INFINITY};
    ::getrlimit(RLIMIT_AS, &space);
    return static_cast<double>(space.rlim_cur);
}

double memory_left() {
    double mapped_pages = 0;
    double resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    return std::min(physical_limit() - (resident_pages * page_size()),
                    address_limit() - (mapped_pages * page_size()));
}

}  // namespace

double memory_limit() {
    return std::min(physical_limit(), address_limit());
}

void require_memory(double bytes, std::string_view what, std::string_view advice) {
    const double room = std::max(memory_left(), 0.0);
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
