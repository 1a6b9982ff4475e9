#include "sim/check.hpp"

#include "sim/concretize.hpp"

namespace locksim::sim {
namespace {

// How many violations may fail to replay before a search gives way to a finer one.
constexpr int most_false_alarms = 24;

class Checker {
 public:
  /// With no `plain`, no violation replays.
  Checker(Model& model, const ModelFactory& factory, const ModelFactory* plain,
          SearchOptions options, const Limits& limits)
      : model_(model), factory_(factory), plain_(plain), options_(options), limits_(limits) {}

  CheckResult run() {
    if (options_.hull_first) {
      hulls(options_.widening, limits_.threads);
      if (result_.stop == Stop::hit && result_.widened) hulls(false, limits_.threads);
      if (result_.stop != Stop::hit) return result_;
      if (result_.states > options_.states_before_corridor && is_settled_in_corridor())
        return result_;
    }
    // A false alarm comes from a picked number being known only by its range. The ends of the range
    // find most real violations, and ever smaller pieces of it rule out false ones.
    for (const int pieces : {1, 0, 4, 16, 64}) {
      exactly(pieces);
      const bool proved = result_.stop == Stop::none && !result_.unconfirmed;
      if (proved && pieces == 0) continue;
      if (!result_.unconfirmed || !precision_.picked || (pieces == 0 && plain_ == nullptr)) break;
    }
    return result_;
  }

 private:
  template <class Search>
  void search(int pieces, const Search& attempt) {
    // What threads happened to discover in an earlier search must not shape this one.
    model_.forget_discoveries();
    precision_.horizon = std::min<Millis>(model_.time_scale() + 1, largest_bound / 2);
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

  void hulls(bool widen, int threads) {
    SearchOptions options = options_;
    options.widening = widen;
    Limits limits = limits_;
    limits.threads = threads;
    search(1, [&] { return search_hulls(model_, factory_, precision_, options, limits); });
  }

  // Hulls are far fewer than zones, and most of their hits are real.
  bool is_settled_in_corridor() {
    if (limits_.threads > 1 && result_.states > options_.states_before_threads) hulls(false, 1);
    const auto accept = [this](const Path& path) { return settles(path); };
    false_alarms_ = 0;
    try {
      result_.states +=
          search_exactly(model_, precision_, options_, limits_, accept, &result_.corridor).states;
    } catch (const StartOver&) {
      return false;
    }
    result_.unconfirmed = plain_ == nullptr && false_alarms_ > 0 && !precision_.picked;
    if (result_.unconfirmed) result_.stop = Stop::none;
    return result_.violation || result_.unconfirmed;
  }

  void exactly(int pieces) {
    false_alarms_ = 0;
    search(pieces, [&] {
      return search_exactly(model_, precision_, options_, limits_,
                            [this](const Path& path) { return settles(path); });
    });
    if (result_.stop == Stop::hit && !result_.violation) result_.stop = Stop::none;
    result_.unconfirmed = result_.stop == Stop::none && false_alarms_ > 0;
  }

  bool replays(const Schedule& schedule) {
    if (!result_.plain_model) result_.plain_model = (*plain_)();
    Replay run = adapt(*result_.plain_model, schedule);
    if (run.violation) result_.violation = std::move(run);
    return result_.violation.has_value();
  }

  bool settles(const Path& path) {
    if (plain_ == nullptr) return ++false_alarms_ > 0;
    const std::optional<Schedule> schedule = concretize(model_, path);
    return (schedule && replays(*schedule)) || ++false_alarms_ == most_false_alarms;
  }

  Model& model_;
  const ModelFactory& factory_;
  const ModelFactory* plain_;
  SearchOptions options_;
  const Limits& limits_;
  Precision precision_;
  int false_alarms_ = 0;
  CheckResult result_;
};

}  // namespace

CheckResult check(const ModelFactory& factory, const ModelFactory& plain, SearchOptions options,
                  const Limits& limits) {
  return Checker(*factory(), factory, &plain, options, limits).run();
}

CheckResult check_abstraction(Model& model, const ModelFactory& factory, SearchOptions options,
                              const Limits& limits) {
  return Checker(model, factory, nullptr, options, limits).run();
}

}  // namespace locksim::sim
