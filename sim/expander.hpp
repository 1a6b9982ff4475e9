#pragma once

#include <atomic>
#include <exception>

#include "sim/path.hpp"
#include "sim/zone.hpp"

namespace locksim::sim {

/// How exactly a search treats what a zone cannot hold. Shared by its threads.
struct Precision {
  /// Instants further back than this are extrapolated. It is raised, and the search started over,
  /// when the model compares with something larger.
  std::atomic<Millis> horizon = 0;
  /// A picked number is known to lie in one of this many pieces of its range. With 0, only the ends
  /// of the range are tried, which finds violations and proves nothing.
  int pieces = 1;
  /// Set once a picked number has been used, so that `pieces` makes a difference.
  std::atomic<bool> picked = false;
};

/// One way in which one event can go.
struct Transition {
  EventId event = 0;
  std::uint32_t branch = 0;  ///< Counted in the order in which the Expander tries them.
};

/// Symbolic time: finds the successors of a state and its zone, by firing each event that can come
/// first once for each sequence of answers that the zone allows.
class Expander final : Step, Timings {
 public:
  Expander(Model& model, Precision& precision) : model_(model), precision_(precision) {}

  /// Prepares to expand the state before the start.
  void open_start();
  void open(std::string_view bytes, ZoneView zone, bool closed = true);
  /// Makes the next transition. False when there are no more.
  bool next();
  /// Makes this transition, as `next` did earlier from the same state, and writes down its answers.
  void repeat(Transition transition, Transcript& transcript);

  [[nodiscard]] Transition transition() const { return transition_; }
  [[nodiscard]] Outcome outcome() const { return outcome_; }
  /// What the model threw, if anything, in which case the outcome is `over`.
  [[nodiscard]] const std::exception_ptr& failure() const { return failure_; }

  // The successor, if the outcome is `going_on`.
  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }
  [[nodiscard]] ZoneView zone() const { return successor_; }

  /// The timings before the last transition from which it can reach `target`, a part of its
  /// successor. With no target, all from which it can be made. Returns false if there are none.
  /// With `loosely`, what the target says of remembered instants is ignored: extrapolation may have
  /// added it.
  bool narrow_origin(const ZoneView* target, bool loosely, std::vector<Bound>& origin);

 private:
  struct Fork {
    int taken = 0;
    int options = 0;
  };
  struct NoTimingLeft {};

  bool next_branch();
  bool next_event();
  void run();
  void store_successor();
  int fork(int options);
  void require_at_most_zero(const Sum& sum);
  void note_constant(const Sum& sum);
  template <class Answer>
  Answer noted(Answer answer);

  Instant now() override { return now_; }
  Instant after(Instant from, Range delay) override { return zone_.add(from, delay); }
  Instant at(const Sum& point, Millis spread) override;
  Instant whenever() override { return any_time; }
  Instant lasts(Range duration) override { return zone_.add(now_, duration); }
  Sum pick(Range range) override;
  int choose(const Topic& topic, int options) override;
  bool at_most_zero(const Sum& sum) override;
  Sum remainder(const Sum& sum, Millis modulus) override;
  Extent bounds(const Sum& sum) override;
  bool tends_earlier(Instant left, Instant right) override;
  bool interchangeable(std::span<const std::pair<Instant, Instant>> pairs) override;

  Model& model_;
  Precision& precision_;

  bool at_start_ = false;
  Zone origin_;
  std::vector<Event> events_;
  std::vector<Instant> pending_;
  std::vector<Bound> slack_;
  std::size_t next_event_ = 0;

  std::vector<Fork> forks_;
  std::size_t forks_passed_ = 0;
  Transcript* transcript_ = nullptr;
  Zone zone_;
  Instant now_ = 0;
  Variable next_quantity_ = 0;

  Transition transition_;
  Outcome outcome_ = Outcome::over;
  std::exception_ptr failure_;
  Snapshot snapshot_;
  std::vector<Instant> kept_;
  std::vector<Bound> cells_;
  ZoneView successor_;
};

/// Quantities made during a step are numbered from here, above those of any loaded state.
inline constexpr Variable first_new_quantity = 1U << 12U;

}  // namespace locksim::sim
