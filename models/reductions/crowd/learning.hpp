#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "models/reductions/crowd/interference.hpp"
#include "models/reductions/reductions.hpp"

namespace locksim::world {

/// Watches the one client that is followed, and tells the crowd what it does.
class Learning {
 public:
  Learning(const ReducedWorld& reduced, Views& views, CrowdKnowledge& knowledge,
           PropertyKind property);

  /// The server has its view, and is about to run a request.
  void before_request(int server) { before_ = world_.state.servers[server].data; }
  /// Whenever the client may have come to hold the lock, or lost what it stored.
  void review_holder();
  /// Whether the client has ended, and nothing of it is left.
  [[nodiscard]] bool has_left_no_trace() const;

 private:
  void on_request(const RequestRan& request);
  void learn_change(int server, Term before, Term after);
  void vet_grant(const Reported& report);
  void vet_reach(const RequestRan& request);
  [[nodiscard]] bool has_foreign_token(Term term) const;
  void learn_step(const CodeRan& code);
  void on_server(const ServerChanged& change);
  int owned_views();
  [[nodiscard]] std::int64_t crashed_owned() const;

  World& world_;
  Monitor& monitor_;
  Views& views_;
  CrowdKnowledge& knowledge_;
  bool judges_ownership_;
  bool judges_holders_;
  boost::unordered_flat_set<std::pair<const Shape*, const Shape*>> steps_;
  Term before_;
  int owned_before_fault_ = 0;
};

}  // namespace locksim::world
