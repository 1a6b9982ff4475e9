// Once things have been quiet for `recover_within`, nobody is still waiting, and a new client that
// runs alone gets the lock at its first attempt. Tested when that newcomer does.

#include <algorithm>

#include "models/properties/properties.hpp"
#include "models/world/clients/tasks.hpp"
#include "models/world/fault_budget.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic newcomer_topic{"group of the new client"};

class Availability final : public Monitor {
 public:
  explicit Availability(World& world) : Monitor(world) {
    observe(&Availability::on_report);
    observe(&Availability::on_client);
    observe(&Availability::on_server);
    observe(&Availability::on_fault);
    observe(&Availability::on_event_end);
    observe(&Availability::on_quiet);
  }

 private:
  /// A client's fact: it has started, and has yet to ask for a lock.
  static constexpr std::uint8_t preparing = 0;

  [[nodiscard]] bool is_newcomer(int client) const { return world_.setup.clients[client].newcomer; }

  [[nodiscard]] bool is_busy(int index) const {
    const Client& client = world_.state.clients[index];
    return client.inside != Access::none || find_fact(client.facts, preparing, 0) != nullptr ||
           world_.process_at(index).resume != no_instant ||
           std::ranges::any_of(client.tasks, &Task::is_paused) ||
           std::ranges::any_of(client.messages, &Message::delayed) ||
           (is_newcomer(index) && !client.started && !client.tasks.empty());
  }

  [[nodiscard]] bool is_troubled(int index) const {
    const Server& server = world_.state.servers[index];
    const bool replaced = world_.setup.replicated && server.upstream == nobody &&
                          index != world_.state.globals.master && index != world_.setup.database;
    return (server.restart != no_instant && !replaced) || server.stall_end != no_instant ||
           server.heal != no_instant || std::ranges::any_of(server.stream, &Write::delayed);
  }

  bool is_quiet() {
    const State& state = world_.state;
    // What was busy last time usually still is.
    for (int looked = 0; looked < world_.client_count(); ++looked) {
      if (is_busy(suspect_)) return false;
      suspect_ = (suspect_ + 1) % world_.client_count();
    }
    for (int server = 0; server < world_.server_count(); ++server) {
      if (is_troubled(server)) return false;
    }
    const bool has_begun = std::ranges::any_of(state.clients, &Client::started) ||
                           std::ranges::max(state.globals.strikes) > 0;
    return has_begun && state.globals.failover == no_instant;
  }

  void set_alarm(Instant due) {
    world_.state.globals.alarm = due;
    world_.touch(world_.global_actor());
  }
  void break_quiet() { set_alarm(no_instant); }

  void on_event_end(const EventEnded& /*end*/) {
    if (world_.state.globals.alarm != no_instant || !world_.running() || !is_quiet()) return;
    set_alarm(world_.after({world_.scenario.recover_within, sim::forever}));
  }

  void on_fault(const FaultStruck& /*fault*/) { break_quiet(); }

  void on_server(const ServerChanged& change) {
    if (change.kind == ServerChanged::Kind::restarted) break_quiet();
  }

  void on_client(const ClientChanged& change) {
    if (change.kind == ClientChanged::Kind::started) {
      set_fact(world_.client(change.client).facts, {preparing});
      break_quiet();
    }
    if (ends_main_task(change)) erase_fact(world_.client(change.client).facts, preparing, 0);
    if (ends_main_task(change) && is_newcomer(change.client)) world_.abandon();
  }

  void on_report(const Reported& report) {
    const Report what = report.action.report;
    if (what == Report::enter) break_quiet();
    if (what == Report::attempt || what == Report::queueing)
      erase_fact(world_.client(report.client).facts, preparing, 0);
    if (!is_newcomer(report.client)) return;
    if (what == Report::failed) blame(report.client, report.action.key, "is refused the lock");
    if (what != Report::enter) return;
    count_test();
    world_.abandon();
  }

  void on_quiet(const AlarmRang& /*alarm*/) {
    // The Sentinels may take any time to repoint a replica, but they do get round to it.
    const auto unsettled = [](const Server& server) {
      return server.follow != no_instant || std::ranges::any_of(server.stream, &Write::full_sync);
    };
    if (std::ranges::any_of(world_.state.servers, unsettled)) return world_.abandon();
    world_.tell(QuietPassed{});
    for (int index = 0; index < world_.client_count(); ++index) {
      const Client& client = world_.state.clients[index];
      if (client.phase == Phase::acquire) return blame(index, client.key, "is still waiting");
    }
    start_newcomer();
  }

  void start_newcomer() {
    world_.state.globals.faults_over = true;
    update_open_faults(world_);
    const auto clients = static_cast<int>(world_.scenario.clients.size());
    for (int index = 0; index < clients; ++index) {
      Client& client = world_.client(index);
      if (!std::exchange(client.started, true)) client.tasks.clear();
    }
    const int newcomer =
        clients + world_.step->choose(newcomer_topic, world_.client_count() - clients);
    world_.client(newcomer).master = world_.state.globals.master;
    start_client(world_, newcomer, world_.now());
  }

  void blame(int client, int own_key, const char* how) {
    violate({client, nobody, key_name(key_of(client, own_key)),
             [how](const Violated::Speller&) { return how; }});
  }

  int suspect_ = 0;
};

}  // namespace

const PropertyType availability{{.timed_reports = report_set(Report::enter, Report::leave),
                                 .phases = true,
                                 .delays = true,
                                 .newcomers = true},
                                make_monitor<Availability>};

}  // namespace locksim::world
