#include "analysis/margins/margins.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/margins/plan.hpp"
#include "models/errors.hpp"
#include "models/scenario/catalog.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::analysis {
namespace {

/// Any field that --set takes will do, even one that the file does not have.
MarginQuery varying(const LoadedScenario& design, const std::string& name) {
  const auto named = [&name](const TimeField& field) { return same_name(field.field, name); };
  const auto present = std::ranges::find_if(design.time_fields, named);
  if (present != design.time_fields.end()) return field_query(*present, present->field);

  // The loader knows which fields the name stands for: they are those that take on the value.
  constexpr Range telltale{1009, 1009};
  try {
    const LoadedScenario changed = design.with({name + "=" + format_range(telltale)});
    const auto field = std::ranges::find(changed.time_fields, telltale, &TimeField::value);
    if (field != changed.time_fields.end()) {
      const auto old = std::ranges::find(design.time_fields, field->field, &TimeField::field);
      return field_query(
          {name, old == design.time_fields.end() ? Range{} : old->value, field->is_range}, name);
    }
  } catch (const InputError&) {
    // The message below has the better remedy.
  }
  std::vector<std::string> names;
  names.reserve(design.time_fields.size());
  for (const TimeField& field : design.time_fields) names.push_back(field.field);
  throw InputError(fmt::format("--vary: {} is not a duration of {}. {}", in_quotes(name),
                               in_quotes(design.scenario.name), suggestion(name, names)));
}

std::vector<MarginPlan> plans_for(ScenarioRun& run, const MarginRequest& request) {
  const std::vector<std::string>& faults = request.faults;
  const LoadedScenario& design = run.loaded.value();
  const bool everything = faults.empty() && request.fields.empty();
  std::vector<MarginQuery> queries;
  for (const std::string& fault : faults) {
    if (std::ranges::count(design.applicable_faults, fault) > 0) continue;
    throw InputError(fmt::format("--fault: {} cannot strike {}. {}", fault, in_quotes(run.name),
                                 suggestion("", design.applicable_faults)));
  }
  if (everything || !faults.empty()) queries = queries_on(design, faults);
  if (everything) std::ranges::move(setting_queries(design), std::back_inserter(queries));
  for (const std::string& field : request.fields) {
    queries.push_back(varying(design, field));
  }

  std::vector<MarginPlan> plans;
  for (const std::string& property : design.scenario.properties) {
    plans.push_back({&run, property, queries, everything});
  }
  if (!everything) return plans;
  const auto available = std::ranges::find(plans, availability_property, &MarginPlan::property);
  if (available != plans.end()) {
    available->queries.push_back(outage_query());
  } else if (!request.properties_named) {
    plans.push_back({&run, availability_property, {outage_query()}});
  }
  return plans;
}

}  // namespace

Document margins(std::vector<ScenarioRun>& scenarios, const MarginRequest& request,
                 const Resources& resources) {
  std::vector<MarginPlan> plans;
  for (ScenarioRun& run : scenarios) {
    if (!run.ok()) continue;
    try {
      std::ranges::move(plans_for(run, request), std::back_inserter(plans));
    } catch (const InputError& error) {
      run.error = error.what();
    }
  }
  find_margins(plans, resources);
  return document_of(AnalysisKind::margins, scenarios);
}

}  // namespace locksim::analysis
