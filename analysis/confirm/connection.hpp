#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "models/redis/state.hpp"

struct redisContext;

namespace locksim::confirm {

using redis::Words;

/// A connection to a real server's Unix socket. Everything here may throw ServerTrouble.
class Connection {
 public:
  /// Empty if nothing listens there.
  static std::optional<Connection> open(const std::filesystem::path& socket);

  void send(const Words& words);
  /// The next reply, if it has arrived.
  std::optional<Value> take();
  Value await();
  Value call(const Words& words);
  /// As `call`, for a command that must not fail.
  Value require(const Words& words);

  [[nodiscard]] int descriptor() const;

 private:
  explicit Connection(redisContext* context);
  void require_sound(int status) const;

  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
};

}  // namespace locksim::confirm
