#pragma once

#include <string>
#include <vector>

#include "tests/unit/trust/case_plan.hpp"
#include "tests/unit/trust/dice.hpp"
#include "tests/unit/trust/generator.hpp"

namespace locksim::test {

struct PlanChange {
  std::string name;
  Relation relation;
  CasePlan plan;
};

/// The changes to `plan` whose effect on the verdict follows from the semantics alone.
std::vector<PlanChange> changes_of(const CasePlan& plan, Dice& dice);

}  // namespace locksim::test
