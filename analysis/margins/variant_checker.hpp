#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "analysis/jobs.hpp"
#include "analysis/margins/threshold.hpp"

namespace locksim::analysis {

/// The answer to one query about one property.
struct MarginFinding {
  Verdict verdict = Verdict::inconclusive;  ///< `violated` if anything that was tried breaks it.
  reports::Margin reported;
  std::string brief;                       ///< For a cell of a table.
  std::optional<LoadedScenario> breaking;  ///< The mildest variant that breaks the property.
  std::string breaking_name;               ///< "a pause of 24.951 s".
};

/// Variants that need no search, each with whether all its faults struck. A proof of
/// `mutual-exclusion` serves for `lease-exclusion`, which counts fewer holders.
using Proofs = std::map<std::string, bool>;

/// One property of one design, and the means to check its variants.
struct VariantChecker {
  const LoadedScenario& design;
  const std::string& property;
  Checker& checker;
  Finding without_faults;
  Proofs* proofs = nullptr;

  /// Why the last variant without a verdict had none.
  std::string doubt;
  /// False if the last proof had a fault that could never strike.
  bool faults_struck = true;

  using Variant = std::function<LoadedScenario()>;
  using Hint = std::function<std::optional<Millis>(const Evidence& evidence)>;

  /// A variant that the loader or the recipe refuses has no verdict.
  Sample sample(const Variant& variant, const Hint& hint = {});

  /// "mutual exclusion".
  [[nodiscard]] std::string property_words() const;

  /// The verdict and both sides, with a word on any gap between them after the text.
  [[nodiscard]] MarginFinding margin(const Threshold& threshold, std::string text) const;
};

/// The largest value to try: well past every duration in the design, in whole minutes.
Millis ceiling_of(const LoadedScenario& design);

/// "some-name" as "some name".
std::string in_words(std::string name);

}  // namespace locksim::analysis
