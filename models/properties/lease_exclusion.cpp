// As mutual exclusion, counting a client only until the end of the lease that its recipe last
// reported, by its own clock. Tested when a client is inside with time left on its lease.

#include "models/properties/exclusion.hpp"
#include "models/properties/properties.hpp"
#include "models/world/clocks.hpp"
#include "models/world/machine.hpp"

namespace locksim::world {
namespace {

class LeaseExclusion final : public Exclusion {
 public:
  explicit LeaseExclusion(World& world) : Exclusion(world) {
    observe(&LeaseExclusion::on_report);
    observe(&LeaseExclusion::on_client);
  }

  void judge_as_format_1() override { counts_nested_leases_ = false; }

 private:
  /// A client has one for each key that it has been granted. Its value is the clock reading at
  /// which the lease ends, or nil if it never does.
  static constexpr std::uint8_t lease = 0;

  std::optional<Sum> time_left(int client, std::uint8_t key) {
    const Fact* held = find_fact(world_.state.clients[client].facts, lease, key);
    if (held == nullptr || held->value.is_nil()) return std::nullopt;
    return true_time_of(world_, client, number_in(held->value)) - as_sum(world_, world_.now());
  }

  bool counts_as_holder(int client, std::uint8_t key) override {
    const std::optional<Sum> left = time_left(client, key);
    return !left || !judge_at_most_zero(world_, {}, *left);
  }

  void judge_holder(int client) {
    if (world_.state.clients[client].inside == Access::none) return;
    for (const std::uint8_t key : world_.setup.clients[client].keys) {
      const std::optional<Sum> left = time_left(client, key);
      if (!left || left->instant_weight() != 0 || world_.step->bounds(*left).max > 0) count_test();
    }
    judge(client);
  }

  void set_lease(const Reported& report, std::uint8_t key) {
    Term end = world_.fill(report.action.lease_pattern, report.task);
    const Clock& clock = world_.process_at(report.client).clock;
    if (!end.is_nil() && clock.drift != 0) {
      const Sum true_end = true_time_of(world_, report.client, number_in(end));
      end = world_.number(number_in(end) + drift_until(world_, clock, true_end));
    }
    set_fact(world_.client(report.client).facts, {lease, key, end});
  }

  void on_report(const Reported& report) try {
    const std::uint8_t key = key_of(report.client, report.action.key);
    auto& facts = world_.client(report.client).facts;
    switch (report.action.report) {
      case Report::granted:
        return set_lease(report, key);
      case Report::reentered:
        if (!counts_nested_leases_) return;
        [[fallthrough]];
      case Report::renewed:
        if (find_fact(facts, lease, key) == nullptr || report.action.value["lease"].is_nil())
          return;
        set_lease(report, key);
        return judge_holder(report.client);
      case Report::enter:
        return judge_holder(report.client);
      case Report::releasing:
        return erase_fact(facts, lease, key);
      default:
        return;
    }
  } catch (const InputError&) {
    rethrow_at(report.action.source);
  }

  void on_client(const ClientChanged& change) {
    // A step backward gives more time to a lease that goes by the wall clock.
    if (change.kind == ClientChanged::Kind::clock_stepped) judge_holder(change.client);
    if (!ends_main_task(change)) return;
    remove_where(world_.client(change.client).facts,
                 [](const Fact& fact) { return fact.kind == lease; });
  }

  bool counts_nested_leases_ = true;
};

}  // namespace

const PropertyType lease_exclusion{
    {.timed_reports = report_set(Report::enter, Report::renewed, Report::downgrade, Report::leave),
     .contenders = 2},
    make_monitor<LeaseExclusion>};

}  // namespace locksim::world
