#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/loader/parts.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

/// An actor, with every name by which `on` can mean it.
struct Target {
  unsigned kind = 0;  ///< Bits of Actors.
  int index = 0;
  std::vector<std::string> names;
};

std::vector<Target> targets_of(const Scenario& scenario) {
  std::vector<Target> targets;
  const Deployment& deployment = scenario.deployment;
  for (int i = 0; i < std::ssize(scenario.servers); ++i) {
    const bool is_lock_server = i < deployment.nodes + deployment.replicas;
    Target target{other_servers, i, {"servers", scenario.servers[i]}};
    if (is_lock_server) target.names.emplace_back(i < deployment.nodes ? "masters" : "replicas");
    if (is_lock_server && deployment.is_redis()) {
      target.kind = deployment.replicas > 0 ? redis_actors | replicated_actors : redis_actors;
    }
    targets.push_back(std::move(target));
  }
  for (int i = 0; i < std::ssize(scenario.clients); ++i) {
    const ClientSpec& client = scenario.clients[i];
    Target& target = targets.emplace_back(Target{client_actors, i, {"clients", client.name}});
    const std::string& group = scenario.groups[client.group].name;
    if (!group.empty()) target.names.push_back(group);
  }
  return targets;
}

bool any_of_kind(const std::vector<Target>& targets, unsigned kinds) {
  return std::ranges::any_of(targets,
                             [&](const Target& target) { return (target.kind & kinds) != 0; });
}

std::vector<std::string> target_names(const std::vector<Target>& targets, unsigned kinds) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const Target& target : targets) {
    for (const std::string& name : target.names) {
      if ((target.kind & kinds) != 0 && seen.insert(name).second) names.push_back(name);
    }
  }
  return names;
}

std::string why_it_cannot_strike(const FaultType& type, const Scenario& scenario) {
  const std::string& kind = deployment_name(scenario.deployment.kind);
  if (type.can_strike == replicated_actors) {
    return fmt::format(
        "this fault needs a replica, and a deployment of kind {} has none. Remove it, or set "
        "deployment.kind to sentinel, cluster or managed.",
        kind);
  }
  return fmt::format(
      "this fault strikes Redis servers, and a deployment of kind {} has none. Remove it{}.", kind,
      (type.can_strike & client_actors) != 0 ? R"(, or add "on": "clients")" : "");
}

/// Whether the name is a group's, and also means an actor outside that group.
bool is_ambiguous(const std::string& name, const Scenario& scenario,
                  const std::vector<Target>& targets) {
  if (std::ranges::count(scenario.groups, name, &ClientGroup::name) == 0) return false;
  return std::ranges::any_of(targets, [&](const Target& target) {
    const bool in_group = target.kind == client_actors &&
                          scenario.groups[scenario.clients[target.index].group].name == name;
    return !in_group && std::ranges::count(target.names, name) > 0;
  });
}

void read_targets(Reader& reader, const FaultType& type, const Scenario& scenario,
                  const std::vector<Target>& targets, Fault& fault) {
  const bool is_aimed = reader.given("on") != nullptr;
  if (!any_of_kind(targets, is_aimed ? type.can_strike : type.strikes_by_default)) {
    reader.complain("", why_it_cannot_strike(type, scenario));
    return;
  }
  std::vector<std::string> usual;
  if (any_of_kind(targets, type.strikes_by_default & client_actors)) usual.emplace_back("clients");
  if (any_of_kind(targets, type.strikes_by_default & ~client_actors)) usual.emplace_back("servers");
  const std::vector<std::string> possible = target_names(targets, type.can_strike);
  const std::vector<std::string> names = reader.names("on", usual, target_names(targets, ~0U));
  for (const std::string& name : names) {
    if (is_ambiguous(name, scenario, targets)) {
      reader.complain(
          "on",
          fmt::format("{}, a group, is also the name of an actor or a role. Rename the group.",
                      in_quotes(name)));
    } else if (std::ranges::count(possible, name) == 0) {
      reader.complain("on", fmt::format("{} cannot strike {}. {}", type.name, in_quotes(name),
                                        suggestion("", possible)));
    }
  }
  for (const Target& target : targets) {
    if ((target.kind & type.can_strike) == 0) continue;
    if (std::ranges::find_first_of(target.names, names) == target.names.end()) continue;
    (target.kind == client_actors ? fault.clients : fault.servers).push_back(target.index);
  }
  for (int group = 0; group < std::ssize(scenario.groups) && !fault.clients.empty(); ++group) {
    const std::array<std::string, 2> as_a_whole{"clients", scenario.groups[group].name};
    if (std::ranges::find_first_of(names, as_a_whole) != names.end()) fault.groups.push_back(group);
  }
}

/// Each setting lands in the member of Fault that has its name.
void read_fault_settings(Reader& reader, Fault& fault) {
  const auto has = [&](std::string_view name) {
    return find_field(reader.fields(), name) != nullptr;
  };
  if (has("up_to")) fault.up_to = reader.duration("up_to");
  if (has("forward")) fault.forward = reader.duration("forward");
  if (has("backward")) fault.backward = reader.duration("backward");
  if (has("rate")) fault.rate = std::get<double>(reader.read("rate").value_or(0.0));
  if (has("downtime")) fault.downtime = reader.range("downtime");
  if (has("power_loss"))
    fault.power_loss = std::get<bool>(reader.read("power_loss").value_or(false));
  if (has("during")) {
    const int phase = reader.choice("during");
    if (phase > 0) fault.during = static_cast<Phase>(phase);
  }
  if (has("task")) {
    const std::string task = reader.text("task");
    if (task == "main") fault.task = TaskFilter::main;
    if (task == "background") fault.task = TaskFilter::background;
  }
  fault.max = reader.integer("max");
}

/// `targets` is empty if the actors are not known. Returns the resolved form.
Node read_fault(ReadLog& log, const Node& entry, const std::string& path, const FaultType& type,
                const std::vector<Target>& targets, LoadedScenario& loaded) {
  Reader reader(log, &entry, path, fault_fields(type));
  reader.reject_unknown({}, "setting for " + type.name);
  Fault fault{.kind = type.kind, .name = type.name};
  read_fault_settings(reader, fault);
  if (!targets.empty()) read_targets(reader, type, loaded.scenario, targets, fault);
  loaded.scenario.faults.push_back(std::move(fault));
  loaded.fault_paths.push_back(path);
  return std::move(reader.resolved());
}

}  // namespace

void read_faults(Reader& top, bool actors_known, LoadedScenario& loaded) {
  Reader section = top.open("faults");
  section.reject_unknown(names_of(fault_types()), "fault");
  const std::vector<Target> targets =
      actors_known ? targets_of(loaded.scenario) : std::vector<Target>{};
  const std::vector<Fault>& faults = loaded.scenario.faults;
  // In the catalog's order, so that the order of a file's keys cannot change a result.
  for (const FaultType& type : fault_types()) {
    if (const Node* node = section.given(type.name)) {
      if (std::ssize(faults) + std::ssize(node->entries()) > most_fault_entries) {
        section.complain(
            type.name, fmt::format("there are more than {} entries in faults, which is the limit.",
                                   most_fault_entries));
        break;
      }
      const std::string path = field_path(section.path(), type.name);
      const bool is_list = node->kind == Node::Kind::list;
      Node list{.kind = Node::Kind::list};
      for (const Node* entry : node->entries()) {
        const std::string entry_path =
            is_list ? fmt::format("{}.{}", path, list.children.size()) : path;
        list.children.push_back(read_fault(top.log(), *entry, entry_path, type, targets, loaded));
      }
      adopt(section, type.name, std::move(is_list ? list : list.children.front()));
    }
    if (!any_of_kind(targets, type.strikes_by_default)) continue;
    loaded.applicable_faults.push_back(type.name);
    if (std::ranges::none_of(
            faults, [&](const Fault& fault) { return fault.kind == type.kind && fault.max > 0; })) {
      loaded.faults_not_tried.push_back(type.name);
    }
  }
  adopt(top, "faults", std::move(section.resolved()));
}

}  // namespace locksim
