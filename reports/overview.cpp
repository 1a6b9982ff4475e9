#include "reports/overview.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "reports/sentences.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

OverviewCell words(std::string text) { return {{.text = std::move(text)}}; }

int calm(const Property* property) {
  if (property->surprising()) return property->verdict == Verdict::violated ? 0 : 1;
  if (property->verdict == Verdict::violated) return 2;
  return property->verdict == Verdict::inconclusive ? 3 : 4;
}

bool needs_attention(const Result& result) {
  return !result.error.empty() || std::ranges::any_of(result.properties, [](const Property& one) {
    return one.verdict != one.expected;
  });
}

/// Many faults read better downwards.
Overview with_a_row_for_each_fault(const Overview& table) {
  Overview turned{table.title, {"fault"}};
  for (const std::vector<OverviewCell>& row : table.rows)
    turned.headings.push_back(row[0].cell.text);
  for (std::size_t column = 1; column < table.headings.size(); ++column) {
    turned.rows.push_back({words(table.headings[column])});
    for (const std::vector<OverviewCell>& row : table.rows)
      turned.rows.back().push_back(row[column]);
  }
  return turned;
}

}  // namespace

std::vector<const Property*> by_urgency(const Result& result) {
  std::vector<const Property*> properties;
  for (const Property& property : result.properties) properties.push_back(&property);
  std::ranges::stable_sort(properties, {}, calm);
  return properties;
}

std::vector<Overview> comparison_overviews(const Document& document) {
  const Comparison& comparison = document.comparison.value();
  std::vector<Overview> tables;
  for (const ComparisonRow& row : comparison.rows) {
    auto table = std::ranges::find(tables, row.property, &Overview::title);
    if (table == tables.end()) {
      table = tables.insert(table, {row.property, comparison.columns});
      table->headings.insert(table->headings.begin(), "design");
    }
    table->rows.push_back({words(row.design)});
    const auto design = std::ranges::find(document.results, row.design, &Result::name);
    if (design != document.results.end()) {
      table->rows.back()[0].cell.result = design - document.results.begin();
    }
    for (const Cell& cell : row.cells) {
      table->rows.back().push_back({{cell.verdict, cell_text(cell), cell.result}, row.property});
    }
  }
  constexpr std::size_t most_columns = 8;
  for (Overview& table : tables) {
    if (comparison.columns.size() > std::max(most_columns, table.rows.size())) {
      table = with_a_row_for_each_fault(table);
    }
  }
  return tables;
}

Overview index_overview(const Document& document) {
  std::vector<std::size_t> order(document.results.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(), [&](std::size_t index) {
    return needs_attention(document.results[index]);
  });
  Overview table{.headings = {"scenario", "property", "verdict", "what happens"}};
  for (const std::size_t index : order) {
    const Result& result = document.results[index];
    OverviewCell name{{.text = result.name.empty() ? result.file : result.name, .result = index}};
    if (!result.error.empty()) {
      table.rows.push_back(
          {name, {}, {{Verdict::inconclusive, "error"}}, words(split(result.error, '\n')[0])});
    }
    for (const Property* property : by_urgency(result)) {
      std::string verdict(name_of(property->verdict));
      const std::string note = expectation_text(*property);
      if (!note.empty()) verdict += ", " + note;
      table.rows.push_back({std::exchange(name, {}),
                            words(property->name),
                            {{property->verdict, verdict, index}, property->name},
                            words(property->verdict == Verdict::holds ? ""
                                  : property->headline.empty()        ? property->summary
                                                                      : property->headline)});
    }
  }
  return table;
}

Overview margins_overview(const Property& property) {
  Overview table{.headings = {"what varies", "holds at", "violated at", "in words"}};
  for (const Margin& margin : property.margins_found()) {
    const auto side = [&](Verdict verdict, std::optional<Millis> size) {
      if (size) return OverviewCell{{verdict, duration_text(*size)}};
      return margin.verdict == verdict ? OverviewCell{{verdict, std::string(name_of(verdict))}}
                                       : OverviewCell{};
    };
    table.rows.push_back({words(margin.field), side(Verdict::holds, margin.holds),
                          side(Verdict::violated, margin.violated), words(margin_text(margin))});
  }
  return table;
}

}  // namespace locksim::reports
