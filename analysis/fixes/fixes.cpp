#include "analysis/fixes/fixes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>

#include "analysis/margins/question.hpp"
#include "models/errors.hpp"
#include "reports/text.hpp"
#include "sim/text/duration.hpp"

namespace locksim {
const std::map<std::string_view, std::string_view>& fix_files();
}

namespace locksim::analysis {
namespace {

constexpr Millis second = 1000;

bool lists(const Json& list, const std::string& value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

/// An empty list of values matches any.
bool has_value(const LoadedScenario& design, const std::string& field, const Json& values) {
  const auto given = std::ranges::find(design.assumptions, field, &Assumption::field);
  return given != design.assumptions.end() && (values.empty() || lists(values, given->value));
}

bool applies(const Json& candidate, const LoadedScenario& design, const std::string& property) {
  const Json when = candidate.value("when", Json::object());
  const Json unless = candidate.value("unless", Json::object());
  for (const auto& condition : when.items()) {
    if (!has_value(design, condition.key(), condition.value())) return false;
  }
  for (const auto& condition : unless.items()) {
    if (has_value(design, condition.key(), condition.value())) return false;
  }
  return candidate.contains("for") ? lists(candidate["for"], property) : property != "availability";
}

/// The scenario as its author wrote it, so that defaults follow the fields that a fix changes.
LoadedScenario design_of(const Json& result) {
  LoadOptions options;
  for (const Json& field : result.value("defaults", Json::array())) {
    if (!field.is_string()) continue;
    // Only a field that is there can be removed.
    options.overrides.push_back(field.get<std::string>() + "=0");
    options.overrides.push_back(field.get<std::string>() + "=null");
  }
  return load_saved_scenario(result.value("scenario", Json()), result.value("file", ""), options);
}

struct Attempt {
  const Json* candidate = nullptr;
  Json fix;  ///< Null unless it holds.
  bool stopped = false;
};

struct Case {
  Json* outcome = nullptr;
  std::string property;
  std::vector<std::string> must_still_hold;
  std::deque<Attempt> attempts;
};

Answer verify(Checker& checker, const LoadedScenario& design, const std::string& property,
              const std::vector<std::string>& overrides) {
  Inquiry inquiry{design, property, checker};
  return inquiry.sample([&] { return design.with(overrides); }).answer;
}

/// A range keeps its width. Whole seconds are what people configure, and save ten checks.
Answer lengthen(Checker& checker, const LoadedScenario& design, const std::string& property,
                const std::string& name, std::vector<std::string>& overrides, std::string& text) {
  const auto field = std::ranges::find(design.time_fields, name, &TimeField::field);
  if (field == design.time_fields.end()) return Answer::unknown;
  const Millis width = field->value.max - field->value.min;
  const auto setting = [&](Millis seconds) {
    return std::vector{name + "=" + format_range({seconds * second, seconds * second + width})};
  };
  const Probe probe = [&](Millis seconds) {
    return Sample{verify(checker, design, property, setting(seconds))};
  };
  const Millis shortest = field->value.min / second + 1;
  const Millis longest =
      std::max(std::min(2 * ceiling_of(design), sim::longest_duration - width) / second, shortest);
  const Answer at_longest = probe(longest).answer;
  if (at_longest != Answer::holds) return at_longest;
  const Millis enough = find_threshold(longest, shortest, probe).holds.value_or(longest);
  overrides = setting(enough);
  text = fmt::format(fmt::runtime(text), duration_text(enough * second));
  return Answer::holds;
}

void try_fix(Checker& checker, const LoadedScenario& design, const Case& broken, Attempt& attempt) {
  const Json& candidate = *attempt.candidate;
  std::string text = candidate.at("text");
  auto overrides = candidate.value("set", std::vector<std::string>());
  Answer answer =
      candidate.contains("longer")
          ? lengthen(checker, design, broken.property, candidate["longer"], overrides, text)
          : verify(checker, design, broken.property, overrides);
  for (const std::string& other : broken.must_still_hold) {
    if (answer == Answer::holds) answer = verify(checker, design, other, overrides);
  }
  attempt.stopped = answer == Answer::stop;
  if (answer == Answer::holds) attempt.fix = {{"set", overrides}, {"text", text}};
}

/// Whether `fix` is one that is already listed, with more besides.
bool is_needless(const Json& fix, const std::deque<Attempt>& attempts) {
  return std::ranges::any_of(attempts, [&fix](const Attempt& other) {
    if (other.fix.is_null() || other.fix["set"].size() >= fix["set"].size()) return false;
    return std::all_of(other.fix["set"].begin(), other.fix["set"].end(),
                       [&fix](const Json& setting) { return lists(fix["set"], setting); });
  });
}

std::vector<Case> cases_in(Json& result) {
  std::vector<Case> cases;
  if (result.contains("error") || !result.contains("properties")) return cases;
  std::vector<std::string> holding;
  for (const auto& entry : result["properties"].items()) {
    if (entry.value().at("verdict") == "holds") holding.push_back(entry.key());
  }
  for (const auto& entry : result["properties"].items()) {
    if (entry.value()["verdict"] == "violated" && !entry.value().contains("fixes")) {
      cases.push_back({&entry.value(), entry.key(), holding});
    }
  }
  return cases;
}

}  // namespace

bool add_fixes(Json& document, const Resources& resources) {
  const Json candidates = Json::parse(fix_files().at("fixes.json"), nullptr, true, true);
  std::deque<Subject> subjects;
  std::deque<Case> cases;
  std::vector<Job> jobs;
  for (Json& result : document.at("results")) {
    std::vector<Case> found = cases_in(result);
    if (found.empty()) continue;
    Subject& subject = subjects.emplace_back(
        Subject{.name = result.value("name", ""), .loaded = design_of(result)});
    const LoadedScenario& design = subject.loaded.value();
    for (Case& next : found) {
      Case& broken = cases.emplace_back(std::move(next));
      for (const Json& candidate : candidates) {
        if (!applies(candidate, design, broken.property)) continue;
        Attempt& attempt = broken.attempts.emplace_back(Attempt{&candidate});
        jobs.push_back({&subject, "fixes",
                        [&](Checker& checker) { try_fix(checker, design, broken, attempt); }});
      }
    }
  }
  run_jobs(jobs, resources);
  for (const Subject& subject : subjects) {
    if (!subject.sound()) throw std::runtime_error(subject.name + ": " + subject.error);
  }

  bool complete = true;
  for (const Case& broken : cases) {
    Json fixes = Json::array();
    for (const Attempt& attempt : broken.attempts) {
      if (attempt.fix.is_null() || is_needless(attempt.fix, broken.attempts)) continue;
      fixes.push_back(attempt.fix);
    }
    const bool stopped = std::ranges::any_of(broken.attempts, &Attempt::stopped);
    complete = complete && !stopped;
    if (!fixes.empty() || !stopped) (*broken.outcome)["fixes"] = std::move(fixes);
  }
  return complete;
}

}  // namespace locksim::analysis
