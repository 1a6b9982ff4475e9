#include <fmt/format.h>

#include <algorithm>

#include "models/errors.hpp"
#include "models/redis/command.hpp"

namespace locksim::redis {
namespace {

Value ping(Call& /*call*/, const Words& words) {
  if (words.size() > 2) refuse_arity(words);
  return words.size() == 2 ? Value::of_string(words[1]) : Value::status("PONG");
}

/// The two parts share one remainder, which cancels when a script adds them up again.
Value time(Call& call, const Words& /*words*/) {
  const Sum now = call.host.now();
  const Sum wall = now + call.host.clock_offset();
  const Sum seconds = call.host.floor(wall / 1000);
  const Sum millis = wall - seconds * 1000;
  return strings_reply(Words{to_text(seconds), to_text(millis * 1000)});
}

Value info(Call& call, const Words& words) {
  if (words.size() != 2 || upper_case(words[1]) != "REPLICATION") {
    throw InputError("of INFO, only INFO replication is modelled");
  }
  return Value::of_string(fmt::format("# Replication\r\nrole:master\r\nconnected_slaves:{}\r\n",
                                      call.host.connected_replicas()));
}

ReplicaWait read_wait(const std::string& replicas, const std::string& timeout) {
  constexpr std::int64_t plenty = 1000;
  const ReplicaWait wait{
      .replicas = static_cast<int>(std::clamp<std::int64_t>(to_plain_integer(replicas), 0, plenty)),
      .timeout = to_plain_integer(timeout)};
  if (wait.timeout < 0) throw ErrorReply{"ERR timeout is negative"};
  return wait;
}

Value block(Call& call, const ReplicaWait& wait) {
  call.host.wait_for_replicas(wait);
  call.blocked = true;
  return {};
}

Value wait(Call& call, const Words& words) {
  const ReplicaWait request = read_wait(words[1], words[2]);
  return call.may_block ? block(call, request) : count_reply(call.host.acknowledged_replicas());
}

Value waitaof(Call& call, const Words& words) {
  if (!call.may_block) throw InputError("WAITAOF inside a script or MULTI is not modelled");
  const std::int64_t local = to_plain_integer(words[1]);
  if (local < 0 || local > 1) {
    throw ErrorReply{"ERR value is out of range, value must between 0 and 1"};
  }
  ReplicaWait request = read_wait(words[2], words[3]);
  request.aof = true;
  request.local = local == 1;
  if (request.local && !call.options.append_only) {
    throw ErrorReply{"ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled."};
  }
  return block(call, request);
}

}  // namespace

std::vector<Command> server_commands() {
  return {
      {"PING", -1, plain, no_keys, ping},       {"TIME", 1, plain, no_keys, time},
      {"INFO", -1, plain, no_keys, info},       {"WAIT", 3, blocks, no_keys, wait},
      {"WAITAOF", 4, blocks, no_keys, waitaof},
  };
}

}  // namespace locksim::redis
