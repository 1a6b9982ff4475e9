#include "reports/diagram/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "reports/rows.hpp"
#include "reports/step_kinds.hpp"
#include "reports/text.hpp"

namespace locksim::reports::diagram {
namespace {

constexpr int longest_arrow_label = 22;
constexpr int longest_marker_label = 44;

/// A message from the step that sends it to the one that ends it, if any.
struct Journey {
  ArrowKind kind;
  std::size_t start;
  std::optional<std::size_t> end;
};

std::vector<Journey> find_journeys(const std::vector<TraceStep>& trace) {
  std::vector<Journey> journeys;
  std::map<std::int64_t, std::size_t> under_way;
  for (std::size_t index = 0; index < trace.size(); ++index) {
    const TraceStep& step = trace[index];
    if (step.kind == RecordKind::replicate) {
      std::optional<std::size_t> source;
      for (const std::size_t cause : step.causes) {
        if (trace[cause].actor == step.peer) source = std::max(source.value_or(0), cause);
      }
      if (source) journeys.push_back({ArrowKind::replication, *source, index});
    }
    if (!step.message) continue;
    if (has_flag(step.kind, sends_message)) {
      under_way[*step.message] = journeys.size();
      journeys.push_back(
          {step.kind == RecordKind::send ? ArrowKind::request : ArrowKind::reply, index});
    } else if (has_flag(step.kind, ends_message)) {
      if (auto sent = under_way.extract(*step.message)) journeys[sent.mapped()].end = index;
    }
  }
  return journeys;
}

std::optional<Arrow> arrow_for(const Journey& journey, const std::vector<TraceStep>& trace,
                               const Scene& scene) {
  const Timeline& timeline = scene.timeline;
  const TraceStep& start = trace[journey.start];
  const TraceStep& last = trace[journey.end.value_or(journey.start)];
  const bool copies = journey.kind == ArrowKind::replication;
  const std::optional<std::size_t> from = scene.lane_of(start.actor);
  const std::optional<std::size_t> to = scene.lane_of(copies ? last.actor : start.peer);
  if (!from || !to || from == to) return std::nullopt;
  if (!timeline.shows(journey.start) || !timeline.shows(journey.end.value_or(journey.start))) {
    return std::nullopt;
  }
  Arrow arrow{{}, journey.kind, Fate::in_flight, *from, *to, timeline.column_of[journey.start]};
  arrow.to = arrow.from;
  if (!copies) arrow.steps.push_back(journey.start);
  if (journey.end) {
    arrow.steps.push_back(*journey.end);
    arrow.to = timeline.column_of[*journey.end];
    arrow.fate = last.kind == RecordKind::drop ? Fate::lost : Fate::arrives;
  }
  arrow.colour = scene.colour_of(journey.kind == ArrowKind::reply ? start.peer : start.actor);
  // A message that never came is nobody's cause, yet its absence may be the reason.
  arrow.causal = last.causal || arrow.fate == Fate::lost;
  arrow.label = copies ? "replicates" : truncate(start.label, longest_arrow_label);
  return arrow;
}

/// Servers that share a lane share their marks. Returns whether `marks` had such a one.
template <class Mark, class Place>
bool absorbed(std::vector<Mark>& marks, const Mark& mark, Place place) {
  const auto twin = std::ranges::find(marks, place(mark), place);
  if (twin == marks.end()) return false;
  twin->steps.insert(twin->steps.end(), mark.steps.begin(), mark.steps.end());
  twin->causal = twin->causal || mark.causal;
  return true;
}

void add_arrows(const Property& property, Scene& scene) {
  const auto place = [](const Arrow& a) {
    return std::tie(a.kind, a.fate, a.from_lane, a.to_lane, a.from, a.to, a.label);
  };
  for (const Journey& journey : find_journeys(property.trace)) {
    const std::optional<Arrow> arrow = arrow_for(journey, property.trace, scene);
    if (arrow && !absorbed(scene.arrows, *arrow, place)) scene.arrows.push_back(*arrow);
  }
  // A broadcast is labelled once, on the arrow that the causal past has, if it has one.
  std::set<std::tuple<std::size_t, std::size_t, std::string>> labelled;
  for (const bool causal : {true, false}) {
    for (Arrow& arrow : scene.arrows) {
      if (arrow.causal != causal) continue;
      if (!labelled.emplace(arrow.from_lane, arrow.from, arrow.label).second) arrow.label.clear();
    }
  }
}

/// The key that the old master still had when it was lost, if the new one lacks it.
const TraceInterval* key_left_behind(const Property& property, std::size_t promotion) {
  const TraceStep& step = property.trace[promotion];
  const TraceInterval* missing = nullptr;
  for (const TraceInterval& key : property.intervals) {
    if (key.kind != IntervalKind::key || key.start_step > promotion) continue;
    const bool lasts = key.end_step.value_or(promotion) >= promotion;
    if (key.actor == step.actor && lasts) return nullptr;
    if (key.actor == step.peer &&
        (lasts || property.trace[*key.end_step].kind == RecordKind::crash)) {
      missing = &key;
    }
  }
  return missing;
}

/// What to write beside a step that is neither an arrow's end nor a bar's. Empty for most.
std::string marker_label(const Property& property, std::size_t index) {
  const TraceStep& step = property.trace[index];
  for (const TraceInterval& interval : property.intervals) {
    if (is_outage(interval) && interval.start_step == index && !step.fault.empty()) return "";
    if (interval.kind != IntervalKind::key || interval.end_step != index || interval.owner.empty())
      continue;
    if (step.kind == RecordKind::expire || step.kind == RecordKind::evict) {
      return fmt::format("{}'s key {}", interval.owner, step.label);
    }
    if (step.kind == RecordKind::execute && interval.owner != step.peer) {
      return fmt::format("{}'s {} removes {}'s key", step.peer, step.label, interval.owner);
    }
  }
  if (step.kind == RecordKind::promote) {
    const TraceInterval* key = key_left_behind(property, index);
    if (key != nullptr) return fmt::format("promoted without {}'s key", key->owner);
  }
  const auto actor = std::ranges::find(property.actors, step.actor, &Actor::name);
  if (step.kind == RecordKind::execute && actor != property.actors.end() &&
      actor->role == Role::database) {
    return step.effect;
  }
  if (step.token) return fmt::format("token {}", *step.token);
  if (step.fault.empty() && !has_flag(step.kind, has_marker)) return "";
  if (step.kind == RecordKind::expire && step.effect.empty()) return "";
  if (step.kind == RecordKind::delay)
    return "message delayed " + duration_text(step.amount.value_or(0));
  return step.label.empty() ? step.text : step.label;
}

void add_markers(const Property& property, Scene& scene) {
  const auto place = [](const Marker& m) { return std::tie(m.lane, m.column, m.label); };
  for (std::size_t index = 0; index < property.trace.size(); ++index) {
    const TraceStep& step = property.trace[index];
    const std::optional<std::size_t> lane = scene.lane_of(step.actor);
    if (!lane || !scene.timeline.shows(index)) continue;
    const Marker marker{{{index}, no_colour, step.causal || !step.fault.empty()},
                        *lane,
                        scene.timeline.column_of[index],
                        !step.fault.empty(),
                        truncate(marker_label(property, index), longest_marker_label)};
    if (!marker.label.empty() && !absorbed(scene.markers, marker, place)) {
      scene.markers.push_back(marker);
    }
  }
}

Clash make_clash(const Property& property, const Timeline& timeline) {
  const Violation& violation = *property.violation;
  const Millis at = property.trace[violation.step].at;
  const std::size_t column = timeline.column_of[violation.step];
  Clash clash{.from = violation.start == at ? column : timeline.column_at(violation.start),
              .to = violation.end == at ? column : timeline.column_at(violation.end),
              .label = truncate(violation.label.empty() ? property.name : violation.label, 60)};
  if (clash.to <= clash.from) clash.to = timeline.edge();
  return clash;
}

}  // namespace

std::optional<std::size_t> Scene::lane_of(const std::string& actor) const {
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    if (std::ranges::count(lanes[lane].actors, actor) > 0) return lane;
  }
  return std::nullopt;
}

int Scene::colour_of(const std::string& actor) const {
  const std::optional<std::size_t> lane = lane_of(actor);
  return lane ? lanes[*lane].colour : no_colour;
}

Millis Scene::wait_before(std::size_t column) const {
  return timeline.columns[column].at - timeline.columns[column - 1].until;
}

Scene make_scene(const Property& property) {
  Scene scene{.timeline = make_timeline(property), .long_wait = gap_threshold(property)};
  scene.lanes = make_lanes(property, scene.timeline);
  if (property.violation) scene.clash = make_clash(property, scene.timeline);
  add_bars(property, scene);
  add_arrows(property, scene);
  add_markers(property, scene);
  return scene;
}

}  // namespace locksim::reports::diagram
