#include "tests/unit/trust/generator.hpp"

#include "tests/unit/trust/case_changes.hpp"
#include "tests/unit/trust/case_drawing.hpp"
#include "tests/unit/trust/case_writing.hpp"

namespace locksim::test {

GeneratedCase generate_case(std::uint64_t seed) {
  Dice dice(seed);
  return write_case(draw_plan(dice));
}

std::vector<Variant> variants_of(std::uint64_t seed) {
  Dice dice(seed);
  const CasePlan plan = draw_plan(dice);
  std::vector<Variant> variants;
  for (const PlanChange& change : changes_of(plan, dice)) {
    variants.push_back({change.name, change.relation, write_case(change.plan)});
  }
  return variants;
}

}  // namespace locksim::test
