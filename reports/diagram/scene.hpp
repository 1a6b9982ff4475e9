#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/diagram/timeline.hpp"
#include "reports/result.hpp"

// What a diagram shows, in lanes and columns. Pixels come later (layout.hpp).

namespace locksim::reports::diagram {

/// Clients are told apart by colour as well as by name. Servers have none.
constexpr int no_colour = -1;

struct Lane {
  std::vector<std::string> actors;  ///< Several for servers that behave alike.
  std::string name;
  std::string caption;  ///< "client", "3 servers".
  int colour = no_colour;
  int rows = 1;  ///< Of bars.
};

/// What every mark has.
struct Shown {
  std::vector<std::size_t> steps;
  int colour = no_colour;
  bool causal = true;
};

enum class ArrowKind { request, reply, replication };
enum class Fate { arrives, lost, in_flight };

struct Arrow : Shown {
  ArrowKind kind = ArrowKind::request;
  Fate fate = Fate::arrives;
  std::size_t from_lane = 0;
  std::size_t to_lane = 0;
  std::size_t from = 0;
  std::size_t to = 0;
  std::string label;  ///< Only one arrow of a broadcast has it.
};

/// In the order in which they take a lane's rows.
enum class BarKind { outage, work, key, lease, overrun };

struct Bar : Shown {
  BarKind kind = BarKind::key;
  std::size_t lane = 0;
  int row = 0;
  std::size_t from = 0;
  std::size_t to = 0;
  bool open = false;                ///< It goes on past the edge.
  bool clashes = false;             ///< It is one side of the violation.
  std::vector<std::string> labels;  ///< From the fullest to the least that will do.
};

struct Marker : Shown {
  std::size_t lane = 0;
  std::size_t column = 0;
  bool fault = false;
  std::string label;
};

struct Clash {
  std::size_t from = 0;
  std::size_t to = 0;
  std::string label;
};

struct Scene {
  Timeline timeline;
  std::vector<Lane> lanes;  ///< From the top: some clients, the servers, the other clients.
  std::vector<Arrow> arrows;
  std::vector<Bar> bars;
  std::vector<Marker> markers;
  std::optional<Clash> clash;
  Millis long_wait = 0;  ///< A longer one is squeezed, and labelled.

  [[nodiscard]] std::optional<std::size_t> lane_of(const std::string& actor) const;
  [[nodiscard]] int colour_of(const std::string& actor) const;
  /// From the column before this one.
  [[nodiscard]] Millis wait_before(std::size_t column) const;
};

/// Whether a fault keeps the interval's actor from working: a pause, downtime, a stall, a
/// partition.
bool is_outage(const TraceInterval& interval);

/// The property must have a trace.
Scene make_scene(const Property& property);

/// The parts of `make_scene`. Bars need the lanes and the clash.
std::vector<Lane> make_lanes(const Property& property, const Timeline& timeline);
void add_bars(const Property& property, Scene& scene);

}  // namespace locksim::reports::diagram
