#include "reports/json/validate.hpp"

#include <algorithm>
#include <set>

#include "reports/json/place.hpp"

namespace locksim::reports::json {
namespace {

void require_within(const Place& place, std::optional<Millis> time, Millis bound) {
  place.require(!time || (*time >= -bound && *time <= bound),
                fmt::format("a whole number from -{0} to {0}", bound));
}

/// A time that a run reaches, or a span of it. Two of them and a deadline add up within 64 bits.
void require_time(const Place& place, std::optional<Millis> time) {
  require_within(place, time, Millis{1} << 51);
}

/// A deadline is a record's, less the epoch and the offset of its clock.
void require_deadline(const Place& place, std::optional<Millis> time) {
  require_within(place, time, farthest_deadline + (Millis{1} << 51));
}

void require_index(const Place& place, std::optional<std::size_t> index, std::size_t size) {
  place.require(!index || *index < size, fmt::format("an index below {}", size));
}

void require_actor(const Place& place, const std::string& name, const Evidence& evidence) {
  place.require(name.empty() || std::ranges::count(evidence.actors, name, &Actor::name) > 0,
                "the name of one of the actors");
}

void validate_step(const Place& place, std::size_t index, const Evidence& evidence) {
  const TraceStep& step = evidence.trace[index];
  require_time(place.member("at_ms"), step.at);
  place.member("at_ms").require(index == 0 || evidence.trace[index - 1].at <= step.at,
                                "no earlier than the step before");
  require_actor(place.member("actor"), step.actor, evidence);
  require_actor(place.member("peer"), step.peer, evidence);
  require_time(place.member("amount"), step.amount);
  require_deadline(place.member("until_ms"), step.until);
  require_time(place.member("clock_offset_ms"), step.clock_offset);
  for (std::size_t i = 0; step.keys && i < step.keys->size(); ++i) {
    require_deadline(place.member("keys").item(i).member("expires_ms"), (*step.keys)[i].expires);
  }
  for (std::size_t i = 0; i < step.causes.size(); ++i) {
    require_index(place.member("causes").item(i), step.causes[i], index);
  }
}

void validate_interval(const Place& place, const TraceInterval& interval,
                       const Evidence& evidence) {
  place.member("actor").require(!interval.actor.empty(), "given");
  require_actor(place.member("actor"), interval.actor, evidence);
  require_time(place.member("start_ms"), interval.start);
  require_deadline(place.member("end_ms"), interval.end);
  require_index(place.member("start_step"), interval.start_step, evidence.trace.size());
  require_index(place.member("end_step"), interval.end_step, evidence.trace.size());
  place.member("end_ms").require(!interval.end || interval.end >= interval.start,
                                 "no earlier than start_ms");
  place.member("end_step")
      .require(!interval.end_step || (interval.end_step >= interval.start_step && interval.end),
               "no earlier than start_step, and come with end_ms");
}

void validate_violation(const Place& place, const Violation& violation, const Evidence& evidence) {
  require_index(place.member("step"), violation.step, evidence.trace.size());
  require_time(place.member("start_ms"), violation.start);
  require_time(place.member("end_ms"), violation.end);
  place.member("end_ms").require(violation.end >= violation.start, "no earlier than start_ms");
  for (std::size_t i = 0; i < violation.actors.size(); ++i) {
    require_actor(place.member("actors").item(i), violation.actors[i], evidence);
  }
}

void validate_property(const Place& place, const Property& property) {
  require_time(place.member("usual_delay_ms"), property.usual_delay);
  std::set<std::string_view> names{""};
  for (std::size_t i = 0; i < property.actors.size(); ++i) {
    place.member("actors").item(i).member("name").require(
        names.insert(property.actors[i].name).second, "a name that no other actor has");
  }
  for (std::size_t i = 0; i < property.trace.size(); ++i) {
    validate_step(place.member("trace").item(i), i, property);
  }
  for (std::size_t i = 0; i < property.intervals.size(); ++i) {
    validate_interval(place.member("intervals").item(i), property.intervals[i], property);
  }
  if (property.violation)
    validate_violation(place.member("violation"), *property.violation, property);
  for (const Margin& margin : property.margins_found()) {
    require_time(place.member("margins").member(margin.field).member("holds_ms"), margin.holds);
    require_time(place.member("margins").member(margin.field).member("violated_ms"),
                 margin.violated);
  }
}

void validate_comparison(const Place& place, const Comparison& comparison,
                         const std::vector<Result>& results) {
  for (std::size_t i = 0; i < comparison.rows.size(); ++i) {
    const ComparisonRow& row = comparison.rows[i];
    require_index(place.member("rows").item(i).member("result"), row.result, results.size());
    std::size_t design_end = row.result + 1;
    while (design_end < results.size() && results[design_end].is_cell) ++design_end;
    const Place cells = place.member("rows").item(i).member("cells");
    cells.require(row.cells.size() == comparison.columns.size(), "one for each column");
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const std::size_t result = row.cells[column].result.value_or(row.result);
      cells.item(column).member("result").require(
          result >= row.result && result < design_end,
          "the index of its design's result, or of a cell's result after that");
    }
  }
}

}  // namespace

void validate(const Document& document) {
  for (std::size_t i = 0; i < document.results.size(); ++i) {
    for (const Property& property : document.results[i].properties) {
      validate_property(Place{"results"}.item(i).member("properties").member(property.name),
                        property);
    }
  }
  if (document.comparison) {
    validate_comparison({"comparison"}, *document.comparison, document.results);
  }
}

}  // namespace locksim::reports::json
