#include "analysis/margins/variant_checker.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/outcome.hpp"
#include "models/errors.hpp"
#include "sim/text/text.hpp"

namespace locksim::analysis {

Sample VariantChecker::sample(const Variant& variant, const Hint& hint) {
  Finding finding;
  std::string identity;
  try {
    const LoadedScenario changed = variant();
    identity = changed.resolved->dump();
    if (proofs != nullptr && proofs->contains(identity)) {
      faults_struck = proofs->at(identity);
      return {Answer::holds};
    }
    finding = checker.check(changed.scenario, property, /*shrink=*/false);
  } catch (const InputError& error) {
    doubt = "the variant was refused (" + split(error.what(), '\n').front() + ")";
    return {Answer::unknown};
  }
  if (finding.verdict == Verdict::violated) {
    return {Answer::violated, hint ? hint(finding.evidence) : std::nullopt};
  }
  if (finding.verdict == Verdict::holds) {
    faults_struck = std::ranges::count(finding.fault_struck, false) == 0;
    if (proofs != nullptr) (*proofs)[identity] = faults_struck;
    return {Answer::holds};
  }
  doubt = cause_of(finding);
  return {hit_limit(finding.reason) ? Answer::stop : Answer::unknown};
}

std::string VariantChecker::property_words() const {
  const PropertyKind kind = kind_of_property(property);
  const bool is_phrase =
      is_exclusion(kind) || kind == PropertyKind::fencing_order || kind == PropertyKind::fifo_order;
  return is_phrase ? in_words(property) : property;
}

MarginFinding VariantChecker::margin(const Threshold& threshold, std::string text) const {
  MarginFinding margin{.reported = {.holds = threshold.holds, .violated = threshold.violated}};
  margin.verdict = threshold.violated ? Verdict::violated : Verdict::holds;
  if (threshold.stopped || (!threshold.holds && !threshold.violated)) {
    margin.verdict = Verdict::inconclusive;
    margin.reported.verdict = margin.verdict;
    margin.brief = "inconclusive";
  }
  const bool exact = threshold.holds && threshold.violated &&
                     std::abs(*threshold.holds - *threshold.violated) == 1;
  if (!exact && !doubt.empty()) {
    text += text.empty() ? "No verdict: " : " Other values have no verdict: ";
    text += doubt + ".";
  }
  margin.reported.text = text;
  return margin;
}

Millis ceiling_of(const LoadedScenario& design) {
  constexpr Millis minute = 60'000;
  Millis sum = 0;
  for (const TimeField& field : design.time_fields) {
    if (!field.field.starts_with("faults.")) sum += field.value.max;
  }
  Millis ceiling = (2 * sum / minute + 1) * minute;
  for (const TimeField& field : design.time_fields) ceiling = std::max(ceiling, field.value.max);
  return std::min(ceiling, sim::longest_duration);
}

std::string in_words(std::string name) {
  std::ranges::replace(name, '-', ' ');
  return name;
}

}  // namespace locksim::analysis
