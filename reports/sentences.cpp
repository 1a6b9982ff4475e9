#include "reports/sentences.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/ownership.hpp"
#include "reports/row_text.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

std::string clients_text(const Property& property) {
  if (property.clients == any_number) return "any number of clients";
  if (property.verdict == Verdict::violated && !property.actors.empty()) {
    return "with " +
           count_text(std::ranges::count(property.actors, Role::client, &Actor::role), "client");
  }
  std::string count = count_text(property.clients, "client");
  if (property.verdict != Verdict::inconclusive) return count;
  return count + (property.runs > 0 ? " simulated" : " covered");
}

}  // namespace

std::vector<AssumptionGroup> group_assumptions(const Result& result) {
  std::vector<AssumptionGroup> groups;
  for (const auto& [field, value, is_default] : result.assumptions) {
    const std::size_t dot = field.find('.');
    const std::string topic = dot == std::string::npos ? "run" : field.substr(0, dot);
    auto group = std::ranges::find(groups, topic, &AssumptionGroup::topic);
    if (group == groups.end()) group = groups.insert(group, {topic, {}});
    group->settings.push_back(
        fmt::format("{}={}{}", field.substr(dot + 1), value, is_default ? "*" : ""));
  }
  return groups;
}

std::string expectation_text(const Property& property) {
  if (property.expected != Verdict::violated) return "";
  return property.verdict == Verdict::violated ? "as expected" : "expected to be violated";
}

std::string verdict_notes(const Property& property) {
  std::vector<std::string> notes;
  if (property.clients != 0) notes.push_back(clients_text(property));
  if (const std::string note = expectation_text(property); !note.empty()) notes.push_back(note);
  if (property.seed) notes.push_back(fmt::format("seed {}", *property.seed));
  if (property.replayed == ReplayOutcome::as_saved) notes.emplace_back("replayed as saved");
  return notes.empty() ? "" : " (" + join(notes, ", ") + ")";
}

bool has_trace(const Document& document) {
  return std::ranges::any_of(document.results, [](const Result& result) {
    return std::ranges::any_of(result.properties, has_story);
  });
}

std::vector<std::string> compared_properties(const Comparison& comparison) {
  std::vector<std::string> properties;
  for (const ComparisonRow& row : comparison.rows) {
    if (std::ranges::count(properties, row.property) == 0) properties.push_back(row.property);
  }
  return properties;
}

const Property* evidence_for(const Document& document, const ComparisonRow& row, const Cell& cell) {
  if (!cell.result) return nullptr;
  const std::vector<Property>& properties = document.results[*cell.result].properties;
  const auto found = std::ranges::find(properties, row.property, &Property::name);
  return found != properties.end() && has_story(*found) ? &*found : nullptr;
}

std::string outcome_text(const Property& property) {
  return property.headline.empty() ? property.summary : property.headline_and_cause();
}

bool has_story(const Property& property) { return !property.trace.empty(); }

std::vector<std::string> legend(const Property& property, const std::vector<Row>& rows) {
  const Ownership ownership(property);
  const auto any = [&](auto test) { return std::ranges::any_of(rows, test); };
  std::vector<std::string> phrases;
  if (any([](const Row& row) { return row.mark == Mark::fault; })) phrases.emplace_back("! fault");
  if (property.violation) phrases.emplace_back("X violation");
  if (!ownership.servers().empty()) {
    phrases.push_back(fmt::format(
        "keys: whose {} {} store{}{}",
        ownership.locks().size() > 1 ? join(ownership.locks(), "/") : "lock",
        actor_list(property, ownership.servers()), ownership.servers().size() == 1 ? "s" : "",
        any([](const Row& row) { return (" " + row.keys + " ").find(" x ") != std::string::npos; })
            ? " (x: down)"
            : ""));
  }
  phrases.emplace_back("trusts: who acts as the holder");
  if (any([](const Row& row) { return row.trusts.find('?') != std::string::npos; })) {
    phrases.emplace_back("?: its lease is over");
  }
  return phrases;
}

std::string margin_text(const Margin& margin) {
  if (!margin.text.empty()) return margin.text;
  std::vector<std::string> parts;
  if (margin.holds) parts.push_back("holds at " + duration_text(*margin.holds));
  if (margin.violated) parts.push_back("violated at " + duration_text(*margin.violated));
  if (parts.empty()) parts.emplace_back(name_of(margin.verdict.value_or(Verdict::inconclusive)));
  return join(parts, "; ");
}

std::vector<std::string> fix_texts(const std::vector<Fix>& fixes) {
  if (fixes.empty()) return {"None of the changes that were tried makes it hold."};
  std::vector<std::string> lines;
  for (const Fix& fix : fixes) {
    std::vector<std::string> options;
    for (const std::string& setting : fix.set) options.push_back("--set " + shell_word(setting));
    lines.push_back(options.empty() ? fix.text
                                    : fmt::format("{} ({})", fix.text, join(options, " ")));
  }
  return lines;
}

std::string cell_text(const Cell& cell) {
  if (!cell.text.empty()) return cell.text;
  return cell.verdict ? std::string(name_of(*cell.verdict)) : "-";
}

std::string effort_text(const Stats& stats) {
  if (stats.runs > 0) return fmt::format("Simulated {}.", count_text(stats.runs, "run"));
  if (stats.states > 0) return fmt::format("Searched {}.", count_text(stats.states, "state"));
  return "";
}

void Tally::add(const Result& result) {
  if (!result.error.empty()) ++unreadable;
  for (const Property& property : result.properties) {
    if (property.verdict == Verdict::inconclusive) {
      ++(property.only_simulated() ? unbroken : inconclusive);
    } else {
      ++(property.surprising() ? surprising : expected);
    }
  }
}

std::string totals_text(const Document& document) {
  Tally tally;
  for (const Result& result : document.results) tally.add(result);
  std::string text =
      fmt::format("{}: {} as expected", count_text(document.results.size(), "scenario"),
                  count_text(tally.expected, "verdict"));
  if (tally.surprising > 0) text += fmt::format(", {} not", tally.surprising);
  if (tally.unbroken > 0) text += fmt::format(", {} with no violation found", tally.unbroken);
  if (tally.inconclusive > 0) text += fmt::format(", {} inconclusive", tally.inconclusive);
  if (tally.unreadable > 0)
    text += fmt::format("; {} in error", count_text(tally.unreadable, "file"));
  return text + ".";
}

}  // namespace locksim::reports
