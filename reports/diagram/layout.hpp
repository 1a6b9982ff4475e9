#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/diagram/geometry.hpp"
#include "reports/diagram/scene.hpp"

// Where everything in a scene goes.

namespace locksim::reports::diagram {

/// A picture is stretched towards this width, and is wider only if it has to be.
constexpr int usual_width = 1200;

struct Label {
  std::string text;  ///< Empty if there is nothing to say, or no room to say it.
  Box box;
};

/// A long wait or a fold, across all lanes.
struct Band {
  Box box;
  bool fold = false;
  Label label;
};

/// An arrow that passes other lanes is faint as it does, or five servers would make a tangle.
struct Route {
  Segment whole;
  std::vector<Segment> strong;  ///< The first is where it leaves, and the last where it ends.
};

/// A time on the axis. It brackets all the columns of its millisecond.
struct Tick {
  int left = 0;
  int right = 0;
  Label label;
};

/// Lanes, arrows, bars, markers and their labels are in the scene's order.
struct Layout {
  int width = 0;
  int axis = 0;        ///< The height at which the time axis runs.
  std::vector<int> x;  ///< For each column; it increases strictly.
  std::vector<Box> lanes;
  std::vector<Route> arrows;
  std::vector<Box> bars;
  std::vector<Point> markers;
  std::vector<Band> bands;
  Box clash;

  std::vector<Label> arrow_labels;
  std::vector<Label> bar_labels;
  std::vector<Label> marker_labels;
  Label clash_label;
  std::vector<Tick> times;
};

/// No two labels overlap.
Layout lay_out(const Scene& scene);

/// How well labels fitted.
struct Fit {
  int cost = 0;
  std::vector<std::size_t> cramped;  ///< Columns that could do with more room before them.
};

/// The part of `lay_out` that finds room for text once the marks have their places.
Fit place_labels(const Scene& scene, Layout& layout);

}  // namespace locksim::reports::diagram
