// A container's or a batch job's memory limit, read from a mock of the kernel's files.
#include "base/memory.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "base/files.hpp"
#include "support/temporary_folder.hpp"

using namespace altgrad;

TEST_CASE("the tightest limit on a group or its ancestors counts, in either version") {
    const test::TemporaryFolder folder;
    const auto limit = [&](std::string_view membership) {
        write_file(folder / "membership", membership);
        return cgroup_memory_limit(folder / "membership", folder / "mount");
    };
    fs::create_directories(folder / "mount/job/step");
    write_file(folder / "mount/job/memory.max", "3000\n");
    write_file(folder / "mount/job/step/memory.max", "max\n");
    fs::create_directories(folder / "mount/memory");
    write_file(folder / "mount/memory/memory.limit_in_bytes", "2000\n");

    CHECK(limit("0::/job/step\n") == 3000);
    CHECK(limit("5:cpu:/job\n4:memory:/hidden/by/the/container\n0::/\n") == 2000);
    CHECK(std::isinf(limit("0::/other\n")));
}
