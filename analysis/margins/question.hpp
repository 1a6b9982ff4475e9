#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/jobs.hpp"
#include "analysis/margins/threshold.hpp"

namespace locksim::analysis {

/// The answer to one question about one property.
struct Margin {
  Verdict verdict = Verdict::inconclusive;  ///< `violated` if anything that was tried breaks it.
  Json members = Json::object();            ///< As a result has them, `text` included.
  std::string brief;                        ///< For a cell of a table.
  std::optional<LoadedScenario> breaking;   ///< The mildest variant that breaks the property.
  std::string breaking_name;                ///< "a pause of 24.951 s".
};

/// Variants that need no search, each with whether all its faults struck. A proof of
/// `mutual-exclusion` serves for `lease-exclusion`, which counts fewer holders.
using Proofs = std::map<std::string, bool>;

/// One property of one design, and the means to check its variants.
struct Inquiry {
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
  using Hint = std::function<std::optional<Millis>(const Json& evidence)>;

  /// A variant that the loader or the recipe refuses has no verdict.
  Sample sample(const Variant& variant, const Hint& hint = {});

  /// "mutual exclusion".
  [[nodiscard]] std::string property_words() const;

  /// The verdict and both sides, with a word on any gap between them after the text.
  [[nodiscard]] Margin margin(const Threshold& threshold, std::string text) const;
};

struct Question {
  std::string key;     ///< In `margins`: "faults.pause.up_to".
  std::string column;  ///< In a comparison: "pause".
  std::function<Margin(Inquiry&)> ask;
};

/// The largest value to try: well past every duration in the design, in whole minutes.
Millis ceiling_of(const LoadedScenario& design);

/// "some-name" as "some name".
std::string in_words(std::string name);

/// What the design survives of one kind of fault, with the file's other faults left out.
std::vector<Question> fault_questions(const std::string& fault);

/// Where the verdict turns as one duration or range changes and all else stays as written.
Question field_question(const TimeField& field, std::string key);
/// The longest safe work and the shortest safe TTL.
std::vector<Question> setting_questions(const LoadedScenario& design);
/// For `availability`: how long the lock can be out of reach after a client's crash.
Question outage_question();

/// The smallest sets of the file's faults that break the property only together, each by its key.
std::vector<std::pair<std::string, Margin>> fault_sets(Inquiry& inquiry);

}  // namespace locksim::analysis
