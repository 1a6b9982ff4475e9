#include <fmt/core.h>

#include <algorithm>

#include "analysis/margins/query.hpp"
#include "analysis/outcome.hpp"
#include "models/scenario/catalog.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::analysis {
namespace {

/// Rates are searched in hundredths of a percent.
constexpr std::int64_t rate_steps = 10'000;
constexpr std::int64_t highest_rate = rate_steps / 2;

/// One way in which a kind of fault strikes.
struct Trial {
  std::string fault;
  std::string noun;                   ///< "forward clock jump".
  std::vector<std::string> settings;  ///< Over those in the file.
  std::string size_field;             ///< Empty if it has no size.
  FieldType size_type = FieldType::duration;
  std::string left_out;  ///< A setting of the file that does not apply.
};

std::string rate_text(std::int64_t steps) {
  return format_rate(static_cast<double>(steps) / rate_steps);
}

std::string capitalised(std::string text) {
  text[0] = static_cast<char>(std::toupper(text[0]));
  return text;
}

class FaultSearch {
 public:
  FaultSearch(VariantChecker& variants, const Trial& trial)
      : variants_(variants), trial_(trial), alone_(variants.design) {
    for (const Fault& listed : variants.design.scenario.faults) {
      if (listed.name == trial.fault) {
        times_ += listed.max;
      } else {
        alone_ = alone_.without_fault(listed.name);
        others_listed_ = true;
      }
    }
    if (!trial.left_out.empty())
      alone_ = alone_.without_field("faults." + trial.fault + "." + trial.left_out);
    const int cap = variants.design.scenario.max_faults;
    times_ = std::max(cap == unlimited ? times_ : std::min(times_, cap), 1);
  }

  MarginFinding answer() {
    if (variants_.without_faults.verdict == Verdict::violated) return already_broken();
    if (hit_limit(variants_.without_faults.reason)) {
      variants_.doubt = "even with no fault, " + cause_of(variants_.without_faults);
      return variants_.margin({}, "");
    }
    if (trial_.size_field.empty()) return yes_or_no();
    return trial_.size_type == FieldType::range ? shortest_safe() : largest_survived();
  }

 private:
  [[nodiscard]] LoadedScenario variant(const std::string& size = "") const {
    std::vector<std::string> settings = trial_.settings;
    if (!size.empty()) settings.push_back(trial_.size_field + "=" + size);
    return alone_.with_fault(trial_.fault, settings);
  }

  /// "a pause", "2 times a pause".
  [[nodiscard]] std::string strikes() const {
    const std::string& noun = trial_.noun;
    if (times_ > 1) return fmt::format("{} times {}", times_, article_and(noun));
    return article_and(noun);
  }

  static std::string article_and(const std::string& noun) {
    return (noun.find_first_of("aeiou") == 0 ? "an " : "a ") + noun;
  }

  /// The file's settings that narrow the claim.
  [[nodiscard]] std::string conditions() const {
    std::vector<std::string> parts;
    for (const Assumption& given : variants_.design.assumptions) {
      if (given.is_default || !given.field.starts_with("faults." + trial_.fault + ".")) continue;
      const std::string name = given.field.substr(given.field.rfind('.') + 1);
      if (name == "on" || name == "during" || name == "task")
        parts.push_back(name + " " + given.value);
    }
    if (others_listed_) parts.emplace_back("alone");
    return parts.empty() ? "" : " (" + join(parts, ", ") + ")";
  }

  [[nodiscard]] MarginFinding already_broken() const {
    MarginFinding margin = variants_.margin({.violated = 0}, "Broken with no fault at all.");
    margin.reported.verdict = margin.verdict;
    margin.brief = "violated";
    return margin;
  }

  [[nodiscard]] MarginFinding never_strikes(const Threshold& threshold) const {
    MarginFinding margin =
        variants_.margin(threshold, capitalised(article_and(trial_.noun)) + conditions() +
                                        " can never strike here.");
    margin.brief = "never strikes";
    return margin;
  }

  MarginFinding yes_or_no() {
    const Answer answer = variants_.sample([this] { return variant(); }).answer;
    const std::string what = strikes() + conditions();
    MarginFinding margin;
    if (answer == Answer::violated) {
      margin = variants_.margin({.violated = 0},
                                capitalised(what) + " breaks " + variants_.property_words() + ".");
      margin.breaking = variant();
      margin.breaking_name = strikes();
    } else if (answer != Answer::holds) {
      margin = variants_.margin({}, "");
    } else {
      margin = variants_.faults_struck ? variants_.margin({.holds = 0}, "Survives " + what + ".")
                                       : never_strikes({.holds = 0});
    }
    if (margin.brief.empty()) margin.brief = name_of(margin.verdict);
    margin.reported.verdict = margin.verdict;
    return margin;
  }

  /// The size that each strike would need for the trace's strikes to add up to the same.
  [[nodiscard]] std::optional<Millis> size_in(const Evidence& evidence) const {
    Millis total = 0;
    for (const reports::TraceStep& step : evidence.trace) {
      if (step.fault == trial_.fault) total += std::abs(step.amount.value_or(0));
    }
    return std::max<Millis>((total + times_ - 1) / times_, 1);
  }

  MarginFinding largest_survived() {
    const bool is_rate = trial_.size_type == FieldType::rate;
    const auto shown = is_rate ? rate_text : duration_text;
    const auto written = is_rate ? rate_text : format_duration;
    VariantChecker::Hint hint;
    if (!is_rate) hint = [this](const Evidence& evidence) { return size_in(evidence); };
    const std::int64_t ceiling = is_rate ? highest_rate : ceiling_of(variants_.design);
    const Threshold found = find_threshold(1, ceiling, [&](std::int64_t size) {
      return variants_.sample([&] { return variant(written(size)); }, hint);
    });
    if (found.holds == ceiling && !variants_.faults_struck) return never_strikes(found);

    const auto of_size = [&](std::int64_t size) { return strikes() + " of " + shown(size); };
    const std::string breaks = " breaks " + variants_.property_words() + ".";
    std::string text;
    std::string brief;
    if (found.holds) {
      text = "Survives " + of_size(*found.holds) + conditions();
      text += found.violated ? "; " + shown(*found.violated) + breaks
                             : (found.holds == ceiling ? ", the largest tried." : ".");
      brief = (found.violated ? "survives " : "holds to ") + shown(*found.holds);
    } else if (found.violated) {
      text = "Even " + of_size(*found.violated) + conditions() + breaks;
      brief = found.violated == 1 ? "violated" : "breaks at " + shown(*found.violated);
    }
    MarginFinding margin = variants_.margin(found, text);
    if (margin.brief.empty()) margin.brief = brief;
    if (found.violated) {
      margin.breaking = variant(written(*found.violated));
      margin.breaking_name = of_size(*found.violated);
    }
    return margin;
  }

  /// For a downtime, shorter is what hurts: the server is back before its locks would have ended.
  MarginFinding shortest_safe() {
    const Millis ceiling = ceiling_of(variants_.design);
    const auto from = [&](Millis least) { return variant(format_range({least, ceiling})); };
    const Threshold found = find_threshold(
        ceiling, 0, [&](Millis least) { return variants_.sample([&] { return from(least); }); });
    const std::string what = strikes() + conditions();
    const std::string breaks = " breaks " + variants_.property_words() + ".";
    std::string text;
    std::string brief = "violated";
    if (found.holds) {
      const std::string least = found.holds == 0 ? "up" : duration_text(*found.holds);
      text = fmt::format("Survives {} after {} to {}", what, least, duration_text(ceiling));
      text += found.violated ? "; one after " + duration_text(*found.violated) + breaks : ".";
      brief = found.holds == 0 ? "holds" : "safe after " + duration_text(*found.holds);
    } else if (found.violated) {
      text = capitalised(what) + ", even after " + duration_text(*found.violated) + "," + breaks;
    }
    MarginFinding margin = variants_.margin(found, text);
    if (margin.brief.empty()) margin.brief = brief;
    if (found.violated) {
      margin.breaking = from(found.holds ? *found.violated : 0);
      margin.breaking_name = strikes();
      if (found.holds) margin.breaking_name += " after " + duration_text(*found.violated);
    }
    return margin;
  }

  VariantChecker& variants_;
  const Trial& trial_;
  LoadedScenario alone_;
  int times_ = 0;
  bool others_listed_ = false;
};

/// A margin's sides are durations. A rate has percentages instead, and a fault of no size nothing.
void convert_sides(reports::Margin& margin, const Trial& trial) {
  const auto percent = [](std::optional<std::int64_t> steps) {
    return steps ? std::optional(static_cast<double>(*steps) * 100 / rate_steps) : std::nullopt;
  };
  if (trial.size_type == FieldType::rate)
    margin.percentages = {percent(margin.holds), percent(margin.violated)};
  if (margin.percentages || trial.size_field.empty()) margin.holds = margin.violated = std::nullopt;
}

MarginQuery query_for(const Trial& trial, std::string column) {
  std::string key = "faults." + trial.fault;
  if (!trial.size_field.empty()) key += "." + trial.size_field;
  return {key, std::move(column), [trial](VariantChecker& variants) {
            MarginFinding margin = FaultSearch(variants, trial).answer();
            convert_sides(margin.reported, trial);
            return margin;
          }};
}

}  // namespace

std::vector<MarginQuery> fault_queries(const std::string& fault) {
  const FaultType& type = *find_fault_type(fault);
  if (type.kind == FaultKind::node_crash) {
    return {
        query_for({.fault = fault, .noun = "node crash with no restart", .left_out = "downtime"},
                  fault),
        query_for({fault, "node restart", {}, "downtime", FieldType::range}, "node restart")};
  }
  if (type.size_fields.empty()) return {query_for({fault, in_words(fault)}, fault)};
  std::vector<MarginQuery> queries;
  for (const std::string& size : type.size_fields) {
    Trial trial{
        fault, in_words(fault), {}, size, std::ranges::find(type.fields, size, &Field::name)->type};
    std::string column = fault;
    if (type.size_fields.size() > 1) {
      trial.noun = size + " " + trial.noun;
      column += " " + size;
      for (const std::string& other : type.size_fields) {
        if (other != size) trial.settings.push_back(other + "=0");
      }
    }
    queries.push_back(query_for(trial, column));
  }
  return queries;
}

}  // namespace locksim::analysis
