#include <algorithm>
#include <bit>
#include <numeric>

#include "analysis/margins/query.hpp"
#include "analysis/outcome.hpp"
#include "sim/text/text.hpp"

namespace locksim::analysis {

std::vector<reports::Margin> fault_sets(VariantChecker& variants) {
  std::vector<std::string> listed;
  for (const Fault& fault : variants.design.scenario.faults) {
    if (std::ranges::count(listed, fault.name) == 0) listed.push_back(fault.name);
  }
  if (listed.size() < 2 || variants.without_faults.verdict == Verdict::violated) return {};

  // A set is a bit for each kind. Smaller sets go first, so that each one found is minimal.
  std::vector<unsigned> sets((1U << listed.size()) - 1);
  std::iota(sets.begin(), sets.end(), 1U);
  std::ranges::stable_sort(sets, {}, [](unsigned set) { return std::popcount(set); });
  std::vector<unsigned> settled;
  std::vector<reports::Margin> found;
  for (const unsigned set : sets) {
    if (std::ranges::any_of(settled, [set](unsigned part) { return (set & part) == part; }))
      continue;
    std::vector<std::string> names;
    LoadedScenario variant = variants.design;
    for (std::size_t i = 0; i < listed.size(); ++i) {
      if ((set >> i & 1U) != 0) {
        names.push_back(listed[i]);
      } else {
        variant = variant.without_fault(listed[i]);
      }
    }
    variants.doubt.clear();
    const Answer answer = variants.sample([&variant] { return variant; }).answer;
    if (answer == Answer::holds) continue;
    settled.push_back(set);
    if (answer == Answer::violated && names.size() == 1) continue;

    reports::Margin& margin = found.emplace_back(variants.margin({}, "").reported);
    margin.field = "together." + join(names, "+");
    margin.faults = names;
    if (answer == Answer::violated) {
      margin.verdict = Verdict::violated;
      margin.text = "As listed, " + join(names, " and ") + " break " + variants.property_words() +
                    " only together.";
    }
    if (answer == Answer::stop) break;
  }
  return found;
}

}  // namespace locksim::analysis
