#include "sim/check.hpp"

#include "sim/concretize.hpp"
#include "sim/random_run.hpp"

namespace locksim::sim {
namespace {

// How many violations may fail to replay before a search gives way to a finer one.
constexpr int most_false_alarms = 24;
// A violation at the end of many loops is far down a breadth-first search, but chance often finds
// it.
constexpr std::uint64_t states_before_guessing = 15'000;
constexpr std::uint64_t events_for_guessing = 150'000;
constexpr std::uint64_t events_for_first_guess = 500'000;

class Checker {
 public:
  Checker(const ModelFactory& factory, const ModelFactory& plain, SearchOptions options,
          const Limits& limits)
      : factory_(factory), plain_(plain), options_(options), limits_(limits), model_(factory()) {}

  CheckResult run() {
    if (options_.hull_first) {
      hulls(options_.widening);
      if (result_.stop == Stop::hit && result_.widened) hulls(false);
      if (result_.stop != Stop::hit) return result_;
      if (limits_.states > 2 * states_before_guessing && is_settled_quickly()) return result_;
    }
    // A false alarm comes from a picked number being known only by its range. The ends of the range
    // find most real violations, and ever smaller pieces of it rule out false ones.
    for (const int pieces : {1, 0, 4, 16, 64}) {
      exactly(pieces, limits_);
      const bool proved = result_.stop == Stop::none && !result_.unconfirmed;
      if (proved && pieces == 0) continue;
      if (!result_.unconfirmed || !precision_.picked) break;
    }
    return result_;
  }

 private:
  template <class Search>
  void search(int pieces, const Search& attempt) {
    // What threads happened to discover in an earlier search must not shape this one.
    model_->forget_discoveries();
    precision_.horizon = std::min<Millis>(model_->time_scale() + 1, largest_bound / 2);
    precision_.pieces = pieces;
    for (;;) {
      try {
        static_cast<SearchResult&>(result_) = attempt();
        return;
      } catch (const StartOver&) {
        false_alarms_ = 0;
      }
    }
  }

  void hulls(bool widen) {
    SearchOptions options = options_;
    options.widening = widen;
    search(1, [&] { return search_hulls(*model_, factory_, precision_, options, limits_); });
  }

  bool is_settled_quickly() {
    Limits brief = limits_;
    brief.states = states_before_guessing;
    exactly(1, brief);
    if (result_.stop == Stop::state_limit) return finds_by_chance();
    if (result_.stop == Stop::none && !result_.cap.empty() && finds_by_chance()) return true;
    return !result_.unconfirmed;
  }

  bool finds_by_chance() {
    RandomRun runner(plain_model());
    Schedule schedule;
    for (std::uint64_t seed = 0, events = 0; events < events_for_guessing; ++seed) {
      // The first run may be long, since a waiter may poll for all of a long lease.
      const std::uint64_t most_events =
          seed == 0 ? events_for_first_guess : events_for_guessing / 2;
      try {
        if (runner.run(seed, most_events) == RunEnd::violation) {
          runner.run(seed, most_events, &schedule);
          if (replays(schedule)) result_.stop = Stop::hit;
        }
      } catch (const CapReached&) {
        return false;
      }
      if (result_.stop == Stop::hit) return true;
      events += runner.events() + 1;
      if (passed_limit(limits_, {result_.states}) != Stop::none) break;
    }
    return false;
  }

  void exactly(int pieces, const Limits& limits) {
    false_alarms_ = 0;
    search(pieces, [&] {
      return search_exactly(*model_, precision_, options_, limits,
                            [this](const Path& path) { return settles(path); });
    });
    if (result_.stop == Stop::hit && !result_.violation) result_.stop = Stop::none;
    result_.unconfirmed = result_.stop == Stop::none && false_alarms_ > 0;
  }

  Model& plain_model() {
    if (!result_.plain_model) result_.plain_model = plain_();
    return *result_.plain_model;
  }

  bool replays(const Schedule& schedule) {
    Replay run = replay(plain_model(), schedule, Strictness::lenient);
    if (run.violation) result_.violation = std::move(run);
    return result_.violation.has_value();
  }

  bool settles(const Path& path) {
    const std::optional<Schedule> schedule = concretize(*model_, path);
    return (schedule && replays(*schedule)) || ++false_alarms_ == most_false_alarms;
  }

  const ModelFactory& factory_;
  const ModelFactory& plain_;
  SearchOptions options_;
  const Limits& limits_;
  std::unique_ptr<Model> model_;
  Precision precision_;
  int false_alarms_ = 0;
  CheckResult result_;
};

}  // namespace

CheckResult check(const ModelFactory& factory, const ModelFactory& plain, SearchOptions options,
                  const Limits& limits) {
  return Checker(factory, plain, options, limits).run();
}

}  // namespace locksim::sim
