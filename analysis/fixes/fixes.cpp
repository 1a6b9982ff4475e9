#include "analysis/fixes/fixes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "analysis/fixes/candidates.hpp"
#include "analysis/margins/variant_checker.hpp"
#include "models/errors.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::analysis {
namespace {

constexpr Millis second = 1000;

struct Attempt {
  const FixCandidate* candidate = nullptr;
  std::optional<reports::Fix> fix;  ///< Empty unless it holds.
  bool stopped = false;
};

struct Case {
  Property* outcome = nullptr;
  std::vector<std::string> must_still_hold;
  std::deque<Attempt> attempts;
};

Answer verify(Checker& checker, const LoadedScenario& design, const std::string& property,
              const std::vector<std::string>& overrides) {
  VariantChecker variants{design, property, checker};
  return variants.sample([&] { return design.with(overrides); }).answer;
}

/// A range keeps its width. Whole seconds are what people configure, and save ten checks.
Answer lengthen(Checker& checker, const LoadedScenario& design, const std::string& property,
                const std::string& name, reports::Fix& fix) {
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
  fix.set = setting(enough);
  fix.text = fmt::format(fmt::runtime(fix.text), duration_text(enough * second));
  return Answer::holds;
}

void try_fix(Checker& checker, const LoadedScenario& design, const Case& broken, Attempt& attempt) {
  const FixCandidate& candidate = *attempt.candidate;
  reports::Fix fix{candidate.set, candidate.text};
  Answer answer = candidate.longer.empty()
                      ? verify(checker, design, broken.outcome->name, fix.set)
                      : lengthen(checker, design, broken.outcome->name, candidate.longer, fix);
  for (const std::string& other : broken.must_still_hold) {
    if (answer == Answer::holds) answer = verify(checker, design, other, fix.set);
  }
  attempt.stopped = answer == Answer::stop;
  if (answer == Answer::holds) attempt.fix = std::move(fix);
}

/// Whether `fix` is one that is already listed, with more besides.
bool is_needless(const reports::Fix& fix, const std::deque<Attempt>& attempts) {
  return std::ranges::any_of(attempts, [&fix](const Attempt& other) {
    if (!other.fix || other.fix->set.size() >= fix.set.size()) return false;
    return std::ranges::all_of(other.fix->set, [&fix](const std::string& setting) {
      return std::ranges::count(fix.set, setting) > 0;
    });
  });
}

std::vector<Case> cases_in(Result& result) {
  std::vector<std::string> holding;
  for (const Property& property : result.properties) {
    if (property.verdict == Verdict::holds) holding.push_back(property.name);
  }
  std::vector<Case> cases;
  for (Property& property : result.properties) {
    if (property.verdict == Verdict::violated && !property.fixes)
      cases.push_back({&property, holding});
  }
  return cases;
}

}  // namespace

bool add_fixes(Document& document, const Resources& resources) {
  std::deque<ScenarioRun> scenarios;
  std::deque<Case> cases;
  std::vector<Job> jobs;
  for (Result& result : document.results) {
    std::vector<Case> found = cases_in(result);
    if (found.empty()) continue;
    // Without its defaults, so that they follow the fields that a fix changes.
    ScenarioRun& run = scenarios.emplace_back(
        ScenarioRun{.name = result.name,
                    .loaded = scenario_of(result, result.file, {.left_out = result.defaults})});
    const LoadedScenario& design = run.loaded.value();
    for (Case& next : found) {
      Case& broken = cases.emplace_back(std::move(next));
      for (const FixCandidate& candidate : fix_candidates()) {
        if (!candidate.applies(design, broken.outcome->name)) continue;
        Attempt& attempt = broken.attempts.emplace_back(Attempt{&candidate});
        jobs.push_back(
            {&run, "fixes", [&](Checker& checker) { try_fix(checker, design, broken, attempt); }});
      }
    }
  }
  run_jobs(jobs, resources);
  for (const ScenarioRun& run : scenarios) {
    if (!run.ok()) throw std::runtime_error(run.name + ": " + run.error);
  }

  bool complete = true;
  for (const Case& broken : cases) {
    std::vector<reports::Fix> fixes;
    for (const Attempt& attempt : broken.attempts) {
      if (attempt.fix && !is_needless(*attempt.fix, broken.attempts)) fixes.push_back(*attempt.fix);
    }
    const bool stopped = std::ranges::any_of(broken.attempts, &Attempt::stopped);
    complete = complete && !stopped;
    if (!fixes.empty() || !stopped) broken.outcome->fixes = std::move(fixes);
  }
  return complete;
}

}  // namespace locksim::analysis
