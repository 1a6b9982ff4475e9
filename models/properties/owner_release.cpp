// No client deletes, overwrites or re-times a live key that stores another's grant, before that
// client begins to release. Tested when a client gets a grant that a server stores.

#include "models/properties/claims.hpp"
#include "models/properties/properties.hpp"

namespace locksim::world {
namespace {

class OwnerRelease final : public Monitor {
 public:
  explicit OwnerRelease(World& world) : Monitor(world) {
    observe(&OwnerRelease::on_report);
    observe(&OwnerRelease::on_request);
  }

 private:
  void on_report(const Reported& report) {
    if (report.action.report != Report::granted) return;
    const Fact* claim = find_fact(world_.state.clients[report.client].facts, claim_fact,
                                  key_of(report.client, report.action.key));
    for (const Server& server : world_.state.servers) {
      if (server.data.mentions(claim->value.refs[0])) count_test();
    }
  }

  void on_request(const RequestRan& request) {
    for (const Disturbance& disturbance : request.disturbances) {
      for (int owner = 0; owner < world_.client_count(); ++owner) {
        if (owner == request.client || (is_reader(owner) && is_reader(request.client))) continue;
        for (const Fact& fact : world_.state.clients[owner].facts) {
          if (fact.value.mentions(disturbance.claim))
            violate({request.client, owner, disturbance.key});
        }
      }
    }
  }
};

}  // namespace

const PropertyType owner_release{{.timed_reports = report_set(Report::failed, Report::releasing),
                                  .phases = true,
                                  .claims = true},
                                 make_monitor<OwnerRelease>};

}  // namespace locksim::world
