#include <doctest/doctest.h>
#include <unistd.h>

#include <fstream>

#include "cli/commands/options.hpp"
#include "cli/commands/status.hpp"
#include "cli/io/machine.hpp"
#include "models/errors.hpp"

using namespace locksim;
using namespace locksim::analysis;
using namespace locksim::cli;
namespace fs = std::filesystem;

namespace {

struct FakeRoot {
  fs::path path = fs::temp_directory_path() / ("locksim-root-" + std::to_string(getpid()));
  ~FakeRoot() { fs::remove_all(path); }

  void write(const std::string& file, const std::string& text) const {
    fs::create_directories((path / file).parent_path());
    std::ofstream(path / file) << text;
  }
};

}  // namespace

TEST_CASE_FIXTURE(FakeRoot, "the tightest control group above the process sets its limits") {
  write("proc/self/cgroup", "0::/pod/job\n");
  write("sys/fs/cgroup/pod/memory.max", "50000000\n");
  write("sys/fs/cgroup/pod/job/memory.max", "max\n");
  write("sys/fs/cgroup/pod/job/cpu.max", "50000 100000\n");
  CHECK(usable_memory(path) == 50'000'000);
  CHECK(usable_cores(path) == 1);
}

TEST_CASE_FIXTURE(FakeRoot, "a container sees its own version 1 group at the root") {
  write("proc/self/cgroup", "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "70000000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  CHECK(usable_memory(path) == 70'000'000);
  CHECK(usable_cores(path) == 1);
}

TEST_CASE("sizes need a unit") {
  CHECK(parse_size("2GiB") == std::size_t{2} << 30);
  CHECK(parse_size("1.5 g") == std::size_t{3} << 29);
  CHECK(parse_size("500MB") == 500'000'000);
  for (const char* bad : {"", "512", "GiB", "-1GiB", "0MB", "1e30GB", "inf GB"}) {
    CHECK_THROWS_AS(parse_size(bad), InputError);
  }
}

TEST_CASE("searches that run at once share the memory, and spare threads go to a search") {
  const auto limits_with = [](int searches) {
    ScenarioRun run;
    sim::Limits seen;
    std::vector<Job> jobs(searches, {&run, "", [](Checker&) {}});
    jobs[0].work = [&seen](Checker& checker) { seen = checker.limits(); };
    run_jobs(jobs, {.threads = 4, .time_limit = std::chrono::hours(1), .memory_bytes = 1U << 30});
    return std::pair(seen.threads, seen.memory_bytes);
  };
  CHECK(limits_with(1) == std::pair(4, std::size_t{1} << 30));
  CHECK(limits_with(2) == std::pair(2, std::size_t{1} << 29));
  CHECK(limits_with(9) == std::pair(1, std::size_t{1} << 28));
}

TEST_CASE("a fault in one scenario's job is that scenario's alone, and gives its own status") {
  std::vector<ScenarioRun> scenarios(2);
  bool other_ran = false;
  run_jobs({{&scenarios[0], "", [](Checker&) { throw std::logic_error("first"); }},
            {&scenarios[0], "", [](Checker&) { throw InputError("second"); }},
            {&scenarios[1], "", [&](Checker&) { other_ran = true; }}},
           {.threads = 3, .time_limit = std::chrono::hours(1), .memory_bytes = 1U << 30});
  CHECK(scenarios[0].error.ends_with("first"));
  CHECK(scenarios[1].ok());
  CHECK(other_ran);
  scenarios.pop_back();
  CHECK(status_of(document_of(AnalysisKind::check, scenarios)) == ExitStatus::internal_fault);
}
