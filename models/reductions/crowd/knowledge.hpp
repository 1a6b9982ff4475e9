#pragma once

#include <algorithm>
#include <optional>

#include "models/reductions/unused_features.hpp"
#include "models/world/terms/term.hpp"

namespace locksim::world {

/// The crowd cannot stand for these clients. Unlike a cap, it ends the search at once.
struct Unprovable {
  std::string reason;
};

/// A program has turned out to have a counter, so learning must start again with new models.
struct CountersFound {};

/// A change that one client makes to a view that holds another's token. Views are outlines here.
struct Move {
  bool on_database = false;
  const Shape* before = nullptr;
  const Shape* after = nullptr;
  std::uint64_t own_slots = 0;  ///< The tokens in `before` that are the mover's.
  std::vector<int> sources;     ///< For each slot of `after`: its slot in `before`, or `nobody`.
  /// For each slot of `before` and then of `after`: how far ahead of now its time was.
  std::vector<sim::Extent> leads;
  int widenings = 0;
};

/// Ways to set up a proof. Each adds runs or costs states, so the cheapest is tried first.
struct CrowdPlan {
  bool forgets_counters = true;
  /// Grants carry their claims, which tell whose a lock is even if it stores no token.
  bool tracks_claims = false;
  /// The database stays as it is while a followed client is in the critical section.
  bool guards_database = false;
  /// Even a view with a followed token is forgotten. That leaves nothing to say of who holds the
  /// lock, but replicas and abandoned requests no longer multiply the states.
  bool forgets_all_views = false;

  bool operator==(const CrowdPlan&) const = default;
};

/// What the crowd can do.
struct Repertoire {
  std::vector<const Shape*> views{&nil_shape};
  std::vector<const Shape*> database_views{&nil_shape};
  std::vector<Move> moves;
  std::vector<const Shape*> messages;
  /// For each request: its slots that have named a private key.
  std::map<const Shape*, std::uint64_t> naming_slots;
};

/// All that learning has shown.
class CrowdKnowledge {
 public:
  explicit CrowdKnowledge(CrowdPlan chosen) : plan(chosen) {}

  /// It stays the same throughout a search.
  [[nodiscard]] const Repertoire& repertoire() const { return adopted_; }
  /// Whether more than that has been seen.
  [[nodiscard]] bool has_news() const { return has_news_; }
  void adopt_news() {
    adopted_ = seen_;
    has_news_ = false;
  }

  /// With all that time and restarts can leave of it.
  void add_view(const Shape* view, bool of_database);
  void add_move(Move move);
  void add_message(const Shape* message);
  void add_naming_slots(const Shape* request, std::uint64_t slots);

  /// Of main tasks, from one Program::place_of to the next.
  void add_step(const std::string& from, const std::string& to, bool enters);
  /// The places from which no steps lead into the critical section.
  [[nodiscard]] std::set<std::string> dead_ends() const;

  const CrowdPlan plan;
  ShapeTable shapes;
  Counters counters;
  std::uint64_t events_in_learning = 0;
  /// They decide what a view looks like, so every search must have the same.
  std::optional<UsedFeatures> features;

  /// Each set is that of a run in which a holder was *weak*: fewer than most masters had a view
  /// that held its tokens and no others. No run breaks exclusion without all of one set.
  std::vector<FaultSet> weakening_faults;
  [[nodiscard]] bool can_weaken(FaultSet faults) const {
    return std::ranges::any_of(weakening_faults,
                               [&](FaultSet set) { return (set & ~faults) == 0; });
  }

 private:
  Repertoire adopted_;
  Repertoire seen_;
  bool has_news_ = false;
  std::map<std::string, std::set<std::string>> places_before_;
  std::set<std::string> entrances_;
};

/// One search beside the crowd.
struct CrowdRole {
  CrowdKnowledge* knowledge = nullptr;
  bool learns = false;  ///< Otherwise the knowledge is complete, and threads may share it.
};

}  // namespace locksim::world
