#include <algorithm>

#include "reports/diagram/layout.hpp"
#include "reports/text.hpp"

// Each label has a list of places, best first. It takes the first that no label has and that no
// arrow crosses, or else one that an arrow crosses. Failing that it is left out.

namespace locksim::reports::diagram {
namespace {

// The extra width, in pixels, that is worth adding to avoid each of these.
constexpr int cost_of_crossing = 40;
constexpr int cost_of_omission = 400;

Box box_at(int left, int middle, int width) {
  return {left, middle - label_height / 2, left + width, middle + label_height / 2};
}

class Placer {
 public:
  Placer(const Scene& scene, Layout& layout) : scene_(scene), layout_(layout) {}

  Fit run() {
    place_headings();
    for (const Marker& marker : scene_.markers) place(marker);
    layout_.arrow_labels.resize(scene_.arrows.size());
    for (const bool causal : {true, false}) {
      for (std::size_t arrow = 0; arrow < scene_.arrows.size(); ++arrow) {
        if (scene_.arrows[arrow].causal == causal) place_arrow_label(arrow);
      }
    }
    for (std::size_t bar = 0; bar < scene_.bars.size(); ++bar) place_bar_label(bar);
    place_times();
    return fit_;
  }

 private:
  [[nodiscard]] bool is_free(const Box& box) const {
    const int left = layout_.lanes.empty() ? 0 : layout_.lanes.front().left;
    return box.left >= left && box.right <= layout_.width - 2 &&
           std::ranges::none_of(taken_, [&](const Box& other) { return other.overlaps(box); });
  }

  /// By an arrow, or by the line at which the violation begins, which runs behind the bars.
  [[nodiscard]] bool is_crossed(const Box& box) const {
    const Box clearance = box.grown(3, 0);
    const auto crosses = [&](const Segment& line) { return line.crosses(clearance); };
    const auto holds = [&](const Box& lane) { return lane.overlaps(box); };
    if (std::ranges::any_of(layout_.lanes, holds)) {
      return std::ranges::any_of(layout_.arrows, crosses, &Route::whole);
    }
    return (box.left < layout_.clash.left && layout_.clash.left < clearance.right) ||
           std::ranges::any_of(layout_.arrows, [&](const Route& route) {
             return std::ranges::any_of(route.strong, crosses);
           });
  }

  Label take(const Label& label) {
    taken_.push_back(label.box.grown(7, 1));
    return label;
  }

  /// `cramped` are the columns to move apart if no place is clear.
  Label choose(const std::vector<Label>& places, std::initializer_list<std::size_t> cramped) {
    const Label* crossed = nullptr;
    for (const Label& place : places) {
      if (!is_free(place.box)) continue;
      if (!is_crossed(place.box)) return take(place);
      if (crossed == nullptr) crossed = &place;
    }
    fit_.cramped.insert(fit_.cramped.end(), cramped);
    fit_.cost += crossed != nullptr ? cost_of_crossing : cost_of_omission;
    return crossed != nullptr ? take(*crossed) : Label{};
  }

  static Label centred(const std::string& text, const Box& over, int width) {
    return {text, box_at((over.left + over.right - width) / 2, over.top + 10, width)};
  }

  void place_headings() {
    if (scene_.clash) {
      const int width = text_width(scene_.clash->label, label_size, true);
      layout_.clash_label = take(centred(scene_.clash->label, layout_.clash, width));
      taken_.push_back({layout_.clash.left, 0, layout_.clash.right, layout_.clash.top + 20});
    }
    for (Band& band : layout_.bands) {
      Label label = centred(band.label.text, band.box, text_width(band.label.text));
      if (!is_free(label.box)) label.box = box_at(label.box.left, 32, label.box.width());
      band.label = is_free(label.box) ? take(label) : Label{};
    }
  }

  void place(const Marker& marker) {
    const Box& lane = layout_.lanes[marker.lane];
    const int x = layout_.x[marker.column];
    const int width = text_width(marker.label, label_size, true);
    std::vector<Label> places;
    const bool last = marker.lane + 1 == layout_.lanes.size();
    for (const bool above : {!last, last}) {
      const int middle = above ? lane.top - 12 : lane.bottom + 12;
      for (const int left : {x - width / 2, x - width + 4, x - 4, x - width - 7, x + 7}) {
        places.push_back({marker.label, box_at(left, middle, width)});
      }
    }
    const Label label = choose(places, {marker.column, marker.column + 1});
    layout_.markers.push_back({x, label.box.top > lane.top ? lane.bottom : lane.top});
    layout_.marker_labels.push_back(label);
  }

  /// Beside the arrow, in the space next to the lane that it leaves.
  void place_arrow_label(std::size_t index) {
    const Arrow& arrow = scene_.arrows[index];
    if (arrow.label.empty()) return;
    const Segment& line = layout_.arrows[index].whole;
    const bool down = arrow.from_lane < arrow.to_lane;
    const std::size_t upper = down ? arrow.from_lane : arrow.from_lane - 1;
    const int top = layout_.lanes[upper].bottom + label_height / 2 + 2;
    const int bottom = layout_.lanes[upper + 1].top - label_height / 2 - 2;
    const int width = text_width(arrow.label);
    const bool request = arrow.kind == ArrowKind::request;
    std::vector<Label> places;
    for (const bool before : {request, !request}) {
      for (const int middle : {(top + bottom) / 2, down ? top : bottom, down ? bottom : top}) {
        const int one = line.x_at(middle - label_height / 2);
        const int other = line.x_at(middle + label_height / 2);
        const int left = before ? std::min(one, other) - 4 - width : std::max(one, other) + 4;
        places.push_back({arrow.label, box_at(left, middle, width)});
      }
    }
    layout_.arrow_labels[index] = choose(places, {arrow.from, request ? arrow.from : arrow.to + 1});
  }

  void place_bar_label(std::size_t index) {
    const Bar& bar = scene_.bars[index];
    const Box& box = layout_.bars[index];
    std::vector<Label> places;
    for (const std::string& text : bar.labels) {
      const int width = text_width(text);
      const int slack = box.width() - width - 12;
      const int stride = std::max(6, slack / 60);
      for (int shift = 0; shift <= slack; shift += stride) {
        places.push_back({text, box_at(box.left + 6 + shift, box.middle(), width)});
      }
    }
    layout_.bar_labels.push_back(choose(places, {bar.from + 1, bar.to}));
  }

  /// Labels the axis with as many times as fit, the most important first.
  void place_times() {
    const std::vector<Column>& columns = scene_.timeline.columns;
    std::vector<std::size_t> wanted{0};
    if (scene_.clash) wanted.insert(wanted.end(), {scene_.clash->from, scene_.clash->to});
    for (const Marker& marker : scene_.markers) wanted.push_back(marker.column);
    for (const Bar& bar : scene_.bars) wanted.insert(wanted.end(), {bar.from, bar.to});
    for (std::size_t column = 0; column < columns.size(); ++column) wanted.push_back(column);
    std::vector<Millis> written;
    for (const std::size_t column : wanted) {
      const Millis at = columns[column].at;
      if (column == scene_.timeline.edge() || columns[column].folded > 0) continue;
      if (std::ranges::count(written, at) > 0) continue;
      std::size_t first = column;
      std::size_t last = column;
      const auto shares = [&](std::size_t other) {
        return columns[other].at == at && columns[other].folded == 0;
      };
      while (first > 0 && shares(first - 1)) --first;
      while (last + 1 < scene_.timeline.edge() && shares(last + 1)) ++last;
      const Box span{layout_.x[first], layout_.axis + 3, layout_.x[last]};
      const Label label = centred(time_text(at), span, text_width(time_text(at), 11));
      if (!is_free(label.box)) continue;
      layout_.times.push_back({span.left, span.right, take(label)});
      written.push_back(at);
    }
  }

  const Scene& scene_;
  Layout& layout_;
  std::vector<Box> taken_;
  Fit fit_;
};

}  // namespace

Fit place_labels(const Scene& scene, Layout& layout) { return Placer(scene, layout).run(); }

}  // namespace locksim::reports::diagram
