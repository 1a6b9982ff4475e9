#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "reports/diagram/layout.hpp"
#include "reports/diagram/picture.hpp"
#include "reports/html/page.hpp"

namespace locksim::reports::diagram {
namespace {

/// Writes a trace step by step.
struct Sketch {
  Property property{{.actors = {{"A"}, {"B"}, {"r1", Role::server}}, .usual_delay = 50},
                    "mutual-exclusion",
                    Verdict::violated};
  Millis now = 0;
  std::int64_t messages = 0;

  TraceStep& add(const std::string& actor, RecordKind kind, const std::string& label = "",
                 const std::string& peer = "", std::optional<std::int64_t> message = {}) {
    return property.trace.emplace_back(TraceStep{
        .at = now, .actor = actor, .kind = kind, .peer = peer, .label = label, .message = message});
  }

  /// A request to some servers, and their replies, each taking `delay`.
  void call(const std::string& client, const std::string& label,
            const std::vector<std::pair<std::string, std::string>>& replies = {{"r1", "OK"}},
            Millis delay = 1) {
    const std::int64_t first = messages;
    const std::int64_t size = std::ssize(replies);
    for (const auto& reply : replies) add(client, RecordKind::send, label, reply.first, messages++);
    now += delay;
    for (const auto& [server, reply] : replies) {
      add(server, RecordKind::execute, label, client, messages - size);
      add(server, RecordKind::answer, reply, client, messages++);
    }
    now += delay;
    std::int64_t message = first + size;
    for (const auto& [server, reply] : replies)
      add(client, RecordKind::receive, reply, server, message++);
  }

  /// An interval from the latest step.
  std::size_t open(const std::string& actor, IntervalKind kind, std::optional<Millis> end = {}) {
    property.intervals.push_back({actor, kind, "A", "lock", now, property.trace.size() - 1, end});
    return property.intervals.size() - 1;
  }

  void close(std::size_t interval) {
    property.intervals[interval].end = now;
    property.intervals[interval].end_step = property.trace.size() - 1;
  }

  void enter(const std::string& client) {
    add(client, RecordKind::enter);
    open(client, IntervalKind::critical_section);
  }

  Scene clash() {
    add("B", RecordKind::violation);
    property.violation = {property.trace.size() - 1, {"A", "B"}, "lock", now, now, "both inside"};
    return make_scene(property);
  }
};

/// A works past its lease, and B enters.
Sketch overrun() {
  Sketch sketch;
  sketch.call("A", "SET NX");
  sketch.enter("A");
  sketch.open("A", IntervalKind::lease, 30'000);
  sketch.now = 30'001;
  sketch.add("r1", RecordKind::expire, "key expires");
  sketch.call("B", "SET NX");
  sketch.enter("B");
  return sketch;
}

std::vector<Box> label_boxes(const Layout& layout) {
  std::vector<Label> labels{layout.clash_label};
  for (const auto* some : {&layout.arrow_labels, &layout.bar_labels, &layout.marker_labels}) {
    labels.insert(labels.end(), some->begin(), some->end());
  }
  for (const Band& band : layout.bands) labels.push_back(band.label);
  for (const auto& time : layout.times) labels.push_back(time.label);
  std::vector<Box> boxes;
  for (const Label& label : labels) {
    if (!label.text.empty()) boxes.push_back(label.box);
  }
  return boxes;
}

Sketch random_sketch() {
  Sketch sketch;
  sketch.property.actors.insert(sketch.property.actors.end(), {{"C"}, {"r2", Role::server}});
  const auto label = [] {
    return *rc::gen::element<std::string>("GET", "SET NX", "分布式锁", std::string(90, 'W'), "<b>");
  };
  const auto client = [] { return *rc::gen::element<std::string>("A", "B", "C"); };
  std::vector<std::size_t> open;
  sketch.add("A", RecordKind::start);
  for (int turn = *rc::gen::inRange(0, 16); turn > 0; --turn) {
    sketch.now += *rc::gen::element<Millis>(0, 0, 1, 40, 30'000, Millis{1} << 40);
    const int choice = *rc::gen::element(0, 1, 2, 3, 4);
    if (choice == 0) {
      sketch.call(client(), label(), {{"r1", label()}, {"r2", label()}}, *rc::gen::element(0, 1));
    } else if (choice == 1) {
      sketch.add("r1", RecordKind::clock_jump, label()).fault = "clock-jump";
    } else if (choice == 2) {
      sketch.add(client(), RecordKind::send, label(), "r2", sketch.messages++);
    } else if (choice == 3 || open.empty()) {
      const std::string actor = sketch.add(client(), RecordKind::enter).actor;
      const auto kind = *rc::gen::element(IntervalKind::critical_section, IntervalKind::lease,
                                          IntervalKind::paused);
      open.push_back(sketch.open(actor, kind, sketch.now + *rc::gen::element(0, 7, 50'000)));
    } else {
      sketch.add(sketch.property.intervals[open.back()].actor, RecordKind::leave);
      sketch.close(open.back());
      open.pop_back();
    }
  }
  return sketch;
}

TEST_CASE("a diagram keeps the order of time, and its labels and bars apart") {
  CHECK(rc::check([] {
    Sketch sketch = random_sketch();
    const Scene scene = sketch.clash();
    const Layout layout = lay_out(scene);
    RC_ASSERT(std::ranges::adjacent_find(layout.x, std::greater_equal{}) == layout.x.end());
    RC_ASSERT(std::ranges::is_sorted(scene.timeline.columns, {}, &Column::at));
    for (std::size_t step = 0; step < sketch.property.trace.size(); ++step) {
      const Column& column = scene.timeline.columns[scene.timeline.column_of[step]];
      RC_ASSERT(column.at <= sketch.property.trace[step].at);
      RC_ASSERT(sketch.property.trace[step].at <= column.until);
    }
    for (const std::vector<Box>& boxes : {label_boxes(layout), layout.bars}) {
      for (auto box = boxes.begin(); box != boxes.end(); ++box) {
        RC_ASSERT(box->left >= 0 && box->left < box->right && box->right <= layout.width);
        RC_ASSERT(std::none_of(boxes.begin(), box, [&](const Box& b) { return b.overlaps(*box); }));
      }
    }
  }));
}

TEST_CASE("the red band is where both critical sections are") {
  const Scene scene = overrun().clash();
  const Layout layout = lay_out(scene);
  std::vector<Box> culprits;
  for (std::size_t bar = 0; bar < scene.bars.size(); ++bar) {
    if (scene.bars[bar].clashes) culprits.push_back(layout.bars[bar]);
  }
  REQUIRE(culprits.size() == 2);
  CHECK(culprits[0].left < layout.clash.left);
  CHECK(culprits[1].left == layout.clash.left);
  CHECK(culprits[0].right == layout.clash.right);
  CHECK(culprits[1].right == layout.clash.right);
}

TEST_CASE("a lease that ends with no step ends at its own time, and the rest is an overrun") {
  const Scene scene = overrun().clash();
  const auto lease = std::ranges::find(scene.bars, BarKind::lease, &Bar::kind);
  const auto rest = std::ranges::find(scene.bars, BarKind::overrun, &Bar::kind);
  REQUIRE(rest != scene.bars.end());
  CHECK(scene.timeline.columns[lease->to].at == 30'000);
  CHECK(rest->from == lease->to);
  CHECK(rest->open);
}

TEST_CASE("a long wait is squeezed and says how long it is, and short ones stay wide enough") {
  const Scene scene = overrun().clash();
  const Layout layout = lay_out(scene);
  REQUIRE(layout.bands.size() == 1);
  CHECK(layout.bands[0].label.text == "29.998 s");
  CHECK(layout.width == usual_width);
  for (std::size_t arrow = 0; arrow < scene.arrows.size(); ++arrow) {
    CHECK(layout.arrows[arrow].whole.to.x - layout.arrows[arrow].whole.from.x >= 16);
    CHECK(layout.arrow_labels[arrow].text == scene.arrows[arrow].label);
  }
}

TEST_CASE("servers that behave alike share a lane, and the one that differs does not") {
  Sketch sketch;
  sketch.property.actors.insert(sketch.property.actors.end(),
                                {{"r2", Role::server}, {"r3", Role::server}});
  sketch.call("A", "SET NX", {{"r1", "OK"}, {"r2", "OK"}, {"r3", "nil"}});
  const Scene scene = sketch.clash();
  REQUIRE(scene.lanes.size() == 4);
  CHECK(scene.lanes[1].actors == std::vector<std::string>{"r1", "r2"});
  CHECK(scene.lanes[2].name == "r3");
  CHECK(scene.arrows.size() == 4);
  CHECK(std::ranges::count(scene.arrows, "SET NX", &Arrow::label) == 1);
}

TEST_CASE("in one millisecond, unrelated steps line up, but a cause and a departure come first") {
  Sketch sketch;
  sketch.enter("A");
  sketch.now = 5;
  sketch.add("r1", RecordKind::expire);
  sketch.add("A", RecordKind::leave);
  sketch.add("B", RecordKind::enter);
  sketch.add("r1", RecordKind::execute).causes = {3};
  CHECK(make_timeline(sketch.property).column_of == std::vector<std::size_t>{0, 1, 1, 2, 3});
}

TEST_CASE("in a crowd, a client that had no part in the violation has no lane") {
  Sketch sketch = overrun();
  for (const char* name : {"C", "D", "E"}) {
    sketch.property.actors.push_back({name});
    sketch.add(name, RecordKind::failed, "fails").causal = name[0] == 'D';
  }
  const Scene scene = sketch.clash();
  CHECK(scene.lane_of("D"));
  CHECK(scene.lanes.size() == 4);
}

TEST_CASE("a message is drawn as lost, or as still on its way") {
  Sketch sketch;
  sketch.add("A", RecordKind::send, "DEL", "r1", 1);
  sketch.add("r1", RecordKind::drop, "", "A", 1).causal = false;
  sketch.add("B", RecordKind::send, "GET", "r1", 2).causal = false;
  const Scene scene = sketch.clash();
  REQUIRE(scene.arrows.size() == 2);
  CHECK(scene.arrows[0].fate == Fate::lost);
  CHECK(scene.arrows[0].causal);
  CHECK_FALSE(scene.arrows[1].causal);
  CHECK(scene.arrows[1].fate == Fate::in_flight);
}

TEST_CASE("a loop shows its first and last turns, and a fault in it is never folded") {
  Sketch sketch;
  for (int turn = 0; turn < 100; ++turn) {
    sketch.now += 10'000;
    sketch.call("A", "renew");
    if (turn == 50) sketch.add("r1", RecordKind::clock_jump, "clock -3 s").fault = "clock-jump";
  }
  const Scene scene = sketch.clash();
  CHECK(std::ranges::count(scene.timeline.columns, true, &Column::repeats) == 2);
  CHECK(scene.arrows.size() == 8);
  REQUIRE(scene.markers.size() == 1);
  CHECK(scene.markers[0].label == "clock -3 s");
}

TEST_CASE("a trace that never repeats is cut to its end and its faults") {
  Sketch sketch;
  sketch.add("r1", RecordKind::evict, "evicts").fault = "eviction";
  for (int turn = 0; turn < 500; ++turn) sketch.call("A", std::to_string(turn));
  const Scene scene = sketch.clash();
  CHECK(scene.timeline.columns.size() <= most_steps_shown);
  CHECK(scene.timeline.shows(0));
  CHECK_FALSE(scene.timeline.shows(1));
  CHECK(scene.timeline.shows(sketch.property.trace.size() - 1));
}

TEST_CASE("no text of a result becomes markup in the picture or the page") {
  const std::string evil = "<x y=\"\x1b'>";
  Sketch sketch = overrun();
  sketch.property.actors.push_back({evil});
  sketch.call(evil, evil, {{"r1", evil}});
  sketch.add("r1", RecordKind::note, evil).keys = {{evil, evil, {evil}}};
  sketch.property.intervals[sketch.open("r1", IntervalKind::key)].owner = evil;
  sketch.clash();
  Property& property = sketch.property;
  property.name = property.headline = property.cause = property.violation->label = evil;
  property.fixes = {{{evil}, evil}};
  property.margins = {Margin{.field = evil, .text = evil}};
  Document document{evil};
  document.results = {{.name = evil,
                       .file = evil,
                       .scenario = {evil, evil, {"https://" + evil, "javascript:" + evil}},
                       .assumptions = {{evil, evil}},
                       .faults_not_tried = {evil},
                       .properties = {property}}};
  for (int form = 0; form < 4; ++form) {
    if (form == 1) document.results.push_back({.name = evil, .error = evil});
    if (form == 2) document.command = AnalysisKind::margins;
    if (form == 3) document.comparison = {{evil}, {{evil, evil, {{Verdict::violated, evil, 0}}}}};
    for (const auto render : {render_svg, html::render_html}) {
      const std::string text = render(document, {.replay_command = evil});
      CHECK(text.find("&lt;x y=&quot;\\x1b&#39;&gt;") != std::string::npos);
      for (const char* raw : {"<x", "y=\"\\x1b", "\x1b", "href=\"javascript"}) {
        CHECK(text.find(raw) == std::string::npos);
      }
    }
  }
}

TEST_CASE("a trace of one step that is nobody's can be drawn") {
  Sketch sketch;
  sketch.property.actors.clear();
  sketch.add("", RecordKind::quiet);
  const Layout layout = lay_out(make_scene(sketch.property));
  CHECK(layout.lanes.empty());
  CHECK(layout.x.size() == 2);
}

}  // namespace
}  // namespace locksim::reports::diagram
