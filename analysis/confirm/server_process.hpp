#pragma once

#include <sys/types.h>

#include <filesystem>

#include "analysis/confirm/system.hpp"

namespace locksim::confirm {

/// The server program that `name` means: a path, or a name to look for on the PATH.
/// Throws InputError, which says how to get one.
std::filesystem::path find_server_program(const std::string& name);

/// A server process with limited memory, whose wall clock is the shared word in `clock`. It reads
/// "redis.conf" in `folder`, and writes "log" there. It is killed with its children when this
/// object goes, and also if locksim itself is killed.
class ServerProcess {
 public:
  ServerProcess(const std::filesystem::path& program, const std::filesystem::path& folder,
                const Descriptor& clock);
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  [[nodiscard]] bool has_ended() const;

 private:
  pid_t id_ = 0;
};

}  // namespace locksim::confirm
