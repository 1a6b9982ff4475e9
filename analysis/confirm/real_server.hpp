#pragma once

#include <set>

#include "analysis/confirm/connection.hpp"
#include "analysis/confirm/server_process.hpp"

namespace locksim::confirm {

/// What a restarted server finds on its disk.
enum class Disk : std::uint8_t { empty, snapshot };

/// A real server on a private Unix socket. Its wall clock stands still until it is set, and its
/// keys expire only when they are touched. Everything here may throw ServerTrouble.
class RealServer {
 public:
  /// Starts it. `wall` is in Unix milliseconds.
  RealServer(std::filesystem::path program, Millis wall);

  void kill();
  void start(Disk disk);
  [[nodiscard]] bool is_up() const { return process_.has_value(); }
  void save_snapshot();

  /// Returns once the server has seen the new time, if it is up.
  void set_clock(Millis wall);
  [[nodiscard]] Millis clock() const { return wall_; }

  /// Returns once the server has dealt with all that it has been sent, and written its replies.
  void settle();
  /// Runs any command, which must not fail.
  Value control(const Words& words);
  /// Sends a command that has no reply.
  void tell(const Words& words);
  /// A field of INFO; empty if there is none.
  std::string info(const std::string& section, const std::string& field);

  /// A connection that has not logged in.
  Connection dial();
  /// A connection that may run only the commands that are modelled, in scripts too.
  Connection connect_client();

  /// "Redis 7.0.15" or "Valkey 9.1.0".
  [[nodiscard]] const std::string& version() const { return version_; }
  /// Whether this version has a command, named in upper case.
  [[nodiscard]] bool knows(const std::string& command) const { return known_.contains(command); }

 private:
  Connection& admin();
  void log_in();
  void admit_clients();

  std::filesystem::path program_;
  PrivateFolder folder_;
  Millis wall_ = 0;
  Descriptor clock_;
  std::unique_ptr<Millis, void (*)(Millis*)> clock_word_;
  std::optional<ServerProcess> process_;
  std::optional<Connection> admin_;
  std::string version_;
  std::set<std::string> known_;
};

}  // namespace locksim::confirm
