#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/loader/parts.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

bool bears_on(const Field& field, DeploymentKind kind) {
  return field.only_for.empty() || std::ranges::count(field.only_for, kind) > 0;
}

/// A setting that would do nothing is refused, since its writer believes that it does something.
void reject_idle_fields(const Reader& reader, DeploymentKind kind) {
  const Node* chosen = reader.given("kind");
  for (const Field& field : reader.fields()) {
    const Node* node = reader.given(field.name);
    if (node == nullptr || bears_on(field, kind)) continue;
    // When --set changes the kind, the file's settings for its own kind are ignored.
    if (chosen != nullptr && chosen->is_override() && !node->is_override()) continue;
    std::vector<std::string> kinds;
    for (const DeploymentKind other : field.only_for) kinds.push_back(deployment_name(other));
    reader.complain(field.name,
                    fmt::format("this does nothing in a deployment of kind {}. Remove it, or set "
                                "deployment.kind to {}{}.",
                                deployment_name(kind), kinds.size() > 1 ? "one of " : "",
                                fmt::join(kinds, ", ")));
  }
}

void read_replication(Reader& reader, Deployment& deployment) {
  constexpr Millis noticed_early = 1000;
  constexpr Millis election = 2000;
  deployment.replicas = reader.integer("replicas");
  deployment.replication_lag = reader.range("replication_lag").value_or(Range{});
  deployment.down_after = reader.duration("down_after");
  if (deployment.kind == DeploymentKind::managed && reader.given("failover_time") == nullptr) {
    reader.complain(
        "failover_time",
        R"(a managed deployment requires this. Add your provider's figure, such as "failover_time": "10s..35s".)");
  }
  const Range usual{std::max<Millis>(0, deployment.down_after - noticed_early),
                    deployment.down_after + election};
  deployment.failover_time = reader.range("failover_time", usual).value_or(Range{});
  deployment.min_replicas_to_write = reader.integer("min_replicas_to_write");
  deployment.min_replicas_max_lag = reader.duration("min_replicas_max_lag");
}

std::vector<std::string> lock_server_names(const Deployment& deployment) {
  if (!deployment.is_redis()) return {deployment_name(deployment.kind)};
  if (deployment.kind == DeploymentKind::single) return {"redis"};
  std::vector<std::string> names;
  if (deployment.kind == DeploymentKind::independent) {
    for (int i = 1; i <= deployment.nodes; ++i) names.push_back(fmt::format("r{}", i));
    return names;
  }
  names.emplace_back("master");
  for (int i = 1; i <= deployment.replicas; ++i) {
    names.push_back(deployment.replicas == 1 ? "replica" : fmt::format("replica{}", i));
  }
  return names;
}

}  // namespace

void check_recipe_fits(const Reader& reader, std::string_view field, const ResolvedProgram& recipe,
                       const Deployment& deployment) {
  const std::string& needed = recipe.declaration.deployment;
  if (needed.empty() || needed == deployment_name(deployment.kind)) return;
  // A recipe for several servers still runs on any Redis, as the Redlock libraries do.
  if (deployment.is_redis() && (needed == deployment_name(DeploymentKind::independent) ||
                                needed == deployment_name(DeploymentKind::sentinel))) {
    return;
  }
  reader.complain(field, fmt::format("the recipe {} does not run on {}. Set deployment.kind to {}.",
                                     in_quotes(recipe.name), deployment_name(deployment.kind),
                                     in_quotes(needed)));
}

bool read_deployment(Reader& top, const std::optional<ResolvedProgram>& recipe,
                     Scenario& scenario) {
  Reader reader = top.open("deployment");
  reader.reject_unknown();
  Deployment& deployment = scenario.deployment;
  const std::string needed = recipe ? recipe->declaration.deployment : "";
  deployment.kind =
      static_cast<DeploymentKind>(reader.choice("kind", needed.empty() ? "single" : needed));
  const bool settled =
      reader.given("kind") != nullptr ? reader.peek("kind").has_value() : recipe.has_value();
  if (settled) {
    reject_idle_fields(reader, deployment.kind);
    if (recipe) check_recipe_fits(reader, "kind", *recipe, deployment);
  }
  const auto takes = [&](std::string_view name) {
    return bears_on(*find_field(reader.fields(), name), deployment.kind);
  };
  if (takes("nodes")) deployment.nodes = reader.integer("nodes");
  if (takes("replicas")) read_replication(reader, deployment);
  if (takes("persistence"))
    deployment.persistence = static_cast<Persistence>(reader.choice("persistence"));
  scenario.servers = lock_server_names(deployment);
  adopt(top, "deployment", std::move(reader.resolved()));
  return settled;
}

}  // namespace locksim
