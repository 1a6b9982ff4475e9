#pragma once

#include <string>

#include "tests/unit/trust/case_plan.hpp"
#include "tests/unit/trust/generator.hpp"

namespace locksim::test {

GeneratedCase write_case(const CasePlan& plan);

std::string write_recipe(const CasePlan& plan);
std::string write_workload(const CasePlan& plan);

}  // namespace locksim::test
