#include "models/world/service_call.hpp"

#include <algorithm>
#include <map>

#include "models/world/clocks.hpp"
#include "models/world/inquiry.hpp"
#include "models/world/replication.hpp"

namespace locksim::world {
namespace {

enum Input : std::uint8_t { data_input, call_input, connection_input, claim_input, offset_input };

struct Effects : Conclusion {
  struct Message {
    std::uint32_t connection = 0;
    Pattern value;
    bool push = false;
  };
  Pattern data;
  std::optional<Pattern> reply;
  std::optional<std::uint32_t> new_connection;
  bool wrote = false;
  std::optional<ReplicaWait> wait;
  std::optional<Pattern> broke;
  std::vector<std::uint32_t> overdue;
  std::vector<Message> messages;
  std::vector<std::pair<Pattern, std::uint32_t>> disturbances;
};

std::uint32_t number_in(const std::string& atom) { return as_atom(atom).value().number; }

class RecordingHost final : public Asking<Host> {
 public:
  RecordingHost(World& world, Effects& effects)
      : Asking(world.memo),
        world_(world),
        effects_(effects),
        connection_(world.memo.input(connection_input).text) {}

  Sum now() override {
    if (world_.setup.options.plain_time) return as_sum(world_, world_.now());
    if (!now_) now_ = Sum::of_instant(atom(Question::Kind::now));
    return *now_;
  }
  Sum clock_offset() override {
    ask(Question::Kind::wall_clock);
    return world_.memo.input(offset_input).number + static_cast<double>(wall_epoch);
  }
  std::string timer(const Sum& due) override {
    return mark({AtomKind::timer, atom(Question::Kind::timer, due)});
  }
  Sum due(const std::string& timer) override {
    if (!world_.setup.options.plain_time) return Sum::of_instant(number_in(timer));
    return as_sum(world_, world_.memo.atoms()[number_in(timer)].id);
  }

  std::string connection() override {
    if (connection_.empty()) {
      connection_ = fresh_token();
      effects_.new_connection = number_in(connection_);
    }
    return connection_;
  }
  void reply(Value value) override { effects_.reply = world_.shapes.intern(value); }
  void reply_to(const std::string& connection, Value value) override {
    effects_.messages.push_back({number_in(connection), world_.shapes.intern(value), false});
  }
  void push(const std::string& connection, Value value) override {
    effects_.messages.push_back({number_in(connection), world_.shapes.intern(value), true});
  }

  std::optional<std::string> write_refusal() override {
    if (world_.scenario.deployment.min_replicas_to_write == 0) return std::nullopt;
    if (!writable_) writable_ = ask(Question::Kind::writable) != 0;
    if (*writable_) return std::nullopt;
    return "NOREPLICAS Not enough good replicas to write.";
  }
  void wrote() override { effects_.wrote = true; }
  int connected_replicas() override { return ask(Question::Kind::connected_replicas); }
  int acknowledged_replicas() override { return ask(Question::Kind::acknowledged_replicas); }
  void wait_for_replicas(ReplicaWait wait) override { effects_.wait = wait; }

  std::string claim() override { return world_.memo.input(claim_input).text; }
  void disturbed(const std::string& key, const std::string& claim) override {
    effects_.disturbances.emplace_back(world_.shapes.intern(Value::of_string(key)),
                                       number_in(claim));
  }
  void broke(const std::string& property, const std::string& sentence) override {
    if (property != world_.setup.property || effects_.broke) return;
    effects_.broke = world_.shapes.intern(Value::of_string(sentence));
  }

 private:
  World& world_;
  Effects& effects_;
  std::string connection_;
  std::optional<Sum> now_;
  std::optional<bool> writable_;
};

class ServerAnswerer final : public MachineAnswerer {
 public:
  ServerAnswerer(World& world, const ServiceCall& call)
      : MachineAnswerer(world, world.state.servers[call.server].clock, nobody, call.server),
        call_(call) {}

  int answer(const Question& question, const Sum& sum) override {
    switch (question.kind) {
      case Question::Kind::wall_clock:
        world_.setup.discover(Habit::reads_wall_clock);
        return 0;
      case Question::Kind::writable:
        return has_enough_replicas(world_, server_) ? 1 : 0;
      case Question::Kind::connected_replicas:
        return connected_replicas(world_, server_);
      case Question::Kind::acknowledged_replicas:
        return acknowledged_replicas(world_, server_, call_.client, call_.lane, false);
      default:
        return MachineAnswerer::answer(question, sum);
    }
  }

 private:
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

const Conclusion& run_service(World& world, const ServiceCall& call) {
  auto effects = std::make_unique<Effects>();
  RecordingHost host(world, *effects);
  Service& service = service_of(world, call.server);
  Value data = world.memo.input(data_input);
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
        world.redis->refuse(data, world.memo.input(call_input), host);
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
      if (data.is_nil() || !world.state.servers[call.server].serving()) break;
      if (world.setup.seen(Habit::reads_wall_clock)) world.redis->pin_deadlines(data, host);
      data = with_timers_moved(data, world.memo.input(call_input).number, host, *effects);
      break;
    default:
      service.serve(data, world.memo.input(call_input), host);
  }
  effects->data = world.shapes.intern(data);
  return world.memo.conclude(std::move(effects));
}

Term connection_of(const Server& server, const ServiceCall& call) {
  const auto link = std::ranges::find_if(server.links, [&](const Link& other) {
    return other.client == call.client && other.lane == call.lane;
  });
  return link == server.links.end() ? Term() : link->token;
}

}  // namespace

Service& service_of(World& world, int server) {
  if (server == world.setup.database) return world.program->database();
  return world.scenario.deployment.is_redis() ? *world.redis : world.program->lock_service();
}

Served call_service(World& world, const ServiceCall& call) {
  // In plain time a service reads numbers that are not among its inputs.
  if (world.setup.options.plain_time) world.memo.clear();
  const Server& server = world.state.servers[call.server];
  const std::uint32_t variant = call.timer << 2U | (call.server == world.setup.database ? 2U : 0U) |
                                (world.setup.seen(Habit::reads_wall_clock) ? 1U : 0U);
  ServerAnswerer answerer(world, call);
  const Conclusion* known = world.memo.recall(
      function_id(call.function, variant),
      {server.data, call.input, connection_of(server, call), call.claim, server.clock.offset},
      answerer);
  const auto& effects =
      static_cast<const Effects&>(known != nullptr ? *known : run_service(world, call));

  const Ref* atoms = world.memo.atoms();
  const auto fill = [&](const Pattern& pattern) { return pattern.fill(atoms, world.arena); };
  Served served{.data = fill(effects.data), .wrote = effects.wrote, .wait = effects.wait};
  if (effects.reply) served.reply = fill(*effects.reply);
  if (effects.new_connection) served.new_connection = atoms[*effects.new_connection];
  if (effects.broke) served.broke = fill(*effects.broke);
  for (const std::uint32_t timer : effects.overdue) served.overdue.push_back(atoms[timer]);
  for (const Effects::Message& message : effects.messages) {
    served.deliveries.push_back({atoms[message.connection], fill(message.value), message.push});
  }
  for (const auto& [key, claim] : effects.disturbances) {
    served.disturbances.push_back({fill(key), atoms[claim]});
  }
  return served;
}

Term snapshot_of(World& world, int server) {
  const Server& machine = world.state.servers[server];
  if (!machine.serving() || machine.data.is_nil()) return machine.data;
  return call_service(world, {.function = Function::snapshot, .server = server}).data;
}

}  // namespace locksim::world
