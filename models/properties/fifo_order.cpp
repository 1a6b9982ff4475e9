// No client is granted the lock ahead of a waiter that a server heard from first, unless that
// waiter has paused, died or given up. Tested when a client is granted the lock.

#include <algorithm>

#include "models/properties/properties.hpp"

namespace locksim::world {
namespace {

class FifoOrder final : public Monitor {
 public:
  explicit FifoOrder(World& world) : Monitor(world), queue_(world.state.globals.facts) {
    observe(&FifoOrder::on_request);
    observe(&FifoOrder::on_report);
    observe(&FifoOrder::on_client);
  }

 private:
  enum Kind : std::uint8_t {
    // The global facts, in the order of the queue. The number is 1 for a place at the database.
    waiter,
    paused_waiter,
    /// A client's: its next request gives it its place.
    queueing,
  };

  void on_request(const RequestRan& request) {
    const Client& client = world_.state.clients[request.client];
    if (!serves_attempt(client, request.message) || find_fact(client.facts, queueing, 0) == nullptr)
      return;
    // The database's order counts only among clients that ask no other server.
    const bool at_database = request.message.server == world_.setup.database;
    if (at_database && std::ranges::count(queue_, request.client, &Fact::client) > 0) return;
    if (!at_database) leave_queue(request.client);
    const bool is_paused = world_.process_at(request.client).resume != no_instant ||
                           std::ranges::any_of(client.tasks, &Task::is_paused);
    queue_.push_back({.kind = is_paused ? paused_waiter : waiter,
                      .key = key_of(request.client, client.key),
                      .number = at_database ? 1 : 0,
                      .client = request.client});
  }

  void on_report(const Reported& report) {
    const int client = report.client;
    const Report what = report.action.report;
    if (what == Report::granted) judge_grant(client, key_of(client, report.action.key));
    if (what == Report::granted || what == Report::queueing || what == Report::gave_up ||
        what == Report::enter) {
      leave_queue(client);
    }
    if ((what == Report::queueing || what == Report::attempt) &&
        std::ranges::count(queue_, client, &Fact::client) == 0) {
      set_fact(world_.client(client).facts, {queueing});
    }
  }

  // A client that no server has heard from comes last.
  void judge_grant(int client, std::uint8_t key) {
    count_test();
    const auto own = std::ranges::find(queue_, client, &Fact::client);
    for (const Fact& ahead : queue_) {
      if (ahead.client == client) return;
      if (ahead.kind == waiter && ahead.key == key &&
          (own == queue_.end() || ahead.number == own->number) &&
          !(is_reader(client) && is_reader(ahead.client))) {
        return violate({client, ahead.client, key_name(key)});
      }
    }
  }

  void on_client(const ClientChanged& change) {
    if (ends_main_task(change)) leave_queue(change.client);
    if (change.kind != ClientChanged::Kind::paused) return;
    for (Fact& place : queue_) {
      if (place.client == change.client) place.kind = paused_waiter;
    }
  }

  void leave_queue(int client) {
    remove_where(queue_, [&](const Fact& place) { return place.client == client; });
    erase_fact(world_.client(client).facts, queueing, 0);
  }

  Few<Fact, 1>& queue_;
};

}  // namespace

const PropertyType fifo_order{
    {.timed_reports = report_set(Report::granted, Report::queueing, Report::gave_up),
     .phases = true,
     .delays = true},
    make_monitor<FifoOrder>};

}  // namespace locksim::world
