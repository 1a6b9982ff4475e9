#include <doctest/doctest.h>

#include <cstdlib>

#include "models/loader/load.hpp"
#include "models/world/model.hpp"
#include "sim/check.hpp"
#include "sim/simulate.hpp"
#include "tests/unit/trust/naive_explorer.hpp"
#include "tests/unit/trust/tiny_scenarios.hpp"

// For a longer soak, LOCKSIM_TRUST_SEEDS sets the number of scenarios for each fault,
// LOCKSIM_TRUST_FIRST the first seed, and LOCKSIM_TRUST_STATES how large they may be.

namespace locksim {
namespace {

constexpr std::uint64_t most_naive_states = 40'000;

std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : std::stoull(text);
}

sim::ModelFactory plain_world(const Scenario& scenario, bool searching = false) {
  return world_factory(scenario, scenario.properties[0], {Reductions::none(), searching});
}

/// Whether the property is violated; nothing if the search is too large.
std::optional<bool> verdict(const Scenario& scenario, Reductions reductions = {},
                            sim::SearchOptions options = {},
                            std::uint64_t states = most_naive_states) {
  const sim::CheckResult result =
      sim::check(world_factory(scenario, scenario.properties[0], {reductions}),
                 plain_world(scenario), options, {.states = states});
  if (result.unconfirmed) FAIL("a violation did not replay");
  if (result.violation) return true;
  return result.stop == sim::Stop::none && result.cap.empty() ? std::optional(false) : std::nullopt;
}

/// Compares `check` with `other` on `count` tiny scenarios for each fault, passing over those too
/// large for either, and makes sure that both verdicts came up.
void compare_with(std::uint64_t count,
                  const std::function<std::optional<bool>(const Scenario&)>& other) {
  static std::uint64_t seed = setting("LOCKSIM_TRUST_FIRST", 0);
  count = setting("LOCKSIM_TRUST_SEEDS", count);
  std::array<int, 2> agreed{};
  for (const std::string& fault : tiny_faults()) {
    std::uint64_t compared = 0;
    for (std::uint64_t tries = 0; compared < count && tries < 100 * count; ++tries) {
      const std::string text = tiny_scenario(seed++, fault);
      CAPTURE(text);
      const LoadedScenario loaded = load_scenario_text(text, "tiny.json");
      const std::optional<bool> checked =
          verdict(loaded.scenario, {}, {}, setting("LOCKSIM_TRUST_STATES", 800));
      const std::optional<bool> expected = checked ? other(loaded.scenario) : std::nullopt;
      if (!expected) continue;
      CHECK(*checked == *expected);
      ++agreed.at(*expected ? 1 : 0);
      ++compared;
    }
    CAPTURE(fault);
    CHECK(compared == count);
  }
  CHECK(agreed[0] > 0);
  CHECK(agreed[1] > 0);
}

}  // namespace

TEST_CASE("check agrees with trying every millisecond") {
  // An old master lingers for seconds, which is too long to try millisecond by millisecond, so
  // after a failover only violations are compared.
  compare_with(6, [](const Scenario& scenario) {
    return can_be_violated(*plain_world(scenario, true)(), most_naive_states);
  });
}

TEST_CASE("no reduction of the world changes a verdict") {
  for (bool Reductions::*reduction :
       {&Reductions::symmetry, &Reductions::folded_replies, &Reductions::look_ahead,
        &Reductions::late_faults, &Reductions::drop_unseen, &Reductions::early_end,
        &Reductions::ordered_losses}) {
    Reductions without;
    without.*reduction = false;
    compare_with(2, [&](const Scenario& scenario) { return verdict(scenario, without); });
  }
}

TEST_CASE("no reduction of the search changes a verdict") {
  for (const sim::SearchOptions options :
       {sim::SearchOptions{.widening = false},
        {.hull_first = false},
        {.hull_first = false, .merging = false},
        {.hull_first = false, .inclusion = false, .merging = false},
        {.spare_faults = false}}) {
    compare_with(2, [&](const Scenario& scenario) { return verdict(scenario, {}, options); });
  }
}

TEST_CASE("simulate never breaks what check proved") {
  compare_with(6, [](const Scenario& scenario) {
    return sim::simulate(plain_world(scenario), 1, 300, {}).stop == sim::Stop::hit ||
           verdict(scenario).value();
  });
}

}  // namespace locksim
