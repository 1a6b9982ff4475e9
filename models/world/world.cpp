#include "models/world/world.hpp"

namespace locksim::world {

World::World(std::shared_ptr<Setup> shared_setup, std::shared_ptr<ShapeTable> shared_shapes)
    : setup(*shared_setup),
      scenario(setup.scenario),
      shapes(*shared_shapes),
      program(make_program(scenario, {.searching = setup.options.searching})),
      client_identity(setup.clients.size()),
      server_identity(scenario.servers.size()),
      setup_owner_(std::move(shared_setup)),
      shapes_owner_(std::move(shared_shapes)),
      client_count_(static_cast<int>(setup.clients.size())),
      is_touched_(setup.clients.size() + scenario.servers.size() + 1) {
  const Persistence persistence = scenario.deployment.persistence;
  redis = make_redis({.cluster = scenario.deployment.kind == DeploymentKind::cluster,
                      .append_only = persistence >= Persistence::aof_everysec,
                      .script_cache = program->uses_script_cache(),
                      .cap_counters = setup.options.searching,
                      .lock_keys = setup.key_names});
  state.clients.resize(setup.clients.size());
  state.processes.resize(setup.processes);
  state.servers.resize(scenario.servers.size());

  const Sum monotonic_time = Sum::of_instant(0) + static_cast<double>(monotonic_epoch);
  constants = {.yes = constant(Value::of_bool(true)),
               .no = constant(Value::of_bool(false)),
               .timeout = constant(Value::error("TIMEOUT no reply came")),
               .interrupted = constant(interrupted_answer()),
               .token = shapes.intern(Value::of_string(mark({}))).shape,
               .monotonic_time = shapes.intern(Value::of_number(monotonic_time)).shape};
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
  return setup.clients[index].probe ? "new" : scenario.clients[client_identity[index]].name;
}

std::string World::server_name(int index) const { return scenario.servers[server_identity[index]]; }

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
