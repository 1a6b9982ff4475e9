#include "analysis/compare/comparison.hpp"

#include <algorithm>

#include "analysis/margins/survey.hpp"
#include "analysis/outcome.hpp"
#include "models/scenario/catalog.hpp"

namespace locksim::analysis {
namespace {

constexpr const char* no_fault_column = "no fault";
constexpr const char* as_written_column = "as written";

std::vector<std::string> titles_of(const Columns& columns) {
  std::vector<std::string> titles{no_fault_column};
  if (columns.as_written) titles.emplace_back(as_written_column);
  for (const std::string& fault : columns.faults) {
    for (const Question& question : fault_questions(fault)) titles.push_back(question.column);
  }
  return titles;
}

/// Checks each margin's breaking variant again, this time for a short trace.
std::vector<std::vector<Finding>> traces_for(const std::vector<Survey>& surveys,
                                             const Resources& resources) {
  std::vector<std::vector<Finding>> traces(surveys.size());
  std::vector<Job> jobs;
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    const Survey& survey = surveys[i];
    traces[i].resize(survey.margins.size());
    for (std::size_t n = 0; n < survey.margins.size(); ++n) {
      if (!survey.margins[n].breaking) continue;
      jobs.push_back({survey.subject, survey.questions[n].key, [&, i, n](Checker& checker) {
                        traces[i][n] = checker.check(survey.margins[n].breaking.value().scenario,
                                                     survey.property, /*shrink=*/true);
                      }});
    }
  }
  // The margins may have used up the time limit, and their cells still need traces.
  Resources extended = resources;
  extended.time_limit += resources.time_limit / 4;
  run_jobs(jobs, extended);
  return traces;
}

/// One design's part of the document.
class Design {
 public:
  Design(const Subject& subject, const std::vector<std::string>& titles)
      : subject_(subject), titles_(titles) {
    results_.push_back(result_of(subject));
  }

  void add_row(const Survey& survey, const std::vector<Finding>& traces) {
    const LoadedScenario& design = subject_.loaded.value();
    std::map<std::string, Json> cells;
    cells[as_written_column] = plain_cell(survey.as_written, 0);
    const Json faultless = cells[no_fault_column] =
        plain_cell(survey.without_faults, design.scenario.faults.empty()
                                              ? 0
                                              : add_trace(design.without_faults(), "no fault",
                                                          survey.property, survey.without_faults));
    for (std::size_t n = 0; n < survey.margins.size(); ++n) {
      const Margin& margin = survey.margins[n];
      Json& cell = cells[survey.questions[n].column];
      cell = {{"verdict", name_of(margin.verdict)}, {"text", margin.brief}};
      if (faultless.contains("result")) cell["result"] = faultless["result"];
      if (traces[n].verdict == Verdict::violated) {
        cell["result"] =
            add_trace(margin.breaking.value(), margin.breaking_name, survey.property, traces[n]);
      }
    }
    Json row{{"design", subject_.name}, {"result", 0}, {"property", survey.property}};
    for (const std::string& title : titles_) {
      row["cells"].push_back(cells.contains(title) ? cells[title] : Json{{"text", "n/a"}});
    }
    rows_.push_back(std::move(row));
  }

  [[nodiscard]] Json part() const { return {{"results", results_}, {"rows", rows_}}; }

 private:
  static Json plain_cell(const Finding& finding, std::size_t result) {
    Json cell{{"verdict", name_of(finding.verdict)}, {"text", name_of(finding.verdict)}};
    if (finding.verdict == Verdict::violated) cell["result"] = result;
    return cell;
  }

  /// The index of the new result, if the finding has a trace.
  std::size_t add_trace(const LoadedScenario& variant, const std::string& fault,
                        const std::string& property, const Finding& finding) {
    if (finding.verdict != Verdict::violated) return 0;
    Subject cell{
        .name = subject_.name + ", with " + fault, .file = subject_.file, .loaded = variant};
    cell.effort.states = finding.states;
    Json& outcome = cell.properties[property] = outcome_of(variant.scenario, property, finding);
    outcome["expected"] = name_of(Verdict::violated);
    results_.push_back(result_of(cell));
    results_.back()["cell"] = true;
    return results_.size() - 1;
  }

  const Subject& subject_;
  const std::vector<std::string>& titles_;
  Json results_ = Json::array();
  Json rows_ = Json::array();
};

Json shifted(Json row, std::int64_t by) {
  row["result"] = row.at("result").get<std::int64_t>() + by;
  for (Json& cell : row.at("cells")) {
    if (cell.contains("result")) cell["result"] = cell["result"].get<std::int64_t>() + by;
  }
  return row;
}

}  // namespace

Columns columns_for(const std::vector<Subject>& designs, const std::vector<std::string>& wanted) {
  std::vector<std::string> listed;
  std::vector<std::string> applicable;
  for (const Subject& design : designs) {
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

Json compare(std::vector<Subject>& designs, const Columns& columns, const Resources& resources) {
  std::vector<Survey> surveys;
  for (Subject& design : designs) {
    if (!design.sound()) continue;
    for (const std::string& property : design.loaded.value().scenario.properties) {
      surveys.push_back({&design, property, questions_on(design.loaded.value(), columns.faults)});
    }
  }
  conduct(surveys, resources);
  const std::vector<std::vector<Finding>> traces = traces_for(surveys, resources);

  const std::vector<std::string> titles = titles_of(columns);
  std::vector<Json> parts;
  for (const Subject& subject : designs) {
    Design design(subject, titles);
    for (std::size_t i = 0; i < surveys.size(); ++i) {
      if (surveys[i].subject == &subject && subject.sound()) design.add_row(surveys[i], traces[i]);
    }
    parts.push_back(design.part());
  }
  Json document = document_of("compare", {});
  document["comparison"]["columns"] = titles;
  set_designs(document, parts);
  return document;
}

std::vector<Json> designs_in(const Json& document) {
  std::vector<Json> designs;
  std::int64_t index = 0;
  for (const Json& result : document.at("results")) {
    if (designs.empty() || !result.contains("cell")) {
      designs.push_back({{"results", Json::array()}, {"rows", Json::array()}});
      for (const Json& row : document.at("comparison").at("rows")) {
        if (row.at("result") == index) designs.back()["rows"].push_back(shifted(row, -index));
      }
    }
    designs.back()["results"].push_back(result);
    ++index;
  }
  return designs;
}

void set_designs(Json& document, const std::vector<Json>& designs) {
  Json results = Json::array();
  Json rows = Json::array();
  for (const Json& design : designs) {
    for (const Json& row : design.at("rows")) rows.push_back(shifted(row, std::ssize(results)));
    for (const Json& result : design.at("results")) results.push_back(result);
  }
  document["results"] = std::move(results);
  document["comparison"]["rows"] = std::move(rows);
}

}  // namespace locksim::analysis
