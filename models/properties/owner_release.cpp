// No client removes, overwrites or re-times another's live grant, before that client begins to
// release. A grant is what a successful attempt stored, so a loss during the attempt is kept, and
// judged if the attempt succeeds. Tested when a client gets a grant that it stored, and blind if a
// client gets one without storing anything.

#include "models/properties/claims.hpp"
#include "models/properties/properties.hpp"

namespace locksim::world {
namespace {

class OwnerRelease final : public Monitor {
 public:
  explicit OwnerRelease(World& world) : Monitor(world) {
    observe(&OwnerRelease::on_report);
    observe(&OwnerRelease::on_request);
    observe(&OwnerRelease::on_message);
  }

  void judge_as_format_1() override { judges_at_once_ = true; }

 private:
  /// A client's Fact: the server's key, who disturbed it, and one of the numbers below.
  static constexpr std::uint8_t loss_fact = 0;
  /// How many signs there are that what was lost was a waiter's entry: see GrantEffect.
  enum Signs : std::uint8_t { no_sign, one_sign, both_signs };

  void on_report(const Reported& report) {
    const Report what = report.action.report;
    if (what != Report::granted && what != Report::failed) return;
    auto& facts = world_.client(report.client).facts;
    const std::uint8_t key = key_of(report.client, report.action.key);
    if (what == Report::failed) return erase_fact(facts, loss_fact, key);
    if (const Fact* loss = find_fact(facts, loss_fact, key))
      violate({loss->witness, report.client, loss->value});
    if (find_fact(facts, place_fact, key) == nullptr) return count_blind_spot();
    count_test();
  }

  void on_request(const RequestRan& request) {
    for (const GrantChange& change : request.grant_changes) {
      const auto owner = owner_of_claim(world_, change.claim);
      if (!owner) continue;
      switch (change.effect.kind) {
        using enum GrantEffect::Kind;
        case stored:
        case counted:
          forgive_replaced(*owner, change);
          break;
        case prolonged:
          if (!reads(owner->client) || !reads(change.by)) on_loss(*owner, change);
          break;
        case popped:
          // The first client may have stocked a list of permits, from which all take theirs.
          if (change.by != owner->client && is_acquiring(change.by)) {
            count_blind_spot();
          } else {
            on_loss(*owner, change);
          }
          break;
        case disturbed:
          on_loss(*owner, change);
          break;
        case withdrawn:
          break;
      }
    }
  }

  void on_loss(const ClaimOwner& owner, const GrantChange& change) {
    if (change.by == owner.client) return;
    auto& facts = world_.client(owner.client).facts;
    const int signs = (change.effect.contended ? 1 : 0) + (change.effect.ordered ? 1 : 0);
    if (find_fact(facts, granted_fact, owner.key) != nullptr ||
        (judges_at_once_ && signs != both_signs)) {
      return violate({change.by, owner.client, change.key});
    }
    add_fact(facts, {loss_fact, owner.key, change.key, signs, nobody, change.by});
  }

  // The attempt has stored the key again, or has gone on from a queue to take the lock. What it
  // stores on one of several nodes makes up for nothing on another.
  void forgive_replaced(const ClaimOwner& owner, const GrantChange& change) {
    const bool on_one_node = world_.scenario.deployment.nodes == 1;
    const bool takes_lock = change.effect.kind == GrantEffect::Kind::stored;
    remove_where(world_.client(owner.client).facts, [&](const Fact& fact) {
      if (fact.kind != loss_fact || fact.key != owner.key) return false;
      return fact.value == change.key ? on_one_node : takes_lock && fact.number != no_sign;
    });
  }

  // A waiter that is taken off its queue and then hears from a server may have been given its turn.
  void on_message(const MessageChanged& change) {
    if (change.kind != MessageChanged::Kind::sent || change.message.is_inbound()) return;
    const auto is_dequeuing = [](const Fact& fact) {
      return fact.kind == loss_fact && fact.number == both_signs;
    };
    if (std::ranges::none_of(world_.state.clients[change.client].facts, is_dequeuing)) return;
    auto& facts = world_.client(change.client).facts;
    for (const Fact& fact : Few<Fact, 1>(facts)) {
      if (is_dequeuing(fact)) erase_place(facts, fact.key, fact.value);
    }
    remove_where(facts, is_dequeuing);
  }

  [[nodiscard]] bool is_acquiring(int client) const {
    return world_.state.clients[client].phase == Phase::acquire;
  }
  [[nodiscard]] bool reads(int client) const {
    return is_reader(client) || world_.state.clients[client].inside == Access::read;
  }

  bool judges_at_once_ = false;
};

}  // namespace

const PropertyType owner_release{
    {.timed_reports = report_set(Report::granted, Report::failed, Report::releasing),
     .phases = true,
     .claims = true},
    make_monitor<OwnerRelease>};

}  // namespace locksim::world
