#include "models/world/servers/service_call.hpp"

#include <algorithm>
#include <map>

#include "models/service/claimant.hpp"
#include "models/world/clocks.hpp"
#include "models/world/machine.hpp"
#include "models/world/servers/replication.hpp"

namespace locksim::world {
namespace {

enum Input : std::uint8_t { data_input, call_input, connection_input, claim_input, offset_input };

struct Effects : Output {
  struct Outgoing {
    std::uint32_t connection = 0;
    Pattern value;
    bool push = false;
  };
  struct OnGrant {
    Pattern key;
    std::uint32_t claim = 0;
    GrantEffect effect;
    std::optional<std::uint32_t> connection;
  };
  Pattern data;
  std::optional<Pattern> reply;
  std::optional<std::uint32_t> new_connection;
  bool wrote = false;
  std::optional<ReplicaWait> wait;
  std::vector<std::pair<std::string, std::optional<Pattern>>> checks;
  std::vector<std::uint32_t> overdue;
  std::vector<Outgoing> messages;
  std::vector<OnGrant> on_grants;
  // As in Reach.
  Pattern named;
  Pattern changed;
  bool changed_unsigned = false;
  std::vector<Pattern> published;
};

std::uint32_t position_of(const std::string& atom) { return as_atom(atom).value().number; }

class RecordingHost final : public Querying<Host> {
 public:
  RecordingHost(World& world, Effects& effects, bool drifts, bool keeps_dates)
      : Querying(world.evaluation),
        world_(world),
        effects_(effects),
        drifts_(drifts),
        keeps_dates_(keeps_dates),
        connection_(world.evaluation.input(connection_input).text) {}

  Sum now() override {
    if (world_.setup.options.plain_time) return as_sum(world_, world_.now());
    if (!now_) now_ = Sum::of_instant(atom(Query::Kind::now));
    return *now_;
  }
  Sum clock_offset() override {
    ask(Query::Kind::wall_clock);
    return world_.evaluation.input(offset_input).number + static_cast<double>(wall_epoch);
  }
  std::string timer(const Sum& due) override {
    const std::uint32_t position = atom(Query::Kind::timer, due);
    asked_for_[position] = due;
    return mark({AtomKind::timer, position});
  }
  Sum due(const std::string& timer) override { return instant_at(position_of(timer)); }
  Sum time_left(const std::string& timer) override {
    if (!drifts_) return Host::time_left(timer);
    // A clock cannot be wrong about a timer that it has only just set.
    const auto asked = asked_for_.find(position_of(timer));
    const Sum deadline = asked != asked_for_.end()
                             ? asked->second
                             : instant_at(atom(Query::Kind::measured_deadline, due(timer)));
    return deadline - now();
  }
  bool drifts() override { return drifts_; }
  bool keeps_dates() override { return keeps_dates_; }
  void shows_date() override { ask(Query::Kind::expiry_date); }

  std::string connection() override {
    if (connection_.empty()) {
      connection_ = fresh_token();
      effects_.new_connection = position_of(connection_);
    }
    return connection_;
  }
  void reply(Value value) override { effects_.reply = world_.shapes.intern(value); }
  void reply_to(const std::string& connection, Value value) override {
    effects_.messages.push_back({position_of(connection), world_.shapes.intern(value), false});
  }
  void push(const std::string& connection, Value value) override {
    effects_.messages.push_back({position_of(connection), world_.shapes.intern(value), true});
  }

  std::optional<std::string> write_refusal() override {
    if (world_.scenario.deployment.min_replicas_to_write == 0) return std::nullopt;
    if (!writable_) writable_ = ask(Query::Kind::writable) != 0;
    if (*writable_) return std::nullopt;
    return "NOREPLICAS Not enough good replicas to write.";
  }
  void wrote() override { effects_.wrote = true; }
  int connected_replicas() override { return ask(Query::Kind::connected_replicas); }
  int acknowledged_replicas() override { return ask(Query::Kind::acknowledged_replicas); }
  void wait_for_replicas(ReplicaWait wait) override { effects_.wait = wait; }

  std::string claim() override { return claimant().attempt; }
  Claimant claimant() override { return read_claimant(world_.evaluation.input(claim_input)); }
  void affected_grant(const std::string& key, const std::string& claim, GrantEffect effect,
                      const std::string& connection) override {
    effects_.on_grants.push_back(
        {world_.shapes.intern(Value::of_string(key)), position_of(claim), effect});
    if (!connection.empty()) effects_.on_grants.back().connection = position_of(connection);
  }
  void reached(const Reach& reach) override {
    const auto if_signed = [&](const std::string& text) {
      return has_token(text) ? world_.shapes.intern(Value::of_string(text)) : Pattern();
    };
    effects_.named = if_signed(reach.named);
    effects_.changed = if_signed(reach.changed);
    effects_.changed_unsigned = reach.changed_unsigned;
    for (const Value& message : reach.published) {
      effects_.published.push_back(world_.shapes.intern(message));
    }
  }
  void passed(const std::string& property) override {
    effects_.checks.emplace_back(property, std::nullopt);
  }
  void broke(const std::string& property, const std::string& sentence) override {
    effects_.checks.emplace_back(property, world_.shapes.intern(Value::of_string(sentence)));
  }

 private:
  Sum instant_at(std::uint32_t position) {
    if (!world_.setup.options.plain_time) return Sum::of_instant(position);
    return as_sum(world_, world_.evaluation.atoms()[position].id);
  }

  World& world_;
  Effects& effects_;
  bool drifts_;
  bool keeps_dates_;
  std::map<std::uint32_t, Sum> asked_for_;  ///< The timers of this call, before any drift.
  std::string connection_;
  std::optional<Sum> now_;
  std::optional<bool> writable_;
};

class ServerAnswerer final : public MachineAnswerer {
 public:
  ServerAnswerer(World& world, const ServiceCall& call)
      : MachineAnswerer(world, world.state.servers[call.server].clock, nobody, call.server),
        call_(call) {}

  int answer(const Query& query, const Sum& sum) override {
    switch (query.kind) {
      case Query::Kind::wall_clock:
        world_.shortcuts.require(Feature::server_wall_clock);
        return 0;
      case Query::Kind::expiry_date:
        world_.shortcuts.require(Feature::expiry_dates);
        return 0;
      case Query::Kind::at_most_zero:
        return judge_at_most_zero(world_, measuring_clock(), sum) ? 1 : 0;
      case Query::Kind::writable:
        return has_enough_replicas(world_, server_) ? 1 : 0;
      case Query::Kind::connected_replicas:
        return connected_replicas(world_, server_);
      case Query::Kind::acknowledged_replicas:
        return acknowledged_replicas(world_, server_, call_.client, call_.connection, false);
      default:
        return MachineAnswerer::answer(query, sum);
    }
  }

 private:
  // The time between two readings of now() was measured by the client that took them.
  [[nodiscard]] const Clock& measuring_clock() const {
    const Server& server = world_.state.servers[server_];
    const bool has_readings =
        call_.input.shape->has_monotonic_time || server.data.shape->has_monotonic_time;
    return has_readings ? worst_clock(world_, server.clock) : server.clock;
  }

  const ServiceCall& call_;
};

// A jump brings each timer forward by its size, though never into the past.
Value with_timers_moved(const Value& data, const Sum& jump, Host& host, Effects& effects) {
  std::string text = encode(data);
  std::map<std::uint32_t, Atom> moved;
  rename_atoms(text, [&](Atom atom) {
    if (atom.kind != AtomKind::timer) return atom;
    if (!moved.contains(atom.number)) {
      const Sum due = host.due(mark(atom)) - jump;
      const bool overdue = host.less(due, host.now());
      moved[atom.number] = as_atom(host.timer(overdue ? host.now() : due)).value();
      if (overdue) effects.overdue.push_back(moved[atom.number].number);
    }
    return moved[atom.number];
  });
  return decode(text);
}

// A key's deadline by the wall clock stays as it is when that clock steps.
bool pins_deadlines(const World& world, const ServiceCall& call) {
  return call.function == Function::move_timers &&
         !world.state.servers[call.server].data.shape->timers.empty() &&
         world.shortcuts.keeps(Feature::server_wall_clock);
}

// Under drift, a timer does not tell what was asked of it.
bool keeps_dates(const World& world) {
  return world.setup.of_kind(FaultKind::clock_drift) != 0 &&
         world.shortcuts.keeps(Feature::expiry_dates);
}

std::unique_ptr<Effects> run_service(World& world, const ServiceCall& call) {
  auto effects = std::make_unique<Effects>();
  RecordingHost host(world, *effects, world.state.servers[call.server].clock.drift != 0,
                     keeps_dates(world));
  Service& service = service_of(world, call.server);
  Value data = world.evaluation.input(data_input);
  // The data is the first input, so its slots are the first atoms.
  const auto timer = [&] {
    return mark({AtomKind::timer, world.state.servers[call.server].data.shape->timers[call.timer]});
  };
  switch (call.function) {
    case Function::fire_timer:
      service.timer_fired(data, timer(), host);
      break;
    case Function::disconnect:
      service.disconnect(data, host);
      break;
    case Function::refuse:
      if (&service == world.redis.get())
        world.redis->refuse(data, world.evaluation.input(call_input), host);
      break;
    case Function::evict:
      effects->wrote = world.redis->evict(data, timer(), host);
      break;
    case Function::snapshot:
      data = world.redis->snapshot(data, host);
      break;
    case Function::restore:
      data = world.redis->restore(data, host);
      break;
    case Function::move_timers:
      if (pins_deadlines(world, call)) world.redis->pin_deadlines(data, host);
      data = with_timers_moved(data, world.evaluation.input(call_input).number, host, *effects);
      break;
    default:
      service.serve(data, world.evaluation.input(call_input), host);
  }
  effects->data = world.shapes.intern(data);
  return effects;
}

Term connection_of(const Server& server, const ServiceCall& call) {
  const auto link =
      std::ranges::find_if(server.known_connections, [&](const KnownConnection& other) {
        return other.client == call.client && other.connection == call.connection;
      });
  return link == server.known_connections.end() ? Term() : link->token;
}

int client_on(const Server& server, Ref connection, int caller) {
  for (const KnownConnection& known : server.known_connections) {
    if (known.token.mentions(connection)) return known.client;
  }
  return caller;
}

}  // namespace

Service& service_of(World& world, int server) {
  if (server == world.setup.database) return world.program->database();
  return world.scenario.deployment.is_redis() ? *world.redis : world.program->lock_service();
}

Served call_service(World& world, const ServiceCall& call) {
  const Server& server = world.state.servers[call.server];
  const std::uint32_t variant =
      call.timer << 4U | (keeps_dates(world) ? 8U : 0U) | (server.clock.drift != 0 ? 4U : 0U) |
      (call.server == world.setup.database ? 2U : 0U) | (pins_deadlines(world, call) ? 1U : 0U);
  ServerAnswerer answerer(world, call);
  const Effects& effects = world.evaluate(
      call.function, variant,
      {server.data, call.input, connection_of(server, call), call.claim, server.clock.offset},
      answerer, [&] { return run_service(world, call); });

  const Ref* atoms = world.evaluation.atoms();
  const auto fill = [&](const Pattern& pattern) { return pattern.fill(atoms, world.arena); };
  Served served{.data = fill(effects.data), .wrote = effects.wrote, .wait = effects.wait};
  const auto measured = [&](const Pattern& pattern) {
    return with_durations_measured(world, server.clock, fill(pattern));
  };
  if (effects.reply) served.reply = measured(*effects.reply);
  if (effects.new_connection) served.new_connection = atoms[*effects.new_connection];
  for (const auto& [property, failure] : effects.checks) {
    served.checks.push_back({call.client, property});
    if (failure) served.checks.back().failure = fill(*failure);
  }
  for (const std::uint32_t timer : effects.overdue) served.overdue.push_back(atoms[timer]);
  for (const Effects::Outgoing& message : effects.messages) {
    served.deliveries.push_back({atoms[message.connection], measured(message.value), message.push});
  }
  for (const auto& [key, claim, effect, connection] : effects.on_grants) {
    const int by = connection ? client_on(server, atoms[*connection], call.client) : call.client;
    served.grant_changes.push_back({fill(key), atoms[claim], effect, by});
  }
  if (world.setup.options.crowd_counts > 0) {
    served.reached = {fill(effects.named), fill(effects.changed), effects.changed_unsigned};
    for (const Pattern& message : effects.published)
      served.reached.published.push_back(fill(message));
  }
  return served;
}

Term snapshot_of(World& world, int server) {
  const Server& machine = world.state.servers[server];
  if (!machine.is_live_master() || machine.data.is_nil()) return machine.data;
  return call_service(world, {.function = Function::snapshot, .server = server}).data;
}

void restore_snapshot(World& world, int server) {
  const Term data = call_service(world, {.function = Function::restore, .server = server}).data;
  world.server(server).data = data;
}

}  // namespace locksim::world
