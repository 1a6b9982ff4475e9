#include "tests/unit/trust/case_drawing.hpp"

namespace locksim::test {
namespace {

DeploymentPlan draw_deployment(Dice& dice) {
  DeploymentPlan deployment;
  if (!dice.one_in(3)) {
    deployment.kind =
        dice.word({"independent", "independent", "independent", "sentinel", "sentinel", "cluster",
                   "cluster", "managed", "zookeeper", "etcd", "sql"});
  }
  deployment.nodes = dice.one_of({2, 2, 3});
  deployment.persistence = dice.word({"none", "none", "none", "rdb", "aof-always", "aof-everysec"});
  deployment.replicas = dice.one_of({1, 1, 1, 2});
  deployment.needs_a_replica = dice.one_in(5);
  deployment.replication_lag = dice.one_of<Span>({{0, 0}, {1, 1}, {1, 1}, {2, 2}, {0, 1}});
  deployment.failover_time = dice.between(2, 4);
  return deployment;
}

RecipePlan draw_built_in(Dice& dice, const DeploymentPlan& deployment) {
  RecipePlan recipe;
  recipe.ttl = dice.between(4, 6);
  recipe.period = dice.between(2, 3);
  if (deployment.kind == "sql") {
    recipe.built_in = dice.word({"sql-unique", "sql-for-update"});
  } else if (!deployment.is_redis()) {
    recipe.built_in = deployment.kind;
  } else if (deployment.kind == "independent") {
    recipe.built_in = dice.word({"redlock", "redlock-quorum", "redlock-sequential"});
  } else if (deployment.replicated() && dice.one_in(3)) {
    recipe.built_in = "set-nx-px-wait";
  } else {
    recipe.built_in = dice.word({"set-nx-px", "plain-del", "get-then-del", "setnx-expire",
                                 "setnx-expire-takeover", "watchdog", "reentrant", "fair", "fenced",
                                 "timestamp-getset", "watch-multi", "read-write", "local-mutex"});
  }
  if (recipe.built_in == "reentrant" && dice.one_in(2)) recipe.reentry = Reentry::renews;
  return recipe;
}

bool gives_token(const RecipePlan& recipe) {
  return recipe.fence != Fence::none || is_any(recipe.built_in, "fenced", "zookeeper", "etcd");
}

WorkloadPlan draw_workload(Dice& dice, const CasePlan& plan) {
  WorkloadPlan workload;
  if (dice.one_in(6)) {
    workload.built_in = dice.word({"exclusive", "cron", "inventory"});
    if (plan.deployment.kind == "single" && dice.one_in(4)) workload.built_in = "inventory-redis";
    if (workload.built_in == "inventory") workload.guard = dice.word({"none", "none", "version"});
    return workload;
  }
  if (dice.one_in(2)) {
    workload.job = dice.one_of({Job::occupy, Job::occupy, Job::increment, Job::transfer,
                                Job::stopwatch, Job::run_once, Job::timed});
    if (gives_token(plan.recipe) && dice.one_in(2)) workload.job = Job::fenced_write;
  }
  if (plan.recipe.built_in == "read-write" && dice.one_in(2)) workload.job = Job::downgrade;
  workload.verifies_grant = plan.recipe.composed() && plan.recipe.spread == Spread::one_server &&
                            plan.latency.max == 0 && dice.one_in(8);
  workload.by_wall_clock = dice.one_in(workload.job == Job::run_once ? 2 : 20);
  workload.releases_itself = !dice.one_in(5);
  return workload;
}

Span draw_span(Dice& dice, int highest_start) {
  const int start = dice.between(0, highest_start);
  return {start, start + dice.one_of({0, 0, 1, 2})};
}

void draw_clients(Dice& dice, CasePlan& plan) {
  RecipePlan& recipe = plan.recipe;
  GroupPlan first;
  first.name = "first";
  first.work = draw_span(dice, recipe.ttl + 1);
  GroupPlan second = first;
  second.name = "second";
  second.start = draw_span(dice, recipe.ttl + 1);
  second.work = draw_span(dice, 2);
  if (dice.one_in(5)) second.attempts = 2;
  if (dice.one_in(12)) first.rounds = 2;
  if (recipe.admits_readers || recipe.built_in == "read-write") {
    first.reads = dice.one_in(2);
    second.reads = dice.one_in(2);
  }

  if (plan.workload.is_cron() || recipe.built_in == "local-mutex" || dice.one_in(5)) {
    first.count = 2;
    first.start = plan.workload.is_cron() ? draw_span(dice, 3) : Span{0, dice.between(0, 3)};
    first.attempts = second.attempts;
    first.one_process = !dice.one_in(plan.workload.is_cron() ? 1 : 3);
    recipe.local_mutex = first.one_process && dice.one_in(2);
    if (first.one_process && dice.one_in(2)) plan.workload.memory = "shared";
    plan.groups = {first};
  } else {
    if (plan.deployment.kind == "single" && dice.one_in(16)) second.count = 2;
    plan.groups = {first, second};
  }
  plan.timeout = dice.between(3, 5);
  plan.retry_delay = dice.between(1, 3);
  plan.resends = dice.one_in(10) ? 1 : 0;
  plan.two_keys = plan.deployment.kind == "single" && plan.latency.max == 0 && dice.one_in(25);
  plan.aborts_when_lost = dice.one_in(4);
}

std::string draw_property(Dice& dice, const CasePlan& plan) {
  const RecipePlan& recipe = plan.recipe;
  const WorkloadPlan& workload = plan.workload;
  if (!dice.one_in(4)) {
    if (workload.built_in == "cron") return "runs-once";
    if (workload.built_in.starts_with("inventory")) {
      return dice.word({"no-oversell", "no-lost-update"});
    }
    if (workload.job == Job::stopwatch || recipe.asserts_ownership) return "assertions";
    if (!is_any(workload.job, Job::plain, Job::downgrade)) return job_property;
  }
  if (gives_token(recipe) && dice.one_in(2)) return "fencing-order";
  if (recipe.built_in == "fair" && dice.one_in(2)) return "fifo-order";
  if (recipe.waiting != Waiting::none && dice.one_in(4)) return "fifo-order";
  if (plan.deployment.is_redis() && recipe.built_in != "local-mutex" && dice.one_in(4)) {
    return "owner-release";
  }
  return dice.word({"mutual-exclusion", "mutual-exclusion", "lease-exclusion", "availability"});
}

std::vector<std::string> fault_kinds(const DeploymentPlan& deployment) {
  std::vector<std::string> kinds{"pause",      "pause",        "pause",         "client-crash",
                                 "interrupt",  "thread-death", "clock-drift",   "partition",
                                 "node-stall", "message-loss", "message-delay", "error-reply"};
  if (deployment.is_redis()) {
    kinds.insert(kinds.end(), {"node-crash", "clock-jump", "clock-jump", "clock-skew", "eviction"});
  }
  if (deployment.replicated()) {
    kinds.insert(kinds.end(), {"manual-failover", "manual-failover", "manual-failover", "partition",
                               "node-stall", "node-crash"});
  }
  return kinds;
}

void aim_at_clients(Dice& dice, const CasePlan& plan, FaultPlan& fault, bool aimed) {
  if (aimed || dice.one_in(2)) fault.on = {dice.one_in(4) ? plan.groups.back().name : "first"};
  if (dice.one_in(aimed ? 1 : 2)) fault.during = dice.word({"acquire", "work", "release"});
  if (!is_any(fault.kind, "pause", "thread-death")) return;
  const bool has_tasks = plan.recipe.renewal != Renewal::none ||
                         plan.recipe.release == Release::by_timer ||
                         is_any(plan.recipe.built_in, "watchdog", "reentrant", "zookeeper", "etcd");
  if (has_tasks && dice.one_in(2)) fault.task = dice.word({"main", "background"});
  if (plan.groups.front().one_process && dice.one_in(2)) fault.task = "main";
}

/// Every source of choice multiplies the states, so a case with many gives up its ranges.
void keep_small(CasePlan& plan) {
  int weight = plan.deployment.kind == "single" ? 0 : 1;
  if (plan.workload.built_in.starts_with("inventory")) ++weight;
  if (is_any(plan.recipe.built_in, "zookeeper", "etcd", "fair")) ++weight;
  for (const FaultPlan& fault : plan.faults) {
    weight +=
        is_any(fault.kind, "partition", "message-delay", "message-loss", "node-crash") ? 2 : 1;
  }
  if (weight >= 2) plan.latency.min = plan.latency.max;
  if (weight < 3 && plan.latency.min == plan.latency.max) return;
  for (GroupPlan& group : plan.groups) {
    group.work.min = group.work.max;
    group.start.min = group.start.max;
  }
  for (FaultPlan& fault : plan.faults) {
    fault.max = 1;
    if (weight < 4) continue;
    fault.size = std::min(fault.size, 2);
    if (plan.deployment.kind == "independent" &&
        is_any(fault.kind, "partition", "node-crash", "node-stall")) {
      fault.on = {"r1"};
    }
  }
}

CasePlan draw_freely(Dice& dice) {
  CasePlan plan;
  plan.deployment = draw_deployment(dice);
  plan.latency = dice.one_of<Span>({{0, 0}, {0, 0}, {0, 0}, {1, 1}, {1, 1}, {1, 1}, {0, 1}});
  if (plan.deployment.kind == "independent") plan.latency.min = plan.latency.max;
  plan.recipe = !plan.deployment.is_redis() || dice.one_in(7) ? draw_built_in(dice, plan.deployment)
                                                              : draw_recipe(dice, plan.deployment);
  // Or the round trips would use up most leases.
  if (plan.latency.max > 0) plan.recipe.ttl = std::min(plan.recipe.ttl + 2, 6);
  plan.workload = draw_workload(dice, plan);
  draw_clients(dice, plan);
  plan.property = draw_property(dice, plan);
  plan.recover_within = plan.recipe.ttl + dice.between(-2, 1);
  const int faults = dice.one_of({0, 1, 1, 1, 2, 2, 2});
  for (int drawn = 0; drawn < faults; ++drawn) {
    plan.faults.push_back(draw_fault(dice, plan, faults > 1));
  }
  keep_small(plan);
  return plan;
}

}  // namespace

Direction draw_direction(Dice& dice, int odds) {
  return dice.one_in(odds) ? Direction::backward : Direction::forward;
}

FaultPlan draw_fault(Dice& dice, const CasePlan& plan, bool aimed) {
  std::vector<std::string> kinds = fault_kinds(plan.deployment);
  std::erase_if(kinds, [&](const std::string& kind) { return plan.has_fault(kind); });
  FaultPlan fault;
  fault.kind = dice.word(kinds);
  fault.size = dice.between(1, aimed ? 3 : 5);
  if (!aimed && fault.size <= 2 && dice.one_in(6)) fault.max = 2;
  if (is_any(fault.kind, "pause", "client-crash", "thread-death", "interrupt")) {
    aim_at_clients(dice, plan, fault, aimed);
  } else if (fault.kind == "node-crash") {
    if (dice.one_in(4)) fault.size = 0;
    fault.power_loss = plan.deployment.persistence.starts_with("aof") && dice.one_in(2);
  } else if (fault.kind.starts_with("clock")) {
    fault.direction = draw_direction(dice, 3);
    if (aimed || dice.one_in(3)) fault.on = {dice.word({"first", "servers"})};
    if (!plan.deployment.is_redis()) fault.on = {"clients"};
  } else if (fault.kind.starts_with("message") && aimed) {
    fault.on = {"first"};
  }
  return fault;
}

CasePlan draw_plan(Dice& dice) {
  if (dice.between(1, 5) > 2) return draw_freely(dice);
  CasePlan plan = draw_race(dice);
  if (dice.one_in(8)) plan.faults.push_back(draw_fault(dice, plan, true));
  return plan;
}

}  // namespace locksim::test
