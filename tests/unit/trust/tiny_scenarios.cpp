#include "tests/unit/trust/tiny_scenarios.hpp"

#include <fmt/format.h>

#include <random>

namespace locksim {
namespace {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool one_in(int count) { return between(1, count) == 1; }
  std::string one_of(const std::vector<std::string>& options) {
    return options[between(0, static_cast<int>(options.size()) - 1)];
  }
  std::string range(int highest_start, int longest) {
    const int start = between(0, highest_start);
    return fmt::format(R"("{}ms..{}ms")", start, start + between(0, longest));
  }

 private:
  std::mt19937_64 random_;
};

std::string fault_settings(Dice& dice, const std::string& fault, bool has_background) {
  const std::string during =
      dice.one_in(3)
          ? fmt::format(R"(, "during": "{}")", dice.one_of({"acquire", "work", "release"}))
          : "";
  const std::string task =
      has_background && dice.one_in(2)
          ? fmt::format(R"(, "task": "{}")", dice.one_of({"main", "background"}))
          : "";
  const std::string max = fmt::format(R"("max": {})", dice.one_in(6) ? 2 : 1);
  const std::string up_to = fmt::format(R"(, "up_to": "{}ms")", dice.between(1, 6));
  if (fault == "pause") return max + up_to + during + task;
  if (fault == "thread-death") return max + during + task;
  if (fault == "client-crash" || fault == "interrupt") return max + during;
  if (fault == "clock-drift") return fmt::format(R"("rate": "{}%")", dice.between(10, 40));
  if (fault == "clock-jump") {
    const std::string direction = dice.one_of({"forward", "forward", "backward"});
    return fmt::format(R"("{}": "{}ms")", direction, dice.between(1, 6));
  }
  if (fault == "node-crash")
    return dice.one_in(3) ? max : max + R"(, "downtime": )" + dice.range(6, 2);
  const bool sized = fault == "partition" || fault == "node-stall" || fault == "message-delay" ||
                     fault == "clock-skew";
  return sized ? max + up_to : max;
}

std::string deployment_for(Dice& dice, const std::string& recipe, const std::string& fault) {
  std::string persistence =
      fmt::format(R"("persistence": "{}")", dice.one_of({"none", "none", "rdb", "aof-always"}));
  if (recipe.starts_with("redlock")) {
    return fmt::format(R"("kind": "independent", "nodes": {}, {})", dice.between(2, 3),
                       persistence);
  }
  if (recipe != "set-nx-px-wait" && fault != "manual-failover" && !dice.one_in(4))
    return persistence;
  const std::string lag = dice.range(1, 1);
  return fmt::format(R"("kind": "sentinel", "replication_lag": {}, "failover_time": {}, {})", lag,
                     dice.range(5, 1), persistence);
}

}  // namespace

const std::vector<std::string>& tiny_faults() {
  static const std::vector<std::string> faults{
      "pause",       "client-crash", "thread-death",    "interrupt",
      "node-crash",  "clock-jump",   "clock-skew",      "clock-drift",
      "partition",   "node-stall",   "message-delay",   "message-loss",
      "error-reply", "eviction",     "manual-failover", ""};
  return faults;
}

std::string tiny_scenario(std::uint64_t seed, const std::string& fault) {
  Dice dice(seed);
  std::string recipe =
      dice.one_of({"set-nx-px", "plain-del", "get-then-del", "setnx-expire",
                   "setnx-expire-takeover", "watchdog", "watchdog", "redlock", "redlock-quorum",
                   "set-nx-px-wait", "fenced", "timestamp-getset"});
  if (fault == "clock-skew" && dice.one_in(2)) recipe = "timestamp-getset";
  if (fault == "manual-failover" && recipe.starts_with("redlock")) recipe = "set-nx-px";

  std::string lock = fmt::format(R"("recipe": "{}", "ttl": "{}ms")", recipe, dice.between(5, 9));
  if (recipe == "watchdog") lock += fmt::format(R"(, "renew_every": "{}ms")", dice.between(2, 3));
  if (recipe.starts_with("redlock")) lock += R"(, "drift": "1ms")";
  if (recipe == "set-nx-px-wait") lock += R"(, "wait_timeout": "2ms")";

  const bool small = !recipe.starts_with("redlock") && recipe != "watchdog";
  std::string clients = fmt::format(R"("count": {})", small && dice.one_in(6) ? 3 : 2);
  clients += R"(, "work": )" + dice.range(2, recipe == "watchdog" ? 7 : 3);
  clients += fmt::format(R"(, "timeout": "{}ms")", dice.between(3, 8));
  if (dice.one_in(4)) clients += R"(, "attempts": 2, "retry_delay": )" + dice.range(2, 1);
  if (dice.one_in(6)) clients += R"(, "resends": 1)";
  if (dice.one_in(6)) clients += R"(, "start": )" + dice.range(0, 6);
  if (dice.one_in(8)) clients += R"(, "processes": 1)";

  std::string property = dice.one_of({"mutual-exclusion", "mutual-exclusion", "mutual-exclusion",
                                      "lease-exclusion", "owner-release", "availability"});
  if (recipe == "fenced" && dice.one_in(2)) property = "fencing-order";
  const std::string deployment = deployment_for(dice, recipe, fault);
  const std::string latency = dice.range(1, 1);
  const int recovery = dice.between(4, 14);
  const std::string faults = fault.empty()
                                 ? ""
                                 : fmt::format(R"("{}": {{{}}})", fault,
                                               fault_settings(dice, fault, recipe == "watchdog"));
  return fmt::format(
      R"({{"deployment": {{{}}}, "network": {{"latency": {}}}, "lock": {{{}}}, "clients": {{{}}}, )"
      R"("faults": {{{}}}, "recover_within": "{}ms", "properties": ["{}"]}})",
      deployment, latency, lock, clients, faults, recovery, property);
}

}  // namespace locksim
