#include <algorithm>
#include <bit>
#include <numeric>

#include "analysis/margins/question.hpp"
#include "analysis/outcome.hpp"
#include "reports/text.hpp"

namespace locksim::analysis {

std::vector<std::pair<std::string, Margin>> fault_sets(Inquiry& inquiry) {
  std::vector<std::string> listed;
  for (const Fault& fault : inquiry.design.scenario.faults) {
    if (std::ranges::count(listed, fault.name) == 0) listed.push_back(fault.name);
  }
  if (listed.size() < 2 || inquiry.without_faults.verdict == Verdict::violated) return {};

  // A set is a bit for each kind. Smaller sets go first, so that each one found is minimal.
  std::vector<unsigned> sets((1U << listed.size()) - 1);
  std::iota(sets.begin(), sets.end(), 1U);
  std::ranges::stable_sort(sets, {}, [](unsigned set) { return std::popcount(set); });
  std::vector<unsigned> settled;
  std::vector<std::pair<std::string, Margin>> found;
  for (const unsigned set : sets) {
    if (std::ranges::any_of(settled, [set](unsigned part) { return (set & part) == part; }))
      continue;
    std::vector<std::string> names;
    LoadedScenario variant = inquiry.design;
    for (std::size_t i = 0; i < listed.size(); ++i) {
      if ((set >> i & 1U) != 0) {
        names.push_back(listed[i]);
      } else {
        variant = variant.without_fault(listed[i]);
      }
    }
    inquiry.doubt.clear();
    const Answer answer = inquiry.sample([&variant] { return variant; }).answer;
    if (answer == Answer::holds) continue;
    settled.push_back(set);
    if (answer == Answer::violated && names.size() == 1) continue;

    Margin margin = inquiry.margin({}, "");
    if (answer == Answer::violated) {
      margin.members["verdict"] = name_of(margin.verdict = Verdict::violated);
      margin.members["text"] = "As listed, " + join(names, " and ") + " break " +
                               inquiry.property_words() + " only together.";
    }
    margin.members["faults"] = names;
    found.emplace_back("together." + join(names, "+"), std::move(margin));
    if (answer == Answer::stop) break;
  }
  return found;
}

}  // namespace locksim::analysis
