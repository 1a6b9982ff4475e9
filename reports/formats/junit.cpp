#include "reports/formats/junit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/formats/terminal.hpp"
#include "reports/sentences.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

struct Case {
  std::string name;
  std::string outcome;  ///< The element that says why it did not pass, if it did not.
  std::string message;
  std::string output;
};

struct Suite {
  std::string name;
  std::vector<Case> cases;
};

/// What was asked for is a measurement, so only the lack of one fails.
Case measurement(std::string name, std::optional<Verdict> verdict, const std::string& text) {
  return {std::move(name), verdict == Verdict::inconclusive ? "error" : "", text, text};
}

std::string outcome_of(const Property& property, AnalysisKind command) {
  if (property.replayed == ReplayOutcome::differently) return "failure";
  if (property.verdict == Verdict::inconclusive) {
    const bool not_run = command == AnalysisKind::replay && !property.replayed;
    return property.only_simulated() || not_run ? "skipped" : "error";
  }
  return property.surprising() && command != AnalysisKind::replay &&
                 command != AnalysisKind::margins
             ? "failure"
             : "";
}

Suite suite_of(const Result& result, AnalysisKind command, const Options& options) {
  Suite suite{result.file.empty() ? result.name : result.file, {}};
  if (!result.error.empty())
    suite.cases.push_back({"input", "error", split(result.error, '\n').front(), result.error});
  for (const Property& property : result.properties) {
    suite.cases.push_back({property.name, outcome_of(property, command),
                           fmt::format("{}{}: {}", name_of(property.verdict),
                                       verdict_notes(property), outcome_text(property)),
                           render_property(result, property, {.verbose = options.verbose})});
    for (const Margin& margin : property.margins_found()) {
      suite.cases.push_back(
          measurement(property.name + ": " + margin.field, margin.verdict, margin_text(margin)));
    }
  }
  return suite;
}

std::vector<Suite> suites_of(const Comparison& comparison) {
  std::vector<Suite> suites;
  for (const ComparisonRow& row : comparison.rows) {
    if (suites.empty() || suites.back().name != row.design) suites.push_back({row.design, {}});
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const Cell& cell = row.cells[column];
      if (!cell.verdict) continue;
      suites.back().cases.push_back(measurement(row.property + ": " + comparison.columns[column],
                                                cell.verdict, cell_text(cell)));
    }
  }
  return suites;
}

std::string counts(const std::vector<Case>& cases) {
  const auto count = [&](const char* outcome) {
    return std::ranges::count(cases, outcome, &Case::outcome);
  };
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", cases.size(),
                     count("failure"), count("error"), count("skipped"));
}

std::string case_xml(const Case& test, const std::string& suite) {
  const std::string element = test.outcome.empty() ? "system-out" : test.outcome;
  return fmt::format(
      "    <testcase classname=\"{0}\" name=\"{1}\">\n      <{2}{3}>{4}</{2}>\n    </testcase>\n",
      xml_escape(suite), xml_escape(test.name), element,
      test.outcome.empty() ? "" : fmt::format(" message=\"{}\"", xml_escape(test.message)),
      xml_escape_lines(test.output));
}

}  // namespace

std::string render_junit(const Document& document, const Options& options) {
  std::vector<Suite> suites;
  if (document.comparison) suites = suites_of(*document.comparison);
  for (const Result& result : document.results) {
    if (!document.comparison || !result.error.empty())
      suites.push_back(suite_of(result, document.command, options));
  }
  std::vector<Case> all;
  std::string body;
  for (const Suite& suite : suites) {
    all.insert(all.end(), suite.cases.begin(), suite.cases.end());
    body +=
        fmt::format("  <testsuite name=\"{}\" {}>\n", xml_escape(suite.name), counts(suite.cases));
    for (const Case& test : suite.cases) body += case_xml(test, suite.name);
    body += "  </testsuite>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"locksim {}\" "
      "{}>\n{}</testsuites>\n",
      name_of(document.command), counts(all), body);
}

}  // namespace locksim::reports
