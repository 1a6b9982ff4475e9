#pragma once

#include <string>

#include "reports/result.hpp"

// The members of a result document, in the order in which they are written. An `Io` either writes
// them or reads them, and offers:
//
//   required(name, field)     Always written. A document without it is refused.
//   member(name, field, if)   Written if the condition holds, or always. An empty optional is null.
//   unless_empty(name, field) Written unless it is empty, false or zero.
//   whole_or_not(name, field) The same for a number, which is written as an integer if it is one.
//   count_or_any(name, field) The same for a count, which is "any" for `any_number`.
//   part(name, field)         An optional whose members stand in this object; `name` is one of
//   them.
//
// Reading leaves a field as it is if its member is absent or null.

namespace locksim::reports::json {

/// Const for a writer.
template <class Io, class T>
using Fields = typename Io::template Access<T>;

/// A list of these is written as an object, with key_of as each item's name.
template <class T>
concept Keyed = std::is_same_v<T, Property> || std::is_same_v<T, Margin>;

auto& key_of(auto& item) {
  if constexpr (requires { item.field; }) {
    return item.field;
  } else {
    return item.name;
  }
}

template <class Io>
void members(Io& io, Fields<Io, Actor>& actor) {
  io.member("name", actor.name);
  io.required("role", actor.role);
}

template <class Io>
void members(Io& io, Fields<Io, HeldKey>& held) {
  io.member("key", held.key);
  io.member("value", held.value);
  io.member("owners", held.owners);
  io.member("expires_ms", held.expires);
}

template <class Io>
void members(Io& io, Fields<Io, TraceStep>& step) {
  using enum RecordKind;
  io.required("at_ms", step.at);
  io.member("actor", step.actor);
  io.required("kind", step.kind);
  io.member("text", step.text);
  io.unless_empty("peer", step.peer);
  io.unless_empty("task", step.task);
  io.unless_empty("key", step.key);
  io.unless_empty("message", step.message);
  io.unless_empty("request", step.request);
  io.unless_empty("copies", step.copies);
  io.unless_empty("connection", step.connection);
  io.unless_empty("command", step.command);
  io.member("reply", step.reply, step.kind == answer || step.kind == push || step.kind == receive);
  io.unless_empty("label", step.label);
  io.unless_empty("brief", step.brief);
  io.unless_empty("effect", step.effect);
  io.unless_empty("detail", step.detail);
  io.unless_empty("wrote", step.wrote);
  io.unless_empty("fault", step.fault);
  if (step.kind == granted) {
    io.whole_or_not("amount", step.token);
  } else {
    io.unless_empty("amount", step.amount);
  }
  io.unless_empty("until_ms", step.until);
  io.unless_empty("clock_offset_ms", step.clock_offset);
  io.unless_empty("keys", step.keys);
  io.member("causes", step.causes);
  io.member("causal", step.causal);
}

template <class Io>
void members(Io& io, Fields<Io, TraceInterval>& interval) {
  io.required("actor", interval.actor);
  io.required("kind", interval.kind);
  io.unless_empty("owner", interval.owner);
  io.unless_empty("key", interval.key);
  io.required("start_ms", interval.start);
  io.required("start_step", interval.start_step);
  io.member("end_ms", interval.end);
  io.member("end_step", interval.end_step);
}

template <class Io>
void members(Io& io, Fields<Io, Violation>& violation) {
  io.required("step", violation.step);
  io.member("actors", violation.actors);
  io.member("key", violation.key);
  io.required("start_ms", violation.start);
  io.required("end_ms", violation.end);
  io.member("label", violation.label);
}

template <class Io>
void members(Io& io, Fields<Io, Fix>& fix) {
  io.member("set", fix.set);
  io.member("text", fix.text);
}

template <class Io>
void members(Io& io, Fields<Io, Percentages>& sides) {
  io.member("holds_percent", sides.holds);
  io.member("violated_percent", sides.violated);
}

template <class Io>
void members(Io& io, Fields<Io, Margin>& margin) {
  io.member("holds_ms", margin.holds);
  io.member("violated_ms", margin.violated);
  io.member("text", margin.text);
  io.unless_empty("verdict", margin.verdict);
  io.part("holds_percent", margin.percentages);
  io.unless_empty("faults", margin.faults);
}

template <class Io>
void members(Io& io, Fields<Io, Property>& property) {
  io.required("verdict", property.verdict);
  io.member("expected", property.expected);
  io.count_or_any("clients", property.clients);
  io.unless_empty("seed", property.seed);
  io.member("summary", property.summary);
  io.member("faults_never_struck", property.faults_never_struck,
            property.verdict == Verdict::holds);
  io.unless_empty("reason", property.reason);
  io.unless_empty("runs", property.runs);
  const bool violated = property.verdict == Verdict::violated;
  io.member("headline", property.headline, violated);
  io.member("cause", property.cause, violated);
  io.member("actors", property.actors, violated);
  io.member("usual_delay_ms", property.usual_delay, violated);
  io.member("trace", property.trace, violated);
  io.member("intervals", property.intervals, violated);
  io.unless_empty("violation", property.violation);
  io.unless_empty("schedule", property.schedule);
  io.unless_empty("margins", property.margins);
  io.unless_empty("replayed", property.replayed);
  io.unless_empty("fixes", property.fixes);
}

template <class Io>
void members(Io& io, Fields<Io, Assumption>& assumption) {
  io.member("field", assumption.field);
  io.member("value", assumption.value);
  io.member("default", assumption.is_default);
}

template <class Io>
void members(Io& io, Fields<Io, Stats>& stats) {
  io.member("states", stats.states);
  io.unless_empty("runs", stats.runs);
  io.member("events", stats.events, stats.runs > 0);
  io.member("seconds", stats.seconds);
}

template <class Io>
void members(Io& io, Fields<Io, Result>& result) {
  io.member("name", result.name);
  io.member("file", result.file);
  io.unless_empty("error", result.error);
  io.unless_empty("internal", result.error_is_internal);
  if (!result.error.empty()) return;
  io.member("scenario", result.scenario, !result.scenario.text.empty());
  io.member("defaults", result.defaults);
  io.member("assumptions", result.assumptions);
  io.member("faults_not_tried", result.faults_not_tried);
  io.required("properties", result.properties);
  io.member("stats", result.stats);
  io.unless_empty("cell", result.is_cell);
}

template <class Io>
void members(Io& io, Fields<Io, Cell>& cell) {
  io.unless_empty("verdict", cell.verdict);
  io.member("text", cell.text);
  io.unless_empty("result", cell.result);
}

template <class Io>
void members(Io& io, Fields<Io, ComparisonRow>& row) {
  io.member("design", row.design);
  io.member("result", row.result);
  io.member("property", row.property);
  io.member("cells", row.cells);
}

template <class Io>
void members(Io& io, Fields<Io, Comparison>& comparison) {
  io.member("columns", comparison.columns);
  io.member("rows", comparison.rows);
}

template <class Io>
void members(Io& io, Fields<Io, Seeds>& seeds) {
  io.required("first", seeds.first);
  io.required("runs", seeds.runs);
}

template <class Io>
void members(Io& io, Fields<Io, Shard>& shard) {
  io.required("index", shard.index);
  io.required("count", shard.count);
  io.required("invocation", shard.invocation);
  io.required("fingerprint", shard.fingerprint);
}

/// After `format`, which decides how the rest is read.
template <class Io>
void members(Io& io, Fields<Io, Document>& document) {
  io.member("locksim", document.version);
  io.member("command", document.command);
  io.required("results", document.results);
  io.unless_empty("seeds", document.seeds);
  io.unless_empty("comparison", document.comparison);
  io.unless_empty("shard", document.shard);
}

}  // namespace locksim::reports::json
