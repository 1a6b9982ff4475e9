#include "tests/unit/trust/case_writing.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace locksim::test {
namespace {

using CaseJson = nlohmann::ordered_json;

std::string duration_text(int millis) { return fmt::format("{}ms", millis); }

std::string span_text(Span span) {
  return span.min == span.max ? duration_text(span.min)
                              : fmt::format("{}ms..{}ms", span.min, span.max);
}

CaseJson deployment_json(const DeploymentPlan& deployment) {
  CaseJson json{{"kind", deployment.kind}};
  if (deployment.is_redis()) json["persistence"] = deployment.persistence;
  if (deployment.kind == "independent") json["nodes"] = deployment.nodes;
  if (deployment.replicated()) {
    json["replicas"] = deployment.replicas;
    json["replication_lag"] = span_text(deployment.replication_lag);
    if (deployment.needs_a_replica)
      json.update({{"min_replicas_to_write", 1}, {"min_replicas_max_lag", "2ms"}});
    json["failover_time"] = duration_text(deployment.failover_time);
  }
  if (deployment.kind == "cluster") json["down_after"] = duration_text(deployment.failover_time);
  return json;
}

CaseJson lock_json(const RecipePlan& recipe) {
  const std::string& name = recipe.built_in;
  CaseJson json{{"recipe", recipe.composed() ? "lock.lua" : name}};
  if (!is_any(name, "none", "local-mutex")) json["ttl"] = duration_text(recipe.ttl);
  if (is_any(name, "watchdog", "reentrant", "fair", "zookeeper", "etcd")) {
    json["renew_every"] = duration_text(recipe.period);
  }
  if (name.starts_with("redlock")) json["drift"] = "1ms";
  if (name == "set-nx-px-wait") json["wait_timeout"] = "2ms";
  if (name == "sql-for-update") json["wait"] = "3ms";
  return json;
}

CaseJson workload_json(const WorkloadPlan& workload) {
  CaseJson json{{"kind", workload.composed() ? "job.lua" : workload.built_in}};
  if (!workload.guard.empty()) json["guard"] = workload.guard;
  return json;
}

CaseJson group_json(const CasePlan& plan, const GroupPlan& group) {
  CaseJson json{{"name", group.name}, {"count", group.count}};
  if (group.one_process) json["processes"] = 1;
  if (group.reads) json["mode"] = "read";
  if (!group.starts_any_time) json["start"] = span_text(group.start);
  json["work"] = span_text(group.work);
  json["timeout"] = duration_text(plan.timeout);
  if (group.attempts > 1) {
    json["attempts"] = group.attempts;
    json["retry_delay"] = duration_text(plan.retry_delay);
  }
  if (group.rounds > 1) json["rounds"] = group.rounds;
  if (plan.recipe.reentry != Reentry::none) json["depth"] = 2;
  if (plan.resends > 0) json["resends"] = plan.resends;
  if (plan.two_keys) json["keys"] = CaseJson::array({"left", "right"});
  if (plan.aborts_when_lost) json["on_lost"] = "abort";
  return json;
}

CaseJson fault_json(const FaultPlan& fault) {
  const std::string& kind = fault.kind;
  CaseJson json{{"max", fault.max}};
  if (is_any(kind, "pause", "clock-skew", "partition", "node-stall", "message-delay")) {
    json["up_to"] = duration_text(fault.size);
  }
  if (kind == "clock-jump") {
    if (fault.direction != Direction::backward) json["forward"] = duration_text(fault.size);
    if (fault.direction != Direction::forward) json["backward"] = duration_text(fault.size);
  }
  if (kind == "clock-drift") json["rate"] = fmt::format("{}%", 10 * fault.size);
  if (kind == "node-crash" && fault.size > 0) json["downtime"] = duration_text(fault.size);
  if (fault.power_loss) json["power_loss"] = true;
  if (!fault.on.empty()) json["on"] = fault.on;
  if (!fault.during.empty()) json["during"] = fault.during;
  if (!fault.task.empty()) json["task"] = fault.task;
  return json;
}

}  // namespace

GeneratedCase write_case(const CasePlan& plan) {
  CaseJson json;
  json["deployment"] = deployment_json(plan.deployment);
  json["network"]["latency"] = span_text(plan.latency);
  json["lock"] = lock_json(plan.recipe);
  json["workload"] = workload_json(plan.workload);
  for (const GroupPlan& group : plan.groups) json["clients"].push_back(group_json(plan, group));
  for (const FaultPlan& fault : plan.faults) json["faults"][fault.kind] = fault_json(fault);
  if (plan.property == "availability") json["recover_within"] = duration_text(plan.recover_within);
  json["properties"] = CaseJson::array({plan.property});

  GeneratedCase written{json.dump(), {}};
  if (plan.recipe.composed()) written.files["lock.lua"] = write_recipe(plan);
  if (plan.workload.composed()) written.files["job.lua"] = write_workload(plan);
  return written;
}

}  // namespace locksim::test
