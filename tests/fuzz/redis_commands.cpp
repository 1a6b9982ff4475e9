// Each line of the input is a command, with tabs between its words. The first word may instead be
// "+" (time passes), "<" or ">" (the clock jumps), "~" (a failover), "." (the connection closes) or
// "@" (another connection takes over). The words "%t" and "%n" stand for a token and for now.

#include <cstdlib>
#include <sstream>

#include "models/errors.hpp"
#include "tests/redis/model_server.hpp"

namespace locksim::testing {
namespace {

void take_line(ModelServer& server, const std::string& line, std::string& connection) {
  const auto size = static_cast<Millis>(line.size());
  if (line.starts_with('+')) return server.advance(size * size);
  if (line.starts_with('>')) return server.jump_clock(size);
  if (line.starts_with('<')) return server.jump_clock(-size);
  if (line.starts_with('.')) return server.close(connection);
  if (line.starts_with('@')) {
    connection = std::to_string(size % 3);
  } else if (line.starts_with('~')) {
    server.data = server.redis->restore(server.redis->snapshot(server.data, server), server);
  } else {
    redis::Words words;
    std::istringstream stream(line);
    for (std::string word; std::getline(stream, word, '\t');) {
      // Only the world makes marks.
      if (has_marks(word)) return;
      if (word == "%t") word = server.fresh_token();
      words.push_back(word == "%n" ? to_text(server.time + wall_epoch) : word);
    }
    server.send(words, connection);
  }
}

}  // namespace
}  // namespace locksim::testing

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace locksim;
  testing::ModelServer server({.cluster = size % 8 == 0,
                               .script_cache = true,
                               .cap_counters = size % 8 == 1,
                               .lock_keys = {"lock"}});
  server.time = server.instant(0);
  server.requester = {.attempt = "A", .own = {"A"}};
  std::string connection = "0";
  std::istringstream lines({bytes, size});
  for (std::string line; std::getline(lines, line);) {
    try {
      testing::take_line(server, line, connection);
    } catch (const InputError&) {
      continue;
    } catch (const sim::CapReached&) {
      break;
    }
    if (redis::pack(redis::unpack(server.data)) != server.data) std::abort();
    server.redis->holdings(server.data);
  }
  return 0;
}
