#include "tests/unit/trust/case_drawing.hpp"

// Each race starts from a sound lock, sets only what it needs, and draws its sizes on both sides of
// the millisecond that decides it. Nothing else in it is meant to break the property.

namespace locksim::test {
namespace {

Span exactly(int millis) { return {millis, millis}; }

void set_clients(CasePlan& plan, int first_work, Span second_start, int second_work) {
  plan.groups.resize(2);
  plan.groups[0].name = "first";
  plan.groups[0].work = exactly(first_work);
  plan.groups[1].name = "second";
  plan.groups[1].start = second_start;
  plan.groups[1].work = exactly(second_work);
}

void set_pair(CasePlan& plan, Span start, int work, bool one_process) {
  set_clients(plan, work, {}, 0);
  plan.groups.pop_back();
  plan.groups[0].count = 2;
  plan.groups[0].start = start;
  plan.groups[0].one_process = one_process;
}

FaultPlan& add_fault(CasePlan& plan, std::string kind, int size, const std::string& on = "",
                     std::string during = "") {
  FaultPlan& fault = plan.faults.emplace_back();
  fault.kind = std::move(kind);
  fault.size = std::max(size, 1);
  if (!on.empty()) fault.on = {on};
  fault.during = std::move(during);
  return fault;
}

void pause_before_memory(Dice& dice, CasePlan& plan) {
  const int ttl = plan.recipe.ttl;
  const int work = dice.between(0, 1);
  plan.recipe.take = Take::script;
  plan.recipe.fence = Fence::counter;
  plan.workload.job = dice.one_of({Job::fenced_write, Job::occupy});
  plan.workload.verifies_grant = dice.one_in(2);
  plan.property = job_property;
  const int size = ttl - work + dice.between(-1, 1);
  if (dice.one_in(3)) {
    plan.workload.memory = "shared";
    set_pair(plan, {0, ttl}, work, true);
    add_fault(plan, "pause", size, "", "work").task = "main";
  } else {
    set_clients(plan, work, exactly(ttl), 0);
    add_fault(plan, "pause", size, "first", dice.word({"work", "work", ""}));
  }
}

// With latency, the wake-up comes well after the last refusal, so a pause before the request cannot
// stand in for one after it. Returns the time from the waiter's refusal to its wake-up.
int set_waiter(Dice& dice, CasePlan& plan, Waiting waiting) {
  const int work = dice.between(0, 1);
  plan.latency = exactly(1);
  plan.recipe.ttl = 6;
  plan.recipe.waiting = waiting;
  set_clients(plan, work, exactly(1), 0);
  return work + 3;
}

void pause_before_clearing(Dice& dice, CasePlan& plan) {
  const int gap = set_waiter(dice, plan, Waiting::message);
  plan.recipe.patience = 0;
  plan.recipe.clears_inbox = !dice.one_in(5);
  plan.recover_within = 8;  // Longer than a release, its message and another try.
  plan.property = "availability";
  const int size = gap + dice.between(-1, 1);
  add_fault(plan, "pause", size, "second", dice.word({"acquire", ""}));
}

void pause_before_receiving(Dice& dice, CasePlan& plan) {
  const int gap = set_waiter(dice, plan, Waiting::hand_over);
  plan.recipe.asserts_ownership = true;
  plan.property = "assertions";
  const int size = gap - plan.recipe.patience + dice.between(-1, 1);
  add_fault(plan, "pause", size, "second", "acquire");
}

// The loser's acquire ends between two of its sibling's renewals.
void pause_ending_acquire(Dice& dice, CasePlan& plan) {
  RecipePlan& recipe = plan.recipe;
  recipe.ttl = dice.between(4, 5);
  recipe.renewal = dice.one_of({Renewal::once, Renewal::periodic});
  recipe.period = recipe.ttl - 1;
  recipe.renews_from_start = true;
  recipe.waiting = Waiting::back_off;
  recipe.patience = recipe.period - 1;
  const int size = dice.between(1, 3);
  if (dice.one_in(3)) {
    plan.property = "mutual-exclusion";
    set_clients(plan, recipe.ttl, exactly(recipe.ttl), 0);
    plan.groups[0].count = 2;
    plan.groups[0].one_process = true;
  } else {
    plan.property = "assertions";
    recipe.asserts_ownership = true;
    set_pair(plan, {}, recipe.period, true);
  }
  add_fault(plan, "pause", size, "first", "acquire");
}

// The release ends just before the timer that removes the key.
void pause_ending_release(Dice& dice, CasePlan& plan) {
  RecipePlan& recipe = plan.recipe;
  recipe.ttl = dice.between(4, 5);
  recipe.release = Release::by_timer;
  recipe.period = recipe.ttl - 1;
  recipe.linger = recipe.period - 1;
  plan.property = "owner-release";
  set_clients(plan, 0, exactly(recipe.ttl), 1);
  add_fault(plan, "pause", dice.between(1, 3), "first", "release");
}

// The only renewal comes about when the key expires, by its timer or because its task is paused.
void late_renewal(Dice& dice, CasePlan& plan) {
  RecipePlan& recipe = plan.recipe;
  recipe.renewal = Renewal::once;
  plan.property = "mutual-exclusion";
  set_clients(plan, recipe.ttl + 1, exactly(recipe.ttl), 0);
  const int arrival = recipe.ttl + dice.between(-1, 1);
  if (dice.one_in(3)) {
    const std::string phase = dice.word({"acquire", "work"});
    const int size = phase == "acquire" ? arrival : arrival - recipe.period;
    add_fault(plan, "pause", size, "first", phase).task = "background";
  } else {
    recipe.period = arrival;
  }
}

void death_between_acts(Dice& dice, CasePlan& plan) {
  const std::string kind = dice.word({"client-crash", "thread-death"});
  const int ttl = plan.recipe.ttl;
  plan.property = "availability";
  plan.recover_within = ttl + 1;
  set_clients(plan, 1, exactly(ttl + dice.between(-1, 1)), 0);
  const int shape = dice.between(1, 3);
  if (shape == 1) {
    plan.workload.job = Job::transfer;
    plan.property = job_property;
  } else if (shape == 2) {
    plan.recipe.take = Take::unawaited;
  } else {
    plan.recipe.local_mutex = true;
    set_pair(plan, {}, 1, true);
  }
  const std::string phase = shape == 1 ? "work" : shape == 2 ? "acquire" : "release";
  add_fault(plan, kind, 1, "first", dice.one_in(4) ? "work" : phase);
}

void jump_between_readings(Dice& dice, CasePlan& plan) {
  set_clients(plan, plan.recipe.ttl + 1, exactly(plan.recipe.ttl), 0);
  if (dice.one_in(2)) {
    plan.workload.job = Job::stopwatch;
    plan.property = "assertions";
  } else {
    plan.recipe.lease = Lease::by_wall_clock;
    plan.recipe.lease_margin = dice.between(0, 2);
    plan.property = "lease-exclusion";
  }
  FaultPlan& jump = add_fault(plan, "clock-jump", dice.between(1, 4), "first");
  jump.direction = draw_direction(dice, 2);
}

void drifting_lease(Dice& dice, CasePlan& plan) {
  RecipePlan& recipe = plan.recipe;
  recipe.take = Take::script;
  recipe.lease = dice.one_of({Lease::constant, Lease::constant, Lease::from_pttl});
  recipe.lease_margin = dice.one_of({0, 0, 1});
  plan.property = dice.word({"lease-exclusion", "lease-exclusion", "mutual-exclusion"});
  const int work = recipe.ttl + (plan.property == "lease-exclusion" ? 1 : -1);
  set_clients(plan, work, {recipe.ttl - 2, recipe.ttl}, 0);
  const int tenths = dice.between(2, 5);
  add_fault(plan, "clock-drift", tenths, dice.word({"servers", "servers", "first", ""}));
}

void drifting_stopwatch(Dice& dice, CasePlan& plan) {
  plan.workload.job = Job::timed;
  plan.workload.too_brief = dice.between(3, 5);
  plan.property = job_property;
  const int work = plan.workload.too_brief + dice.one_of({1, 1, 2});
  set_clients(plan, work, exactly(work + 1), work);
  const int tenths = dice.between(3, 5);
  add_fault(plan, "clock-drift", tenths, dice.word({"first", "clients", ""}));
}

void jumping_schedule(Dice& dice, CasePlan& plan) {
  plan.recipe.ttl = dice.between(2, 4);
  plan.recipe.release = Release::never;
  if (dice.one_in(2)) {
    plan.workload.built_in = "cron";
    plan.property = "runs-once";
  } else {
    plan.workload.job = Job::run_once;
    plan.workload.by_wall_clock = true;
    plan.property = job_property;
  }
  const int start = plan.recipe.ttl + 1;
  if (dice.one_in(3)) {
    // The starts are 1 ms apart, so the skew reaches further in one direction.
    set_clients(plan, 0, exactly(start + dice.one_of({-1, 1})), 0);
    plan.groups[0].start = exactly(start);
    add_fault(plan, "clock-skew", plan.recipe.ttl - dice.one_of({1, 1, 2}), "first");
    return;
  }
  set_pair(plan, {start, start + dice.one_of({0, 0, 0, 1})}, 0, false);
  FaultPlan& jump = add_fault(plan, "clock-jump", plan.recipe.ttl + dice.between(-1, 1), "clients");
  jump.direction = draw_direction(dice, 2);
}

void trusted_client_clock(Dice& dice, CasePlan& plan) {
  plan.recipe.store = Store::deadline;
  plan.recipe.take = Take::script;
  if (dice.one_in(4)) plan.recipe.built_in = "timestamp-getset";
  plan.property = dice.word({"mutual-exclusion", "lease-exclusion"});
  set_clients(plan, 2, exactly(1), 0);
  const std::string kind = dice.word({"clock-jump", "clock-jump", "clock-skew"});
  FaultPlan& fault = add_fault(plan, kind, plan.recipe.ttl - dice.between(0, 2));
  fault.direction = draw_direction(dice, 3);
}

void disordered_tokens(Dice& dice, CasePlan& plan) {
  RecipePlan& recipe = plan.recipe;
  recipe.take = Take::script;
  recipe.fence = dice.one_of({Fence::counter, Fence::expiring_counter, Fence::expiring_counter,
                              Fence::client_clock, Fence::server_clock});
  plan.property = "fencing-order";
  const int gap = recipe.ttl + dice.between(-2, 1);
  set_clients(plan, 0, exactly(gap), 0);
  if (recipe.fence == Fence::counter) {
    add_fault(plan, "node-crash", 1);
    plan.deployment.persistence = dice.word({"none", "rdb", "aof-always"});
  } else if (recipe.fence != Fence::expiring_counter) {
    const char* clock = recipe.fence == Fence::client_clock ? "second" : "servers";
    add_fault(plan, "clock-jump", gap - dice.between(0, 1), clock).direction = Direction::backward;
  }
}

void nested_lease(Dice& dice, CasePlan& plan) {
  RecipePlan& recipe = plan.recipe;
  recipe.lease = Lease::constant;
  recipe.reentry = dice.one_of({Reentry::claims_lease, Reentry::claims_lease, Reentry::renews});
  recipe.reentry_delay = dice.between(0, 1);
  recipe.lease_margin = dice.between(0, 1);
  plan.property = "lease-exclusion";
  set_clients(plan, recipe.ttl + 1, exactly(recipe.ttl), 0);
  if (!dice.one_in(3)) add_fault(plan, "pause", dice.between(1, 3), "first", "acquire");
}

// The first holder overruns, and removes the key while the second works.
void late_removal(Dice& dice, CasePlan& plan) {
  RecipePlan& recipe = plan.recipe;
  recipe.ttl = dice.between(2, 3);
  recipe.take = Take::script;
  recipe.release = dice.one_in(5) ? Release::checked : Release::blind;
  if (dice.one_in(4)) recipe.value = R"("1")";
  plan.property = "owner-release";
  if (dice.one_in(2)) {
    recipe.renewal = Renewal::once;
    recipe.period = 1;
    set_clients(plan, recipe.ttl + dice.one_of({0, 1, 3, 3}), exactly(recipe.ttl + 1), 3);
  } else {
    set_clients(plan, recipe.ttl + dice.between(-1, 1), exactly(recipe.ttl), 2);
  }
}

}  // namespace

CasePlan draw_race(Dice& dice) {
  CasePlan plan;
  plan.recipe = draw_sound_recipe(dice);
  const auto set_up = dice.one_of(
      {pause_before_memory,   pause_before_memory,  pause_before_clearing, pause_before_receiving,
       pause_ending_acquire,  pause_ending_release, death_between_acts,    death_between_acts,
       jump_between_readings, drifting_lease,       jumping_schedule,      jumping_schedule,
       trusted_client_clock,  disordered_tokens,    nested_lease,          late_removal,
       late_removal,          late_renewal,         drifting_stopwatch,    late_renewal,
       drifting_lease});
  set_up(dice, plan);
  return plan;
}

}  // namespace locksim::test
