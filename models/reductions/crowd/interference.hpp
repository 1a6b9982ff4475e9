#pragma once

#include "models/reductions/crowd/ownership.hpp"
#include "models/reductions/crowd/views.hpp"

namespace locksim::world {

/// Does to a world what the crowd is known to do.
class Interference {
 public:
  Interference(World& world, Views& views, const CrowdKnowledge& knowledge)
      : world_(world),
        views_(views),
        repertoire_(knowledge.repertoire()),
        forgets_all_(knowledge.plan.forgets_all_views) {}

  /// Gives a server whose view is forgotten any that is known; or any that holds no token.
  void choose_view(int server, bool with_tokens = true);
  /// Forgets each view that holds no followed token, in snapshots too.
  void forget_views();

  void list_moves(std::vector<sim::Event>& events);
  void list_messages(std::vector<sim::Event>& events);
  void fire(EventKey event);

 private:
  [[nodiscard]] bool is_guarded(int server) const;
  Term forgetting(int server, Term data);
  bool can_make(const Move& move, int server);
  void make(const Move& move, int server);
  /// `move` is null for a view of which nothing is left.
  Term placing(int server, const Shape& view, const Move* move);
  Ref choose_token(Tokens& candidates);

  World& world_;
  Views& views_;
  const Repertoire& repertoire_;
  bool forgets_all_;
};

/// How far ahead of now the time in a slot of the data's outline is.
Sum lead_of(World& world, const Outline::Slot& slot, Term data);

}  // namespace locksim::world
