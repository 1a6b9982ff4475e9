#pragma once

#include <doctest/doctest.h>

#include "analysis/verify.hpp"
#include "models/errors.hpp"
#include "models/loader/load.hpp"

namespace locksim::analysis {

/// A user's variant of set-nx-px with a TTL of 10 s, or a workload, checked for one property.
struct Trial {
  std::string property;
  std::vector<std::string> settings;
  std::string recipe;    ///< Methods of `Lock`, which extends `Base`.
  std::string workload;  ///< Methods of `Job`, which declares the property "sound".

  [[nodiscard]] Trial with(const std::vector<std::string>& more) const {
    Trial changed = *this;
    changed.settings.insert(changed.settings.end(), more.begin(), more.end());
    return changed;
  }

  [[nodiscard]] LoadedScenario load() const {
    std::vector<std::string> overrides = settings;
    if (!workload.empty()) overrides.emplace_back("workload.kind=job.lua");
    const std::string declared = property.ends_with("-order") ? "'" + property + "'" : "";
    return load_scenario_text(
        R"({"lock": {"recipe": "own.lua", "ttl": "10s"}, "clients": {"count": 2, "work": "0..1s"}})",
        "test.json", {overrides, {property}},
        {{"own.lua", "local Lock, Base = recipe { extends = 'set-nx-px', properties = {" +
                         declared + "} }\n" + recipe + "\nreturn Lock"},
         {"job.lua",
          "local Job = workload { properties = { 'sound' } }\n" + workload + "\nreturn Job"}});
  }

  [[nodiscard]] Finding check() const { return check_property(load().scenario, property, {}); }
  [[nodiscard]] Finding simulate(std::uint64_t runs) const {
    return simulate_property(load().scenario, property, 1, runs, {});
  }
  [[nodiscard]] bool holds() const { return check().verdict == Verdict::holds; }
  [[nodiscard]] bool is_violated() const { return check().verdict == Verdict::violated; }
  [[nodiscard]] bool is_untested() const {
    return check().reason == InconclusiveReason::nothing_tested;
  }

  /// It holds with `setting` at `safe` ms, and not at 1 ms more.
  void check_threshold(const std::string& setting, Millis safe) const {
    CAPTURE(setting);
    CHECK(with({setting + std::to_string(safe) + "ms"}).holds());
    CHECK(with({setting + std::to_string(safe + 1) + "ms"}).is_violated());
  }
};

}  // namespace locksim::analysis
