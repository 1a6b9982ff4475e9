#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sim/step.hpp"

namespace locksim::sim {

/// Names an event within one state. The model decides what the bits mean.
using EventId = std::uint64_t;

struct Event {
  EventId id = 0;
  Instant due = any_time;
  bool redundant = false;  ///< Another event leads to a mirror image of the same state.
};

enum class Outcome : std::uint8_t {
  going_on,
  violation,
  over,  ///< Nothing that follows could matter, or the run broke a promise made by a choice.
};

/// What a zone can tell a model that is looking for symmetry.
class Timings {
 public:
  virtual ~Timings() = default;
  virtual bool tends_earlier(Instant left, Instant right) = 0;
  /// Whether swapping each pair at once leaves the set of timings as it is.
  virtual bool interchangeable(std::span<const std::pair<Instant, Instant>> pairs) = 0;
};

/// A state without its timings, in canonical form. Valid until the model next saves.
struct Snapshot {
  std::string_view bytes;
  std::span<const Instant> instants;       ///< Those still in use. After `load` they are 0, 1, ...
  std::span<const std::uint32_t> pending;  ///< For each: whether an event is due then.
  std::span<const Variable> quantities;    ///< Likewise renumbered.
  /// The first this many bytes count faults used. With one of them zero, and the rest the same, a
  /// state has every run that this one has.
  std::uint32_t fault_counts = 0;
  bool open_ended = false;  ///< Some event may be due at `any_time`.
  std::uint32_t cost = 0;   ///< Cheaper states are explored first. Never falls along a run.
};

/// Thrown by a model that has met something that one of its reductions cannot handle, and has
/// turned that reduction off in every model of its factory. The search starts again.
struct StartOver {};

/// A system in one state, with pending events that each belong to an actor.
class Model {
 public:
  virtual ~Model() = default;

  virtual Outcome start(Step& step) = 0;
  virtual Outcome fire(EventId event, Step& step) = 0;

  [[nodiscard]] virtual int actors() const = 0;
  /// Appends the events that must happen, each when it is due.
  virtual void events_of(int actor, std::vector<Event>& events) const = 0;
  /// Appends the faults that could strike now.
  virtual void faults(std::vector<Event>& events) const = 0;
  /// The actors whose events may have changed since `start`, `load`, `rewind` or the last call.
  virtual std::span<const int> take_touched() = 0;
  /// Whether a simulation has seen all that this run can show.
  [[nodiscard]] virtual bool settled() const = 0;

  [[nodiscard]] virtual EventName name(EventId event) const = 0;
  /// A duration that is long for this system.
  [[nodiscard]] virtual Millis time_scale() const = 0;

  virtual void save(Snapshot& snapshot, Timings& timings) = 0;
  virtual void load(std::string_view bytes) = 0;
  /// Loads what was just saved, and keeps each actor's name although its place has changed.
  virtual void reload(std::string_view bytes) = 0;
  /// Goes back to the state last loaded.
  virtual void rewind() = 0;
  virtual void mark_redundant(std::span<Event> events, Timings& timings) = 0;

  /// Turns on again the reductions that StartOver turned off.
  virtual void forget_discoveries() = 0;
  /// A bit for each thing of note that has happened in any run of this object.
  [[nodiscard]] virtual std::uint64_t coverage() const = 0;
  [[nodiscard]] virtual std::size_t cache_bytes() const = 0;
};

/// Makes a model for one thread. States saved by one may be loaded by any other.
using ModelFactory = std::function<std::unique_ptr<Model>()>;

inline void all_events(const Model& model, std::vector<Event>& events) {
  events.clear();
  for (int actor = 0, count = model.actors(); actor < count; ++actor) {
    model.events_of(actor, events);
  }
  model.faults(events);
}

}  // namespace locksim::sim
