#include "cli/io/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace locksim::cli {
namespace {

namespace fs = std::filesystem;

/// The folders of this process's control group and of those above it, in versions 1 and 2.
std::vector<fs::path> control_groups(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(memberships, id, ':') &&
                                           std::getline(memberships, controllers, ':') &&
                                           std::getline(memberships, group);) {
    const bool named = ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
    if (!named && !controllers.empty()) continue;
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& part : fs::path(group).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

/// Zero if the file is missing or states no limit.
std::int64_t number_in(const fs::path& file, int position = 0) {
  std::ifstream stream(file);
  std::int64_t number = 0;
  for (int i = 0; i <= position; ++i) stream >> number;
  return stream ? std::max<std::int64_t>(number, 0) : 0;
}

}  // namespace

int usable_cores(const fs::path& root) {
  cpu_set_t allowed;
  std::int64_t cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  const auto limit = [&cores](std::int64_t quota, std::int64_t period) {
    if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  };
  for (const fs::path& group : control_groups(root, "cpu")) {
    limit(number_in(group / "cpu.max"), number_in(group / "cpu.max", 1));
    limit(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us"));
  }
  return static_cast<int>(cores);
}

std::size_t usable_memory(const fs::path& root) {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
  }
  for (const fs::path& group : control_groups(root, "memory")) {
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      const auto limit = static_cast<std::size_t>(number_in(group / file));
      if (limit > 0) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

}  // namespace locksim::cli
