#include <fmt/core.h>

#include <algorithm>

#include "analysis/margins/survey.hpp"
#include "cli/commands/options.hpp"
#include "cli/commands/task.hpp"
#include "models/errors.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::cli {
namespace {

/// Any field that --set takes will do, even one that the file does not have.
Question varying(const LoadedScenario& design, const std::string& name) {
  const auto named = [&name](const TimeField& field) { return same_name(field.field, name); };
  const auto present = std::ranges::find_if(design.time_fields, named);
  if (present != design.time_fields.end()) return field_question(*present, present->field);

  // The loader knows which fields the name stands for: they are those that take on the value.
  constexpr Range telltale{1009, 1009};
  try {
    const LoadedScenario changed = design.with({name + "=" + format_range(telltale)});
    const auto field = std::ranges::find(changed.time_fields, telltale, &TimeField::value);
    if (field != changed.time_fields.end()) {
      const auto old = std::ranges::find(design.time_fields, field->field, &TimeField::field);
      return field_question(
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

std::vector<Survey> plan(Subject& subject, const Arguments& arguments,
                         const std::vector<std::string>& faults) {
  const LoadedScenario& design = subject.loaded.value();
  const bool everything = faults.empty() && !arguments.has("--vary");
  std::vector<Question> questions;
  for (const std::string& fault : faults) {
    if (std::ranges::count(design.applicable_faults, fault) > 0) continue;
    throw InputError(fmt::format("--fault: {} cannot strike {}. {}", fault, in_quotes(subject.name),
                                 suggestion("", design.applicable_faults)));
  }
  if (everything || !faults.empty()) questions = questions_on(design, faults);
  if (everything) std::ranges::move(setting_questions(design), std::back_inserter(questions));
  for (const std::string& field : arguments.values("--vary")) {
    questions.push_back(varying(design, field));
  }

  std::vector<Survey> surveys;
  for (const std::string& property : design.scenario.properties) {
    surveys.push_back({&subject, property, questions, everything});
  }
  if (!everything) return surveys;
  const auto available = std::ranges::find(surveys, "availability", &Survey::property);
  if (available != surveys.end()) {
    available->questions.push_back(outage_question());
  } else if (!arguments.has("--property")) {
    surveys.push_back({&subject, "availability", {outage_question()}});
  }
  return surveys;
}

ExitStatus run_margins(const Arguments& arguments) {
  Task task("margins", arguments);
  const std::vector<std::string> faults = faults_from(arguments);
  std::vector<Subject> subjects = task.load();
  task.keep_share(subjects);
  std::vector<Survey> surveys;
  for (Subject& subject : subjects) {
    if (!subject.sound()) continue;
    try {
      std::ranges::move(plan(subject, arguments, faults), std::back_inserter(surveys));
    } catch (const InputError& error) {
      subject.error = error.what();
    }
  }
  conduct(surveys, task.resources());
  return task.finish(document_of("margins", subjects));
}

}  // namespace

Command margins_command() {
  return {"margins",
          "Find the most that a design survives, to the millisecond",
          {"locksim margins lock.json", "locksim margins lock.json --fault pause",
           "locksim margins lock.json --vary lock.ttl --property mutual-exclusion"},
          scenario_operands(),
          with_scenario_options(
              {{"--vary", "FIELD", "Only this duration; repeatable", true}, fault_option()}),
          run_margins};
}

}  // namespace locksim::cli
