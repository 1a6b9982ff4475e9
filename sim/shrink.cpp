#include <algorithm>
#include <set>
#include <tuple>

#include "sim/concretize.hpp"
#include "sim/replay.hpp"

namespace locksim::sim {
namespace {

// Effort is counted in steps, not seconds, so that every machine gives the same trace.
constexpr std::size_t step_budget = 150'000;
constexpr std::size_t most_steps_to_retime = 500;

auto size_of(const Replay& run) {
  return std::tuple(run.faults, actors_of(run.schedule).size(), run.schedule.size());
}

class Shrinker {
 public:
  Shrinker(Model& model, const Schedule& schedule)
      : model_(model), best_(replay(model, schedule, Strictness::exact)) {}

  Replay run() {
    if (!best_.violation) return std::move(best_);
    for (auto before = size_of(best_);; before = size_of(best_)) {
      drop_actors();
      drop_choices();
      drop_steps();
      if (size_of(best_) == before) break;
    }
    const auto schedule =
        best_.schedule.size() <= most_steps_to_retime ? retime(model_, best_.path) : std::nullopt;
    Replay plainer = schedule ? replay(model_, *schedule, Strictness::exact) : Replay();
    return std::move(plainer.violation ? plainer : best_);
  }

 private:
  bool attempt(const Schedule& schedule) {
    if (spent_ > step_budget) return false;
    spent_ += schedule.size();
    try {
      Replay run = replay(model_, schedule, Strictness::lenient);
      if (!run.violation || size_of(run) >= size_of(best_)) return false;
      best_ = std::move(run);
      return true;
    } catch (const CapReached&) {
      return false;
    }
  }

  void drop_actors() {
    for (const std::string& actor : actors_of(best_.schedule)) {
      Schedule fewer = best_.schedule;
      std::erase_if(fewer, [&](const Entry& entry) { return entry.event.actor == actor; });
      attempt(fewer);
    }
  }

  void drop_choices() {
    for (std::size_t i = 0; i < best_.schedule.size(); ++i) {
      if (best_.schedule[i].choices.empty()) continue;
      Schedule plainer = best_.schedule;
      plainer[i].choices.clear();
      attempt(plainer);
    }
  }

  void drop_steps() {
    for (std::size_t length = best_.schedule.size() / 2; length > 0; length /= 4) {
      drop_stretches(length);
      if (length > 1 && length < 4) drop_stretches(1);
    }
  }

  void drop_stretches(std::size_t length) {
    for (std::size_t first = 1; first + length < best_.schedule.size() && spent_ <= step_budget;) {
      Schedule shorter = best_.schedule;
      const auto start = shorter.begin() + static_cast<std::ptrdiff_t>(first);
      shorter.erase(start, start + static_cast<std::ptrdiff_t>(length));
      if (!attempt(shorter)) first += length;
    }
  }

  Model& model_;
  Replay best_;
  std::size_t spent_ = 0;
};

}  // namespace

Replay shrink(Model& model, const Schedule& schedule) { return Shrinker(model, schedule).run(); }

}  // namespace locksim::sim
