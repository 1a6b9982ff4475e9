#include "reports/diagram/layout.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "reports/text.hpp"

namespace locksim::reports::diagram {
namespace {

constexpr int row_height = 19;
constexpr int lane_padding = 2;
constexpr int bands_top = 4;
constexpr int first_lane_top = 42;
constexpr int left_inset = 56;
constexpr int right_margin = 18;

std::string fold_text(const Column& column) {
  return count_text(column.folded, "step") + (column.repeats ? " repeat" : " left out");
}

bool is_long_wait(const Scene& scene, std::size_t column) {
  return scene.wait_before(column) > scene.long_wait;
}

/// The least distance of each column from the one before: it grows with the logarithm of the wait.
std::vector<int> natural_spacing(const Scene& scene) {
  const std::vector<Column>& columns = scene.timeline.columns;
  std::vector<int> spacing{0};
  for (std::size_t column = 1; column < columns.size(); ++column) {
    const Millis wait = scene.wait_before(column);
    const auto bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(wait)));
    int room = wait == 0 ? 12 : std::min(15 + 3 * bits, 72);
    if (is_long_wait(scene, column)) room = std::max(room, text_width(duration_text(wait)) + 24);
    spacing.push_back(room);
  }
  return spacing;
}

/// Half of a fold's band lies on each side of its column.
int fold_reach(const Column& column) {
  return column.folded == 0 ? 0 : text_width(fold_text(column)) / 2 + 6;
}

/// Widens the columns of [from, to] evenly, until together they take `width`.
void widen(std::vector<int>& spacing, std::size_t from, std::size_t to, int width) {
  if (to <= from) return;
  int lacking = width;
  for (std::size_t column = from + 1; column <= to; ++column) lacking -= spacing[column];
  for (std::size_t column = from + 1; column <= to && lacking > 0; ++column) {
    const int share = lacking / static_cast<int>(to - column + 1);
    spacing[column] += share;
    lacking -= share;
  }
}

int total(const std::vector<int>& widths) {
  return std::accumulate(widths.begin(), widths.end(), 0);
}

/// Fills `width`. Long waits get most of what is left over, and steps of one millisecond least.
std::vector<int> stretched(const Scene& scene, std::vector<int> spacing, int width) {
  std::vector<int> shares{0};
  for (std::size_t column = 1; column < spacing.size(); ++column) {
    shares.push_back(is_long_wait(scene, column) ? 7 : scene.wait_before(column) > 0 ? 3 : 1);
  }
  int spare = std::max(0, width - total(spacing));
  int unserved = total(shares);
  for (std::size_t column = 1; column < spacing.size(); ++column) {
    const int extra = spare * shares[column] / unserved;
    spacing[column] += extra;
    spare -= extra;
    unserved -= shares[column];
  }
  return spacing;
}

std::vector<int> least_spacing(const Scene& scene) {
  const std::vector<Column>& columns = scene.timeline.columns;
  std::vector<int> spacing = natural_spacing(scene);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    spacing[column] += fold_reach(columns[column]);
    if (column > 0) spacing[column] += fold_reach(columns[column - 1]);
  }
  if (scene.clash) {
    const int label = text_width(scene.clash->label, label_size, true) + 16;
    widen(spacing, scene.clash->from, scene.clash->to, std::max(label, 112));
  }
  for (const Bar& bar : scene.bars) {
    widen(spacing, bar.from, bar.to, text_width(bar.labels.back()) + 14);
  }
  // Fuller labels, for as long as they leave room to spare.
  for (const Bar& bar : scene.bars) {
    std::vector<int> wider = spacing;
    widen(wider, bar.from, bar.to, text_width(bar.labels.front()) + 14);
    if (total(wider) < usual_width * 2 / 3) spacing = wider;
  }
  return spacing;
}

void place_lanes(const Scene& scene, int left, Layout& layout) {
  const int between = std::clamp(88 - 8 * static_cast<int>(scene.lanes.size()), 30, 58);
  int top = first_lane_top;
  layout.axis = top;
  for (const Lane& lane : scene.lanes) {
    const int bottom = top + lane.rows * row_height + 2 * lane_padding;
    layout.lanes.push_back({left, top, layout.x.back(), bottom});
    layout.axis = bottom + 22;
    top = bottom + between;
  }
}

Route place_arrow(const Arrow& arrow, const Layout& layout) {
  const Box& from = layout.lanes[arrow.from_lane];
  const Box& to = layout.lanes[arrow.to_lane];
  const bool down = arrow.from_lane < arrow.to_lane;
  Segment line{{layout.x[arrow.from], down ? from.bottom : from.top},
               {layout.x[arrow.to], down ? to.top : to.bottom}};
  if (arrow.fate != Fate::arrives) line.to.y += down ? -9 : 9;
  if (arrow.fate == Fate::in_flight) {
    line.to.x = std::min(line.from.x + 14 + std::abs(line.to.y - line.from.y) / 3, to.right);
  }
  const std::size_t second = down ? arrow.from_lane + 1 : arrow.from_lane - 1;
  if (second == arrow.to_lane) return {line, {line}};
  const Box& next = layout.lanes[second];
  const Box& previous = layout.lanes[down ? arrow.to_lane - 1 : arrow.to_lane + 1];
  const auto at = [&](int y) { return Point{line.x_at(y), y}; };
  return {line,
          {{line.from, at(down ? next.top : next.bottom)},
           {at(down ? previous.bottom : previous.top), line.to}}};
}

void place_bands(const Scene& scene, Layout& layout) {
  const std::vector<Column>& columns = scene.timeline.columns;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const int x = layout.x[column];
    const int reach = fold_reach(columns[column]);
    if (column > 0 && is_long_wait(scene, column)) {
      const int left = layout.x[column - 1] + fold_reach(columns[column - 1]);
      layout.bands.push_back({{left + 8, bands_top, x - reach - 8, layout.axis},
                              false,
                              {duration_text(scene.wait_before(column))}});
    }
    if (reach > 0) {
      layout.bands.push_back(
          {{x - reach, bands_top, x + reach, layout.axis}, true, {fold_text(columns[column])}});
    }
  }
}

Layout place_marks(const Scene& scene, const std::vector<int>& spacing) {
  int left = 64;
  for (const Lane& lane : scene.lanes) {
    left =
        std::max({left, text_width(lane.name, 13, true) + 18, text_width(lane.caption, 10) + 18});
  }
  Layout layout;
  int x = left + left_inset;
  for (const int step : stretched(scene, spacing, usual_width - x - right_margin)) {
    layout.x.push_back(x += step);
  }
  layout.width = layout.x.back() + right_margin;

  place_lanes(scene, left, layout);
  place_bands(scene, layout);
  for (const Arrow& arrow : scene.arrows) layout.arrows.push_back(place_arrow(arrow, layout));
  for (const Bar& bar : scene.bars) {
    const int top = layout.lanes[bar.lane].top + lane_padding + bar.row * row_height;
    layout.bars.push_back({layout.x[bar.from], top + 1, layout.x[bar.to], top + row_height - 1});
  }
  if (scene.clash) {
    layout.clash = {layout.x[scene.clash->from], bands_top, layout.x[scene.clash->to], layout.axis};
  }
  return layout;
}

}  // namespace

Layout lay_out(const Scene& scene) {
  // Room is added where labels are cramped, for as long as that is worth the width. It may never
  // be enough: widening does not move a label out of the way of a slow message.
  constexpr int tries = 24;
  std::vector<int> spacing = least_spacing(scene);
  Layout best;
  int least_cost = std::numeric_limits<int>::max();
  for (int attempt = 0; attempt < tries; ++attempt) {
    Layout layout = place_marks(scene, spacing);
    const Fit fit = place_labels(scene, layout);
    if (const int cost = fit.cost + layout.width; cost < least_cost) {
      least_cost = cost;
      best = std::move(layout);
    }
    if (fit.cramped.empty()) break;
    for (const std::size_t column : fit.cramped) {
      if (column < spacing.size()) spacing[column] += 5;
    }
  }
  return best;
}

}  // namespace locksim::reports::diagram
