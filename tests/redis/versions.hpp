#pragma once

#include <sstream>

#include "models/value/oracle.hpp"
#include "tests/redis/generator.hpp"

namespace locksim::testing {

using Release = std::pair<int, int>;

/// The releases from `first` on that come before `end`.
struct Releases {
  Release first{1000, 0};
  Release end{1000, 0};
};
inline constexpr Releases no_release{};
inline constexpr Releases every_release{{0, 0}};

/// Something in which versions differ. The probe must agree with the model on exactly the stated
/// releases, and on those the rules join the random commands.
struct VersionDifference {
  const char* what;
  Releases redis;
  Releases valkey;
  std::vector<redis::Words> probe;
  Grammar rules;

  [[nodiscard]] bool agrees_with(const std::string& version) const {
    std::string product;
    Release release;
    char dot = 0;
    std::istringstream(version) >> product >> release.first >> dot >> release.second;
    const Releases& agreeing = product == "Valkey" ? valkey : redis;
    return release >= agreeing.first && release < agreeing.end;
  }
};

/// Seen on Redis 7.0.15, Redis 8.8.0 and Valkey 9.1.0. A release between those may need a bound
/// here to be moved.
inline std::vector<VersionDifference> version_differences() {
  constexpr Releases from_7_2{{7, 2}};
  constexpr Releases from_8_4{{8, 4}};
  return {
      {"SET IFEQ",
       from_8_4,
       {{8, 1}},
       {{"SET", "s1", "a", "IFEQ", "b"}},
       {{"$condition", "IFEQ $m|ifeq $m"}}},
      {"SET IFNE",
       from_8_4,
       no_release,
       {{"SET", "s1", "a", "IFNE", "b"}},
       {{"$condition", "IFNE $m"}}},
      {"DELEX",
       from_8_4,
       no_release,
       {{"DELEX", "s1", "IFEQ", "b"}},
       {{"$string", "DELEX $s|DELEX $s IFEQ $m|DELEX $s IFNE $m"}}},
      {"DELIFEQ", no_release, {{9, 0}}, {{"DELIFEQ", "s1", "b"}}, {{"$string", "DELIFEQ $s $m"}}},
      {"WAITAOF",
       from_7_2,
       every_release,
       {{"WAITAOF", "0", "0", "0"}},
       {{"$alone", "WAITAOF 0 0 0|WAITAOF 1 0 0|WAITAOF 2 0 0"}}},
      {"WAIT and BLPOP in a script",
       from_7_2,
       every_release,
       {{"EVAL", "return redis.call('BLPOP', 'l1', 0)", "0"}},
       {{"$scripted", "$blocking"}}},
      {"the global `server` in a script",
       no_release,
       every_release,
       {{"EVAL", "return server.call('PING')", "0"}},
       {}},
      {"a key whose PXAT is this very millisecond lives through it",
       {{7, 0}, {8, 0}},
       no_release,
       {{"SET", "s1", "a", "PXAT", std::to_string(wall_epoch)}, {"GET", "s1"}},
       {{"$expiry", "PXAT $at"}}},
      {"CLIENT TRACKING follows the keys that a script reads, not those that it declares",
       from_7_2,
       every_release,
       {{"CLIENT", "TRACKING", "ON"},
        {"EVAL", "return redis.call('GET', 's1')", "1", "s2"},
        {"SET", "s2", "a"}},
       {{"$tracked_script", "allowed"}}},
      {"a woken BLPOP tries all its keys again",
       from_7_2,
       every_release,
       {{"BLPOP", "l1", "l2", "0"}, {"SET", "l1", "a"}, {"RPUSH", "l2", "b"}},
       {{"$blocking", "BLPOP l1 l2 0|BRPOP $l $l $timeout"}}},
      {"MULTI or WATCH inside MULTI fails, but leaves the transaction whole",
       every_release,
       no_release,
       {{"MULTI"}, {"MULTI"}, {"EXEC"}},
       {{"$in_multi", "MULTI|WATCH $key"}}},
  };
}

}  // namespace locksim::testing
