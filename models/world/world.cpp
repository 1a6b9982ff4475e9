#include "models/world/world.hpp"

namespace locksim::world {

World::World(const Setup& fixed, ShapeTable& shape_table)
    : setup(fixed),
      scenario(setup.scenario),
      shapes(shape_table),
      program(make_program(scenario, {setup.options.searching, setup.options.counters})),
      client_identity(setup.clients.size()),
      server_identity(scenario.servers.size()),
      client_count_(static_cast<int>(setup.clients.size())),
      is_touched_(setup.clients.size() + scenario.servers.size() + 1) {
  const Persistence persistence = scenario.deployment.persistence;
  redis = make_redis({.cluster = scenario.deployment.kind == DeploymentKind::cluster,
                      .append_only = is_append_only(persistence),
                      .script_cache = program->uses_script_cache(),
                      .cap_counters = setup.options.searching,
                      .crowd_counts = setup.options.crowd_counts,
                      .lock_keys = setup.key_names});
  state.clients.resize(setup.clients.size());
  state.processes.resize(setup.processes);
  state.servers.resize(scenario.servers.size());

  const Sum monotonic_time = Sum::of_instant(0) + static_cast<double>(monotonic_epoch);
  const Sum origin = Sum::of_quantity(sim::Summand::Kind::origin, 1, {});
  const auto shape_of = [&](const Sum& sum) { return shapes.intern(Value::of_number(sum)).shape; };
  constants = {.yes = constant(Value::of_bool(true)),
               .no = constant(Value::of_bool(false)),
               .timeout = constant(Value::error("TIMEOUT no reply came")),
               .interrupted = constant(interrupted_answer()),
               .token = shapes.intern(Value::of_string(mark({}))).shape,
               .origin = shape_of(origin),
               .monotonic_time = shape_of(monotonic_time),
               .monotonic_time_from_origin = shape_of(monotonic_time + origin)};
  for (int group = 0; group < std::ssize(scenario.groups); ++group) {
    constants.entries.push_back(constant(program->entry(group)));
  }
}

std::span<const int> World::take_touched() {
  std::swap(touched_, taken_);
  touched_.clear();
  for (const int actor : taken_) is_touched_[actor] = 0;
  return taken_;
}

std::string World::client_name(int index) const {
  return setup.clients[index].newcomer ? "new" : scenario.clients[client_identity[index]].name;
}

std::string World::server_name(int index) const { return scenario.servers[server_identity[index]]; }

const ActionPattern& World::add_action(const Shape& continuation) {
  auto action = std::make_unique<ActionPattern>();
  static_cast<Action&>(*action) = program->action_of(decode(continuation.text));
  for (const Value& request : action->requests) {
    action->request_patterns.push_back(shapes.intern(request));
  }
  action->value_pattern = shapes.intern(action->value);
  action->lease_pattern = shapes.intern(action->value["lease"]);
  action->token_pattern = shapes.intern(action->value["token"]);
  if (actions_.size() <= continuation.id) actions_.resize(2 * std::size_t{continuation.id});
  return *(actions_[continuation.id] = std::move(action));
}

std::size_t World::cache_bytes() const {
  return cache->bytes() + shapes.bytes() + actions_.size() * sizeof(ActionPattern) / 4;
}

Ref World::fresh_token(int client, int server) {
  const Ref token{Ref::token, static_cast<std::uint32_t>(state.globals.next_token++)};
  tell(TokenMade{token, client, server});
  return token;
}

Term World::number(const Sum& sum) {
  Sum local = sum;
  Few<Ref, 4> refs;
  for (sim::Summand& part : local.parts) {
    const bool instant = part.kind == sim::Summand::Kind::instant;
    refs.push_back({instant ? Ref::instant : Ref::quantity, part.variable});
    part.variable = static_cast<sim::Variable>(refs.size() - 1);
  }
  return shapes.intern(Value::of_number(local)).fill(refs.data(), arena);
}

}  // namespace locksim::world
