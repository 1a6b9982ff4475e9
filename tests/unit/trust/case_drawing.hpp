#pragma once

#include "tests/unit/trust/case_plan.hpp"
#include "tests/unit/trust/dice.hpp"

namespace locksim::test {

CasePlan draw_plan(Dice& dice);

/// A case built around one narrow race, which free drawing would seldom leave to decide a verdict.
CasePlan draw_race(Dice& dice);

/// Any composed recipe that works on the deployment.
RecipePlan draw_recipe(Dice& dice, const DeploymentPlan& deployment);
/// A composed recipe that is sound by itself, and costs one request to take and one to release.
RecipePlan draw_sound_recipe(Dice& dice);

/// Backward one time in `odds`.
Direction draw_direction(Dice& dice, int odds);

/// A fault that the plan's deployment allows, of a kind that the plan does not have yet.
FaultPlan draw_fault(Dice& dice, const CasePlan& plan, bool aimed);

}  // namespace locksim::test
