// Each fencing token is higher than those issued before it. A token counts as issued by the last
// write of its attempt whose reply has that number. With no such write, as when the token is made
// from a clock, it is the attempt's last write. Tested when a client is handed a token.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/properties/properties.hpp"
#include "models/world/clocks.hpp"
#include "models/world/machine.hpp"

namespace locksim::world {
namespace {

class FencingOrder final : public Monitor {
 public:
  explicit FencingOrder(World& world) : Monitor(world) {
    observe(&FencingOrder::on_request);
    observe(&FencingOrder::on_report);
    observe(&FencingOrder::on_client);
  }

  // Of the tokens before the first that may yet be handed over, only the last of a key matters.
  void forget_settled_facts() override {
    auto& issues = world_.state.globals.facts;
    while (issues.size() > 1 && issues[0].kind == handed && issues[1].kind == handed &&
           issues[0].key == issues[1].key) {
      issues.erase(issues.begin());
    }
  }

 private:
  enum Kind : std::uint8_t {
    // The global facts, in the order of issue.
    number_sent,
    last_write,
    handed,
    // A client's, for each key that it holds with nested acquisitions to come.
    own_token,
  };

  void on_request(const RequestRan& request) {
    const Client& client = world_.state.clients[request.client];
    if (!serves_attempt(client, request.message)) return;
    // Only Redis says whether a request wrote.
    const bool on_redis =
        world_.scenario.deployment.is_redis() && request.message.server != world_.setup.database;
    if (on_redis && !request.wrote) return;
    const auto put_last = [&](Kind kind, std::int64_t number) {
      auto& issues = world_.state.globals.facts;
      const auto earlier = find_issue(request.client, kind, number);
      if (earlier != issues.end()) issues.erase(earlier);
      issues.push_back({kind, key_of(request.client, client.key), {}, number, request.client});
    };
    put_last(last_write, 0);
    if (!request.reply) return;
    for (const std::int64_t number : request.reply->shape->counts) put_last(number_sent, number);
  }

  Few<Fact, 1>::iterator find_issue(int client, Kind kind, std::int64_t number) {
    return std::ranges::find_if(world_.state.globals.facts, [&](const Fact& issue) {
      return issue.client == client && issue.kind == kind && issue.number == number;
    });
  }

  void on_report(const Reported& report) {
    const Report what = report.action.report;
    const std::uint8_t key = key_of(report.client, report.action.key);
    if (what == Report::granted || what == Report::reentered) {
      try {
        judge_grant(report, key);
      } catch (const std::runtime_error&) {
        rethrow_at(report.action.source);
      }
    }
    if (what == Report::granted || what == Report::reentered || what == Report::failed) {
      forget_issues(report.client);
    }
    if (what == Report::releasing) erase_fact(world_.client(report.client).facts, own_token, key);
  }

  void judge_grant(const Reported& report, std::uint8_t key) {
    const Term token = world_.fill(report.action.token_pattern, report.task);
    if (token.is_nil()) {
      if (report.action.report == Report::reentered || is_reader(report.client)) return;
      throw sim::CapReached(
          "acquire grants the lock with no fencing token. Return one, as in { token = number }");
    }
    if (token.shape->has_monotonic_time) world_.shortcuts.require(Feature::shared_monotonic_time);
    auto& facts = world_.client(report.client).facts;
    const Fact* own = find_fact(facts, own_token, key);
    if (own != nullptr && own->value == token) return;
    if (world_.setup.clients[report.client].group->depth > 1)
      set_fact(facts, {own_token, key, token});
    count_test();
    judge_token({handed, key, token, 0, nobody, report.client});
  }

  void judge_token(const Fact& token) {
    auto& issues = world_.state.globals.facts;
    const std::vector<std::int64_t>& number = token.value.shape->counts;
    auto own = number.empty() ? issues.end() : find_issue(token.witness, number_sent, number[0]);
    if (own == issues.end()) own = find_issue(token.witness, last_write, 0);
    own = issues.insert(own, token);
    for (auto other = issues.begin(); other != issues.end(); ++other) {
      if (other == own || other->kind != handed || other->key != token.key) continue;
      const Fact earlier = *std::min(own, other);
      const Fact later = *std::max(own, other);
      const Sum rise = number_in(later.value) - number_in(earlier.value);
      if (!std::isnan(rise.constant) && !judge_at_most_zero(world_, {}, rise)) continue;
      return violate(
          {token.witness, other->witness, key_name(token.key), [&](const Violated::Speller& spell) {
             return fmt::format("token {} was issued to {} after token {} to {}",
                                spell(later.value), world_.client_name(later.witness),
                                spell(earlier.value), world_.client_name(earlier.witness));
           }});
    }
  }

  void on_client(const ClientChanged& change) {
    if (!ends_main_task(change)) return;
    forget_issues(change.client);
    remove_where(world_.client(change.client).facts,
                 [](const Fact& fact) { return fact.kind == own_token; });
  }

  void forget_issues(int client) {
    remove_where(world_.state.globals.facts,
                 [&](const Fact& issue) { return issue.client == client; });
  }
};

}  // namespace

const PropertyType fencing_order{
    {.timed_reports = report_set(Report::granted, Report::reentered), .phases = true},
    make_monitor<FencingOrder>};

}  // namespace locksim::world
