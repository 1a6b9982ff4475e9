#include "models/reductions/crowd/crowd.hpp"

#include "models/reductions/crowd/abandoned_requests.hpp"
#include "models/reductions/crowd/learning.hpp"

namespace locksim::world {
namespace {

class Crowd {
 public:
  Crowd(const ReducedWorld& reduced, const CrowdRole& role, PropertyKind property)
      : world_(reduced.world),
        knowledge_(*role.knowledge),
        has_newcomers_(reduced.interests.newcomers),
        // A move is not judged, and does not keep its sender from being gone.
        hands_over_(!has_newcomers_ && (role.learns || property != PropertyKind::owner_release)),
        counters_(knowledge_.counters.found()),
        views_(world_),
        interference_(world_, views_, knowledge_) {
    if (role.learns) learning_.emplace(reduced, views_, knowledge_, property);
  }

  void before_request(int server) {
    if (has_left()) return;
    interference_.choose_view(server);
    if (learning_) learning_->before_request(server);
    if (!views_.is_database(server) || !knowledge_.plan.guards_database) return;
    for (int client = 0; client < world_.client_count(); ++client) {
      if (is_writing(client)) set_fact(world_.client(client).facts, {database_fact});
    }
  }

  void on_report(const Reported& report) {
    if (!is_writing(report.client))
      erase_fact(world_.client(report.client).facts, database_fact, 0);
  }

  void on_quiet() {
    if (has_left()) return;
    // As a violation, this is looked at more exactly before the proof is given up.
    if (!learning_.value().has_left_no_trace()) world_.outcome = sim::Outcome::violation;
    for (int server = 0; server < world_.server_count(); ++server) {
      if (world_.state.servers[server].is_live_master()) interference_.choose_view(server, false);
    }
  }

  void on_event_end() {
    if (knowledge_.counters.found() != counters_) throw CountersFound{};
    if (learning_) ++knowledge_.events_in_learning;
    if (!world_.running() || has_left()) return;
    if (world_.setup.of_kind(FaultKind::clock_drift) != 0 &&
        world_.shortcuts.keeps(Feature::expiry_dates)) {
      throw Unprovable{"a client reads when a key expires, under drift"};
    }
    for (int client = 0; client < world_.client_count(); ++client) tidy(client);
    interference_.forget_views();
    if (learning_) learning_->review_holder();
  }

  void list_events(std::vector<sim::Event>& events) {
    if (!has_left()) interference_.list_moves(events);
    interference_.list_messages(events);  // A newcomer can hear its own.
  }
  void fire(EventKey event) { interference_.fire(event); }

 private:
  /// The newcomer that tests availability runs alone.
  [[nodiscard]] bool has_left() const { return world_.state.globals.faults_over; }
  [[nodiscard]] bool is_writing(int client) const {
    return world_.state.clients[client].inside == Access::write;
  }

  void tidy(int index) {
    const Client& client = world_.state.clients[index];
    if (!client.messages.empty() && client.messages.back().connection >= first_closed_connection) {
      if (hands_over_) hand_over_requests(world_, index, knowledge_, learning_.has_value());
      merge_alike_connections(world_, index);
    }
    if (!is_writing(index) && find_fact(client.facts, database_fact, 0) != nullptr)
      erase_fact(world_.client(index).facts, database_fact, 0);
    give_up_unused_tokens(world_, index, has_newcomers_);
  }

  World& world_;
  CrowdKnowledge& knowledge_;
  bool has_newcomers_;
  bool hands_over_;
  std::size_t counters_;
  Views views_;
  Interference interference_;
  std::optional<Learning> learning_;
};

}  // namespace

Interests beside_crowd(Interests interests, const CrowdRole& role) {
  interests.timed_reports |= report_set(Report::enter, Report::downgrade, Report::leave);
  interests.claims = role.knowledge->plan.tracks_claims;
  interests.phases |= interests.claims;
  if (role.learns) interests.contenders = 0;
  return interests;
}

void add_crowd(const ReducedWorld& reduced, const CrowdRole& role, PropertyKind property) {
  World& world = reduced.world;
  if (world.program->uses_ledger()) throw Unprovable{"the workload keeps a ledger"};
  const auto crowd = std::make_shared<Crowd>(reduced, role, property);
  world.shortcuts.before_request = [crowd](int server) { crowd->before_request(server); };
  world.shortcuts.add_events = [crowd](auto& events) { crowd->list_events(events); };
  world.shortcuts.fire = [crowd](EventKey event) { crowd->fire(event); };
  world.shortcuts.ranks_replicas = !role.knowledge->plan.forgets_all_views;
  world.observe<TokenMade>([&world](const TokenMade& made) { note_token(world, made); });
  world.observe<Reported>([crowd](const Reported& report) { crowd->on_report(report); });
  world.observe<QuietPassed>([crowd](const QuietPassed&) { crowd->on_quiet(); });
  world.observe<EventEnded>([crowd](const EventEnded&) { crowd->on_event_end(); });
  repeat_merged_connections(world);
  if (role.learns) return;
  world.shortcuts.require = [&features = reduced.features](Feature feature) {
    if (!features.has(feature)) throw Unprovable{"two clients do what one never did"};
  };
}

}  // namespace locksim::world
