#include "reports/diagram/draw.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reports/diagram/layout.hpp"
#include "reports/diagram/svg.hpp"
#include "reports/text.hpp"

namespace locksim::reports::diagram {
namespace {

std::string colour_class(int colour) {
  return colour == no_colour ? "plain" : fmt::format("c{}", colour);
}

std::string draw_label(const Label& label, std::string_view classes) {
  return svg_text({(label.box.left + label.box.right) / 2, label.box.bottom - 3}, label.text,
                  fmt::format("mid {}", classes));
}

std::string group(const Shown& mark, std::string_view kind, std::string_view content) {
  if (content.empty()) return "";
  return fmt::format("<g class=\"{} {}{}\" data-steps=\"{}\">{}</g>\n", kind,
                     colour_class(mark.colour), mark.causal ? "" : " dim",
                     fmt::join(mark.steps, " "), content);
}

std::string_view class_of(BarKind kind) {
  constexpr std::string_view classes[] = {"outage", "work", "key", "lease", "overrun"};
  return classes[static_cast<std::size_t>(kind)];
}

std::string_view class_of(ArrowKind kind) {
  constexpr std::string_view classes[] = {"request", "reply", "replication"};
  return classes[static_cast<std::size_t>(kind)];
}

std::string draw_bar(const Box& box, bool open, std::string_view classes) {
  if (!open) return svg_rect(box, classes, 2);
  return fmt::format(R"(<path class="{}" d="M{} {}H{}l7 {}L{} {}H{}z"/>)", classes, box.left,
                     box.top, box.right, box.height() / 2, box.right, box.bottom, box.left);
}

std::string draw_arrow(const Segment& line, Fate fate) {
  const std::string shaft = svg_line(line.from, line.to, "shaft");
  const Point tip = line.to;
  if (fate == Fate::lost) {
    return shaft +
           fmt::format(R"(<path class="cross" d="M{} {}l8 8m0-8l-8 8"/>)", tip.x - 4, tip.y - 4);
  }
  if (fate == Fate::in_flight) {
    return shaft + fmt::format(R"(<circle class="open" cx="{}" cy="{}" r="3"/>)", tip.x, tip.y);
  }
  const std::int64_t dx = tip.x - line.from.x;
  const std::int64_t dy = tip.y - line.from.y;
  const std::int64_t length = std::llround(std::sqrt(static_cast<double>(dx * dx + dy * dy)));
  const auto corner = [&](int side) {
    return fmt::format("{}e-1 {}e-1", std::int64_t{tip.x} * 10 + (side * dy - 80 * dx) / length,
                       std::int64_t{tip.y} * 10 + (-side * dx - 80 * dy) / length);
  };
  return shaft + fmt::format(R"(<path class="head" d="M{} {}L{}L{}z"/>)", tip.x, tip.y, corner(32),
                             corner(-32));
}

std::string draw_route(const Route& route, Fate fate) {
  const Segment& first = route.strong.front();
  const Segment& last = route.strong.back();
  if (route.strong.size() == 1) return draw_arrow(first, fate);
  return svg_line(first.from, first.to, "shaft") + svg_line(first.to, last.from, "shaft passing") +
         draw_arrow(last, fate);
}

std::string draw_marker(Point at, bool fault) {
  if (!fault) return fmt::format(R"(<circle class="dot" cx="{}" cy="{}" r="3.5"/>)", at.x, at.y);
  return fmt::format(R"(<path class="dot" d="M{} {}l6 6-6 6-6-6z"/>)", at.x, at.y - 6);
}

std::string draw_ground(const Scene& scene, const Layout& layout) {
  std::string svg;
  for (const Band& band : layout.bands) {
    const Box& box = band.box;
    svg += svg_rect(box, band.fold ? "band fold" : "band");
    svg += svg_line({box.left, box.top}, {box.left, box.bottom}, "tear");
    svg += svg_line({box.right, box.top}, {box.right, box.bottom}, "tear") + "\n";
  }
  for (const Box& lane : layout.lanes) svg += svg_rect(lane, "lane", 3);
  if (scene.clash) {
    const Box& box = layout.clash;
    svg += svg_rect(box, "clash");
    svg += svg_line({box.left, box.top}, {box.left, box.bottom}, "onset");
    svg += svg_rect({box.left - 1, box.top, box.right, box.top + 20}, "alarm");
    svg += draw_label(layout.clash_label, "alarm-text");
  }
  for (const Band& band : layout.bands) svg += draw_label(band.label, "quiet");
  svg += svg_line({layout.x.front(), layout.axis}, {layout.x.back(), layout.axis}, "rule");
  for (const Tick& tick : layout.times) {
    svg += svg_rect({tick.left - 1, layout.axis - 2, tick.right + 1, layout.axis + 3}, "tick");
    svg += draw_label(tick.label, "quiet small");
  }
  return svg + svg_line({0, 24}, {0, layout.axis}, "cursor") + "\n";
}

std::string draw_marks(const Scene& scene, const Layout& layout) {
  std::string shapes;
  std::string labels;  // Above every shape.
  for (std::size_t index = 0; index < scene.bars.size(); ++index) {
    const Bar& bar = scene.bars[index];
    Box box = layout.bars[index];
    std::string shape = draw_bar(box, bar.open, "paper") + draw_bar(box, bar.open, "bar");
    if (bar.clashes) {
      if (bar.kind == BarKind::work) {
        box.left = std::max(box.left, layout.clash.left);
        box.right = std::min(box.right, layout.clash.right);
      }
      shape += draw_bar(box, bar.open && box.right == layout.x.back(), "culprit");
    }
    shapes += group(bar, class_of(bar.kind), shape);
    labels += group(bar, class_of(bar.kind), draw_label(layout.bar_labels[index], "inside"));
  }
  for (std::size_t index = 0; index < scene.arrows.size(); ++index) {
    const Arrow& arrow = scene.arrows[index];
    shapes += group(arrow, class_of(arrow.kind), draw_route(layout.arrows[index], arrow.fate));
    labels += group(arrow, class_of(arrow.kind), draw_label(layout.arrow_labels[index], "halo"));
  }
  for (std::size_t index = 0; index < scene.markers.size(); ++index) {
    const Marker& marker = scene.markers[index];
    labels += group(marker, marker.fault ? "fault" : "event",
                    draw_label(layout.marker_labels[index], "halo") +
                        draw_marker(layout.markers[index], marker.fault));
  }
  return shapes + labels;
}

/// One group, which the page keeps in view as the picture scrolls.
std::string draw_names(const Scene& scene, const Layout& layout) {
  const int right = layout.lanes.empty() ? 64 : layout.lanes.front().left;
  std::string svg = svg_rect({0, 0, right - 2, layout.axis + 22}, "paper");
  for (std::size_t index = 0; index < scene.lanes.size(); ++index) {
    const Lane& lane = scene.lanes[index];
    const Point at{right - 10, layout.lanes[index].middle() + (lane.caption.empty() ? 4 : -1)};
    svg += svg_text(at, lane.name, "name end " + colour_class(lane.colour));
    svg += svg_text({at.x, at.y + 14}, lane.caption, "quiet tiny end");
  }
  svg += svg_text({right - 10, layout.axis + 17}, "time (s)", "quiet small end");
  return fmt::format("<g class=\"names\">{}</g>\n", svg);
}

/// Explains the marks that carry no words of their own, if the picture has them.
std::string draw_legend(const Scene& scene, Point at) {
  std::string svg;
  const auto entry = [&](std::string_view classes, const std::string& sample,
                         std::string_view text) {
    svg += svg_moved(at, fmt::format("<g class=\"{} plain\">{}</g>{}", classes, sample,
                                     svg_text({28, 4}, text, "quiet small")));
    at.x += 28 + text_width(text, 11) + 14;
  };
  const auto any = [&](auto matches) { return std::ranges::any_of(scene.arrows, matches); };
  const Segment sample{{0, 0}, {22, 0}};
  if (!scene.arrows.empty()) {
    entry("request", draw_arrow(sample, Fate::arrives), "request");
    entry("reply", draw_arrow(sample, Fate::arrives), "reply");
  }
  if (any([](const Arrow& arrow) { return arrow.fate == Fate::lost; })) {
    entry("request", draw_arrow({{0, 0}, {18, 0}}, Fate::lost), "lost");
  }
  if (any([](const Arrow& arrow) { return arrow.fate == Fate::in_flight; })) {
    entry("request", draw_arrow({{0, 0}, {19, 0}}, Fate::in_flight), "still on its way");
  }
  if (any([](const Arrow& arrow) { return !arrow.causal; })) {
    entry("request dim", draw_arrow(sample, Fate::arrives), "not a cause");
  }
  if (std::ranges::count(scene.bars, BarKind::outage, &Bar::kind) > 0 ||
      std::ranges::count(scene.markers, true, &Marker::fault) > 0) {
    entry("fault", draw_marker({16, 0}, true), "fault");
  }
  entry("",
        svg_rect({6, -6, 22, 6}, "band") + svg_line({6, -6}, {6, 6}, "tear") +
            svg_line({22, -6}, {22, 6}, "tear"),
        "long wait, squeezed: time is not to scale");
  return svg;
}

/// The outages, the critical sections and the violation once more, on an axis that is to scale.
std::string draw_true_scale(const Scene& scene, const Box& strip) {
  const std::vector<Column>& columns = scene.timeline.columns;
  const Millis span = columns.back().at - columns.front().at;
  if (span == 0) return "";
  const auto stretch = [&](std::size_t from, std::size_t to, int top, int bottom) {
    const auto x = [&](std::size_t column) {
      const Millis elapsed = columns[column].at - columns.front().at;
      return strip.left + static_cast<int>(elapsed * (strip.width() - 2) / span);
    };
    return Box{x(from), top, std::max(x(to), x(from) + 2), bottom};
  };
  std::string svg = svg_text({strip.left - 6, strip.middle() + 4},
                             duration_text(span) + " to scale", "quiet small end");
  svg += svg_rect(strip, "lane");
  const auto lanes = static_cast<int>(scene.lanes.size());
  for (auto bar = scene.bars.rbegin(); bar != scene.bars.rend(); ++bar) {
    if (bar->kind > BarKind::key) continue;
    const int top = strip.top + static_cast<int>(bar->lane) * strip.height() / lanes;
    const Box box = stretch(bar->from, bar->to, top, top + std::max(1, strip.height() / lanes - 1));
    svg +=
        svg_rect(box, fmt::format("scaled {} {}", class_of(bar->kind), colour_class(bar->colour)));
  }
  if (scene.clash) {
    const Box box = stretch(scene.clash->from, scene.clash->to, strip.top - 2, strip.bottom + 2);
    svg += svg_rect(box, box.width() > 4 ? "clash" : "alarm");
  }
  return svg + "\n";
}

}  // namespace

Drawing draw_trace(const Property& property) {
  const Scene scene = make_scene(property);
  const Layout layout = lay_out(scene);
  const int footer = layout.axis + 38;
  Drawing drawing{.width = layout.width, .height = footer + 14};
  drawing.content =
      draw_ground(scene, layout) + draw_marks(scene, layout) + draw_names(scene, layout) +
      draw_legend(scene, {12, footer}) +
      draw_true_scale(scene, {usual_width - 278, footer - 9, usual_width - 18, footer + 9});
  for (const std::size_t column : scene.timeline.column_of) {
    drawing.step_x.push_back(layout.x[column]);
  }
  std::vector<std::string> left_out;
  for (const Actor& actor : property.actors) {
    if (actor.role == Role::client && !scene.lane_of(actor.name)) left_out.push_back(actor.name);
  }
  if (!left_out.empty()) {
    const std::string note = "Clients not drawn: " + truncate(join(left_out, ", "), 70);
    drawing.content += svg_text({12, drawing.height + 10}, note, "quiet small");
    drawing.height += 18;
  }
  return drawing;
}

}  // namespace locksim::reports::diagram
