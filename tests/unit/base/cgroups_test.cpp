#include "base/cgroups.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "base/files.hpp"
#include "support/temporary_folder.hpp"

using namespace altgrad;

TEST_CASE("the tightest limit of a process's groups and their ancestors counts") {
    const test::TemporaryFolder root;
    const auto put = [&](const fs::path& file, std::string_view text) {
        fs::create_directories((root / file).parent_path());
        write_file(root / file, text);
    };
    SECTION("version 2") {
        put("proc/self/cgroup", "0::/jobs/mine\n");
        put("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
        put("sys/fs/cgroup/jobs/memory.max", "5000\n");
        put("sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
        put("sys/fs/cgroup/jobs/mine/memory.max", "max\n");
    }
    SECTION("version 1, in a container that sees its own group as the root") {
        put("proc/self/cgroup", "12:memory:/docker/1\n4:cpu,cpuacct:/docker/1\n");
        put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "250000\n");
        put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
        put("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
    }
    CHECK(cpu_quota(control_groups(root / "")) == 2.5);
    CHECK(memory_quota(control_groups(root / "")) == 5000);
    CHECK(std::isinf(cpu_quota(control_groups(root / "elsewhere"))));
}
