#pragma once

#include "sim/concrete_step.hpp"
#include "sim/limits.hpp"
#include "sim/model.hpp"
#include "sim/schedule.hpp"

namespace locksim::sim {

enum class RunEnd : std::uint8_t { clean, violation, unfinished };

/// An ordinary discrete-event simulator, whose seed picks every time, every choice and the mix of
/// faults.
class RandomRun final : ConcreteStep {
 public:
  /// Past any `limits`, a run ends unfinished.
  explicit RandomRun(Model& model, const Limits* limits = nullptr)
      : model_(model), limits_(limits) {}

  /// Writes down the run's schedule, if given one. Throws what the model throws.
  RunEnd run(std::uint64_t seed, std::uint64_t most_events, Schedule* schedule = nullptr);
  [[nodiscard]] std::uint64_t events() const { return events_; }

 private:
  std::uint64_t random();
  std::uint64_t below(std::uint64_t count);
  Millis within(Range range);
  void refresh(int actor);
  Outcome next();
  Outcome fire(const Event& event, Millis at);

  Instant whenever() override { return after(now(), {0, forever}); }
  Range place(Range window) override;
  Millis draw(std::string_view topic, Range range) override;
  int choose(const Topic& topic, int options) override;
  [[nodiscard]] bool writes_schedule() const override { return schedule_ != nullptr; }
  void decline(const Topic& topic) override { note(topic.name, 0); }
  void note(std::string_view topic, Millis value);

  Model& model_;
  const Limits* limits_;
  std::uint64_t seed_ = 0;
  std::uint64_t draws_ = 0;
  Schedule* schedule_ = nullptr;
  std::uint64_t events_ = 0;
  Millis span_ = 0;               ///< How far off "any time" can be in this run.
  std::uint64_t fault_odds_ = 0;  ///< A fault strikes at one chance in this many.

  struct Turn {
    Millis due = forever;
    std::uint32_t tie_break = 0;
    int actor = 0;
    auto operator<=>(const Turn&) const = default;
  };
  std::vector<Turn> tournament_;  ///< A binary tree over the actors, with the next one at its root.
  std::vector<Event> next_of_;
  std::vector<Event> scratch_;
};

}  // namespace locksim::sim
