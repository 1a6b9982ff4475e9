#pragma once

#include <cstddef>
#include <filesystem>

// What this process may use, a container's limits included. `root` stands for "/" in tests.

namespace locksim::cli {

int usable_cores(const std::filesystem::path& root = "/");
std::size_t usable_memory(const std::filesystem::path& root = "/");

}  // namespace locksim::cli
