#include <fmt/core.h>

#include <algorithm>

#include "analysis/margins/query.hpp"
#include "models/scenario/catalog.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::analysis {
namespace {

bool is_work(const std::string& field) { return field.ends_with(".work"); }
bool is_ttl(const std::string& field) { return field.ends_with("lock.ttl"); }

bool is_fault_size(const std::string& field) {
  return std::ranges::any_of(fault_types(), [&field](const FaultType& type) {
    return field.starts_with("faults." + type.name + ".") &&
           std::ranges::count(type.size_fields, field.substr(field.rfind('.') + 1)) > 0;
  });
}

/// How long the longest critical section in the trace had lasted when it ended or was intruded on.
std::optional<Millis> work_in(const Evidence& evidence) {
  const Millis violated_at = evidence.violation.value().start;
  Millis longest = 0;
  for (const reports::TraceInterval& interval : evidence.intervals) {
    if (interval.kind != reports::IntervalKind::critical_section) continue;
    longest = std::max(longest,
                       std::min(interval.end.value_or(violated_at), violated_at) - interval.start);
  }
  return longest;
}

/// "at 5 s and at 3 longer values tried, up to 30 s": no more than was checked.
std::string points_text(const Threshold& found, Answer answer, Millis edge) {
  std::vector<Millis> points;
  for (const auto& [value, given] : found.checked) {
    if (given == answer) points.push_back(value);
  }
  if (points.size() == 1) return "at " + duration_text(edge);
  return fmt::format("at the {} values tried from {} to {}", points.size(),
                     duration_text(points.front()), duration_text(points.back()));
}

class FieldSearch {
 public:
  FieldSearch(VariantChecker& variants, const TimeField& field)
      : variants_(variants), field_(field), ceiling_(ceiling_of(variants.design)) {}

  MarginFinding answer() {
    if (is_fault_size(field_.field)) return up_to(1, find_threshold(1, ceiling_, exactly()));
    if (!field_.is_range) return point_by_point();
    const Millis least = field_.value.min;
    const Threshold found = find_threshold(least, ceiling_, [&](Millis most) {
      return variants_.sample(
          [&] {
            return with(format_range({least, most}));
          },
          is_work(field_.field) ? work_in : VariantChecker::Hint());
    });
    const bool nothing_is_safe = !found.holds && !found.stopped;
    if (nothing_is_safe && (least > 0 || !is_work(field_.field))) return point_by_point();
    return up_to(least, found);
  }

 private:
  [[nodiscard]] LoadedScenario with(const std::string& value) const {
    return variants_.design.with({field_.field + "=" + value});
  }

  Probe exactly() {
    return [this](Millis value) {
      return variants_.sample([&] { return with(format_duration(value)); });
    };
  }

  /// A wider range allows every run that a narrower one does, so one proof covers them all.
  [[nodiscard]] MarginFinding up_to(Millis least, const Threshold& found) const {
    const std::string noun = is_work(field_.field) ? "work" : field_.field;
    const std::string breaks = " breaks " + variants_.property_words() + ".";
    std::string text;
    if (found.holds) {
      text = fmt::format("Holds with {} {}{}", noun,
                         least > 1 ? "from " + duration_text(least) + " to " : "up to ",
                         duration_text(*found.holds));
      text += found.violated ? "; " + duration_text(*found.violated) + breaks
                             : (found.holds == ceiling_ ? ", the longest tried." : ".");
    } else if (found.violated) {
      text = fmt::format("Even {} of {}{}", noun, duration_text(*found.violated), breaks);
    }
    return variants_.margin(found, text);
  }

  MarginFinding point_by_point() {
    const Millis start = field_.is_range ? field_.value.min : field_.value.max;
    const Probe probe = exactly();
    // Longer is the usual remedy and shorter the usual risk, so look that way first.
    const Sample first = probe(start);
    const bool safe = first.answer == Answer::holds;
    const Millis shortest = std::min<Millis>(start, field_.is_range ? 0 : 1);
    const Millis longest = safe && is_ttl(field_.field) ? start : ceiling_;
    const Threshold found =
        find_change(start, safe ? shortest : longest, safe ? longest : shortest,
                    [&](Millis value) { return value == start ? first : probe(value); });
    std::vector<std::string> clauses;
    if (found.holds) clauses.push_back("Holds " + points_text(found, Answer::holds, *found.holds));
    if (found.violated && found.holds) {
      clauses.push_back(duration_text(*found.violated) + " breaks " + variants_.property_words());
    } else if (found.violated) {
      clauses.push_back("Broken " + points_text(found, Answer::violated, *found.violated));
    }
    return variants_.margin(found, clauses.empty() ? "" : join(clauses, "; ") + ".");
  }

  VariantChecker& variants_;
  const TimeField& field_;
  Millis ceiling_;
};

MarginFinding longest_outage(VariantChecker& variants) {
  const LoadedScenario crashing = variants.design.without_faults().with_fault("client-crash");
  const Millis ceiling = ceiling_of(variants.design);
  const Threshold found = find_threshold(ceiling, 1, [&](Millis within) {
    return variants.sample(
        [&] { return crashing.with({"recover_within=" + format_duration(within)}); });
  });
  std::string text;
  if (found.holds) {
    text = "After a client's crash, the lock is free within " + duration_text(*found.holds);
    text += found.violated ? "; it can be stuck for " + duration_text(*found.violated) + "." : ".";
  } else if (found.violated) {
    text = "After a client's crash, the lock can be stuck for " + duration_text(*found.violated) +
           (found.violated == ceiling ? ", the longest tried." : ".");
  }
  return variants.margin(found, text);
}

}  // namespace

MarginQuery field_query(const TimeField& field, std::string key) {
  return {std::move(key), "",
          [field](VariantChecker& variants) { return FieldSearch(variants, field).answer(); }};
}

std::vector<MarginQuery> setting_queries(const LoadedScenario& design) {
  std::vector<MarginQuery> queries;
  for (const auto wanted : {is_work, is_ttl}) {
    for (const TimeField& field : design.time_fields) {
      if (wanted(field.field)) queries.push_back(field_query(field, field.field));
    }
  }
  return queries;
}

MarginQuery outage_query() { return {"recover_within", "", longest_outage}; }

}  // namespace locksim::analysis
