#include "analysis/compare/comparison.hpp"

#include <algorithm>
#include <map>

#include "analysis/margins/plan.hpp"
#include "analysis/outcome.hpp"
#include "models/scenario/catalog.hpp"

namespace locksim::analysis {
namespace {

using reports::Cell;
using reports::ComparisonRow;

constexpr const char* no_fault_column = "no fault";
constexpr const char* as_written_column = "as written";

std::vector<std::string> titles_of(const Columns& columns) {
  std::vector<std::string> titles{no_fault_column};
  if (columns.as_written) titles.emplace_back(as_written_column);
  for (const std::string& fault : columns.faults) {
    for (const MarginQuery& query : fault_queries(fault)) titles.push_back(query.column);
  }
  return titles;
}

/// Checks each margin's breaking variant again, this time for a short trace.
std::vector<std::vector<Finding>> traces_for(const std::vector<MarginPlan>& plans,
                                             const Resources& resources) {
  std::vector<std::vector<Finding>> traces(plans.size());
  std::vector<Job> jobs;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const MarginPlan& plan = plans[i];
    traces[i].resize(plan.margins.size());
    for (std::size_t n = 0; n < plan.margins.size(); ++n) {
      if (!plan.margins[n].breaking) continue;
      jobs.push_back({plan.run, plan.queries[n].key, [&, i, n](Checker& checker) {
                        traces[i][n] = checker.check(plan.margins[n].breaking.value().scenario,
                                                     plan.property, /*shrink=*/true);
                      }});
    }
  }
  // The margins may have used up the time limit, and their cells still need traces.
  Resources extended = resources;
  extended.time_limit += resources.time_limit / 4;
  run_jobs(jobs, extended);
  return traces;
}

/// Adds a result for the finding's trace, if it has one, and returns its index.
std::size_t add_trace(DesignPart& part, const LoadedScenario& variant, const std::string& fault,
                      const MarginPlan& plan, const Finding& finding) {
  if (finding.verdict != Verdict::violated) return 0;
  Result& result = part.results.emplace_back(
      result_of({.name = plan.run->name + ", with " + fault,
                 .file = plan.run->file,
                 .loaded = variant,
                 .properties = {outcome_of(variant.scenario, plan.property, finding)},
                 .stats = {finding.states}}));
  result.properties[0].expected = Verdict::violated;
  result.is_cell = true;
  return part.results.size() - 1;
}

Cell plain_cell(const Finding& finding, std::size_t result) {
  Cell cell{finding.verdict, std::string(name_of(finding.verdict))};
  if (finding.verdict == Verdict::violated) cell.result = result;
  return cell;
}

void add_row(DesignPart& part, const MarginPlan& plan, const std::vector<Finding>& traces,
             const std::vector<std::string>& titles) {
  const LoadedScenario& design = plan.run->loaded.value();
  std::map<std::string, Cell> cells;
  cells[as_written_column] = plain_cell(plan.as_written, 0);
  const Cell& faultless = cells[no_fault_column] = plain_cell(
      plan.without_faults,
      design.scenario.faults.empty()
          ? 0
          : add_trace(part, design.without_faults(), "no fault", plan, plan.without_faults));
  for (std::size_t n = 0; n < plan.margins.size(); ++n) {
    const MarginFinding& margin = plan.margins[n];
    Cell& cell = cells[plan.queries[n].column] = {margin.verdict, margin.brief, faultless.result};
    if (traces[n].verdict == Verdict::violated) {
      cell.result = add_trace(part, margin.breaking.value(), margin.breaking_name, plan, traces[n]);
    }
  }
  ComparisonRow& row = part.rows.emplace_back(ComparisonRow{plan.run->name, plan.property});
  for (const std::string& title : titles) {
    row.cells.push_back(cells.contains(title) ? cells[title] : Cell{.text = "n/a"});
  }
}

/// For a design whose own result moves to index `first`.
ComparisonRow moved_to(ComparisonRow row, std::size_t first) {
  for (Cell& cell : row.cells) {
    if (cell.result) cell.result = *cell.result - row.result + first;
  }
  row.result = first;
  return row;
}

}  // namespace

Columns columns_for(const std::vector<ScenarioRun>& designs,
                    const std::vector<std::string>& wanted) {
  std::vector<std::string> listed;
  std::vector<std::string> applicable;
  for (const ScenarioRun& design : designs) {
    if (!design.loaded) continue;
    for (const Fault& fault : design.loaded->scenario.faults) listed.push_back(fault.name);
    std::ranges::copy(design.loaded->applicable_faults, std::back_inserter(applicable));
  }
  Columns columns{.as_written = !listed.empty()};
  const std::vector<std::string>& unless_wanted = listed.empty() ? applicable : listed;
  for (const FaultType& type : fault_types()) {
    if (std::ranges::count(wanted.empty() ? unless_wanted : wanted, type.name) > 0) {
      columns.faults.push_back(type.name);
    }
  }
  return columns;
}

Document compare(std::vector<ScenarioRun>& designs, const Columns& columns,
                 const Resources& resources) {
  std::vector<MarginPlan> plans;
  for (ScenarioRun& design : designs) {
    if (!design.ok()) continue;
    for (const std::string& property : design.loaded.value().scenario.properties) {
      plans.push_back({&design, property, queries_on(design.loaded.value(), columns.faults)});
    }
  }
  find_margins(plans, resources);
  const std::vector<std::vector<Finding>> traces = traces_for(plans, resources);

  const std::vector<std::string> titles = titles_of(columns);
  Document document = document_of(AnalysisKind::compare, {});
  document.comparison = {titles};
  for (const ScenarioRun& design : designs) {
    DesignPart part{{result_of(design)}};
    for (std::size_t i = 0; i < plans.size(); ++i) {
      if (plans[i].run == &design && design.ok()) add_row(part, plans[i], traces[i], titles);
    }
    append_part(document, part);
  }
  return document;
}

std::vector<DesignPart> parts_of(const Document& document) {
  std::vector<DesignPart> parts;
  for (std::size_t index = 0; index < document.results.size(); ++index) {
    if (parts.empty() || !document.results[index].is_cell) parts.emplace_back();
    parts.back().results.push_back(document.results[index]);
    if (!document.comparison || parts.back().results.size() > 1) continue;
    for (const ComparisonRow& row : document.comparison->rows) {
      if (row.result == index) parts.back().rows.push_back(moved_to(row, 0));
    }
  }
  return parts;
}

void append_part(Document& document, const DesignPart& part) {
  for (const ComparisonRow& row : part.rows) {
    document.comparison.value().rows.push_back(moved_to(row, document.results.size()));
  }
  document.results.insert(document.results.end(), part.results.begin(), part.results.end());
}

}  // namespace locksim::analysis
