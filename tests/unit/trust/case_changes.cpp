#include "tests/unit/trust/case_changes.hpp"

#include "tests/unit/trust/case_drawing.hpp"
#include "tests/unit/trust/grant_storage.hpp"

namespace locksim::test {
namespace {

class ChangeFinder {
 public:
  ChangeFinder(const CasePlan& plan, Dice& dice) : plan_(plan), recipe_(plan.recipe), dice_(dice) {}

  std::vector<PlanChange> find() {
    if (recipe_.composed() || plan_.workload.composed()) pad_programs();
    if (recipe_.composed()) {
      change_storage();
      change_durations();
      change_tokens();
      change_modes();
      pause_for_timer();
    }
    if (plan_.workload.job == Job::timed) pass_duration_on();
    change_clock_faults();
    change_targets();
    widen_ranges();
    add_faults_and_clients();
    return std::move(changes_);
  }

 private:
  /// Each returns a copy of the plan to change, which lasts until the next is added.
  CasePlan& same(std::string name) { return add(std::move(name), Relation::same_verdict); }
  CasePlan& no_safer(std::string name) { return add(std::move(name), Relation::keeps_violation); }
  CasePlan& add(std::string name, Relation relation) {
    changes_.push_back({std::move(name), relation, plan_});
    return changes_.back().plan;
  }

  /// Whether a key holds one grant at most, which is all that the data types have in common.
  bool holds_one_grant() const {
    return !recipe_.admits_readers && !is_any(recipe_.take, Take::unawaited, Take::look_then_put) &&
           // A transaction that is sent again on a new connection has lost its WATCH.
           recipe_.take != Take::transaction;
  }
  bool only_renewal_compares() const {
    return is_any(recipe_.release, Release::blind, Release::by_timer, Release::never) &&
           !plan_.workload.verifies_grant && !recipe_.admits_readers;
  }
  bool can_read_pttl() const {
    return recipe_.take == Take::script && recipe_.spread == Spread::one_server &&
           recipe_.store != Store::deadline;
  }

  /// A built-in recipe counts as one that may.
  bool reads_wall_clock() const {
    return !recipe_.composed() || recipe_.store == Store::deadline ||
           recipe_.lease == Lease::by_wall_clock || recipe_.fence == Fence::client_clock ||
           plan_.workload.job == Job::stopwatch;
  }
  /// Whether a client starts one background task at most, which acts once, after `period`.
  bool sets_one_timer() const {
    const Renewal renewal = recipe_.release == Release::by_timer ? Renewal::none : Renewal::once;
    return recipe_.renewal == renewal && !recipe_.renews_from_start && !plan_.two_keys &&
           std::ranges::all_of(plan_.groups, [](const auto& group) { return group.rounds == 1; });
  }
  int client_count() const {
    int count = 0;
    for (const GroupPlan& group : plan_.groups) count += group.count;
    return count;
  }

  void pad_programs() {
    same("an unused now()").padding.statement = "now()";
    const int stride = dice_.between(1, 3);
    same("an unused wall_clock()").padding = {"wall_clock()", stride, false};
    same("a note").padding.statement = R"(note("here"))";
    // A fault that strikes the idle task harms nothing, but it does put off the quiet time.
    const bool delays_quiet = plan_.property == "availability" &&
                              std::ranges::any_of(plan_.faults, [](const auto& fault) {
                                return fault.task == "background";
                              });
    if (!delays_quiet) same("an idle task").padding.idle_task = true;
  }

  void change_storage() {
    same("a renamed key").recipe.key_prefix = recipe_.key_prefix.empty() ? "locks:" : "";

    const bool renews = recipe_.renewal != Renewal::none || recipe_.reentry == Reentry::renews;
    if (only_renewal_compares() && (!renews || recipe_.renews_blindly)) {
      const bool constant = recipe_.value.starts_with('"');
      // A set would hold two equal values as one.
      if (holds_one_grant()) {
        same("a constant for a token").recipe.value = constant ? "unique()" : R"("1")";
      }
    }
    if (!holds_one_grant()) return;

    if (!is_any(recipe_.release, Release::never, Release::cut_short)) {
      RecipePlan& changed = same("another removal command").recipe;
      while (removal_command(changed) == removal_command(recipe_)) {
        changed.removal = dice_.between(0, 99);
      }
    }
    if (recipe_.take != Take::script || recipe_.store == Store::deadline) return;
    RecipePlan& retyped = same("another data type").recipe;
    while (retyped.store == recipe_.store) {
      retyped.store =
          dice_.one_of({Store::string, Store::hash, Store::set, Store::sorted_set, Store::list});
    }
    if (renews && !recipe_.renews_blindly) rewrite_on_renewal();
  }

  void rewrite_on_renewal() {
    // With a value that two clients share, the rewrite would take over the other's grant.
    if (recipe_.value != "unique()") return;
    same("a renewal that stores the value again").recipe.rewritten_value = "value";
    const bool renews_once = recipe_.renewal == Renewal::once &&
                             recipe_.reentry != Reentry::renews && plan_.resends == 0 &&
                             recipe_.options.empty();
    if (renews_once && only_renewal_compares()) {
      same("a renewal that stores another value").recipe.rewritten_value = R"("renewed")";
    }
  }

  void change_durations() {
    same("a TTL computed from one reading").recipe.ttl_form = TtlForm::one_reading;
    // Two machines' monotonic clocks can be further apart than any fault puts their wall clocks.
    if (recipe_.store == Store::deadline && !plan_.groups.front().one_process) {
      no_safer("a deadline by the monotonic clock").recipe.monotonic_deadline = true;
    }
    // Only a pause lets time pass between two readings.
    if (!plan_.has_fault("pause")) {
      same("a TTL computed from two readings").recipe.ttl_form = TtlForm::two_readings;
    }
    if (can_read_pttl() && is_any(recipe_.lease, Lease::constant, Lease::from_pttl)) {
      same("a lease from PTTL").recipe.lease =
          recipe_.lease == Lease::constant ? Lease::from_pttl : Lease::constant;
    }
    if (is_any(recipe_.reentry, Reentry::claims_lease, Reentry::renews)) {
      same("a nested lease that renewed() reports").recipe.reentry_calls_renewed = true;
    }
  }

  // Tokens change where they are made: one that a client alters is no longer the server's issue.
  void change_tokens() {
    if (recipe_.fence == Fence::none) return;
    if (recipe_.fence != Fence::later_counter) {
      same("shifted fencing tokens").recipe.fence_relabelling = dice_.word({" + 1000", " - 1"});
    }
    if (is_any(recipe_.fence, Fence::counter, Fence::expiring_counter)) {
      same("scaled fencing tokens").recipe.fence_relabelling = " * 7";
      if (can_read_pttl() && !plan_.has_fault("clock-drift")) {
        same("fencing tokens with a time in them").recipe.fence_relabelling =
            R"( + redis.call("PTTL", key) - tonumber(ttl))";
      }
    }
    // Without its own request for the counter, a client would run to other times.
    // A reader needs no token.
    if (plan_.property == "fencing-order" && recipe_.fence != Fence::later_counter &&
        std::ranges::none_of(plan_.groups, &GroupPlan::reads)) {
      no_safer("no fencing token").recipe.fence = Fence::none;
    }
  }

  // A recipe that ignores the mode removes a reader's grant just as it does a writer's.
  void change_modes() {
    const bool only_removes = recipe_.release == Release::blind && !recipe_.renews_blindly &&
                              recipe_.store != Store::deadline && recipe_.take != Take::then_expire;
    if (plan_.property != "owner-release" || !holds_one_grant() || !only_removes) return;
    for (GroupPlan& group : no_safer("readers for writers").groups) group.reads = true;
  }

  // A task that is paused as its timer is set acts when the pause ends.
  void pause_for_timer() {
    // A pause does not drift, and it puts off the quiet time.
    if (!sets_one_timer() || recipe_.period == 1 || plan_.has_fault("pause") ||
        plan_.has_fault("clock-drift") || plan_.property == "availability") {
      return;
    }
    CasePlan& changed = no_safer("a paused task for a long timer");
    changed.recipe.period = 1;
    FaultPlan& pause = changed.faults.emplace_back();
    pause.kind = "pause";
    pause.size = recipe_.period;
    pause.max = client_count();
    pause.during = "acquire";
    pause.task = "background";
  }

  // Drift is a share of the limit where the client compares, and of the duration where it is sent.
  void pass_duration_on() {
    const Relation relation =
        plan_.has_fault("clock-drift") ? Relation::keeps_violation : Relation::same_verdict;
    add("a duration that is judged elsewhere", relation).workload.sends_duration = true;
  }

  void change_clock_faults() {
    for (std::size_t index = 0; index < plan_.faults.size(); ++index) {
      const FaultPlan& fault = plan_.faults[index];
      if (fault.kind == "clock-skew" && can_jump_instead(fault)) {
        FaultPlan& jump = no_safer("a jump for a skew").faults[index];
        jump.kind = "clock-jump";
        jump.direction = Direction::either;
      }
      if (fault.kind == "clock-jump" && only_parts_two_starts(fault)) {
        same("a jump the other way").faults[index].direction =
            fault.direction == Direction::forward ? Direction::backward : Direction::forward;
      }
    }
  }

  // Any skew puts a schedule off, which gives other faults time. A server's jump does not.
  bool can_jump_instead(const FaultPlan& skew) const {
    return !plan_.has_fault("clock-jump") &&
           !(plan_.workload.is_cron() && skew.on == std::vector<std::string>{"servers"});
  }

  /// If so, one client starting early is the other starting late.
  bool only_parts_two_starts(const FaultPlan& jump) const {
    const bool on_both =
        jump.on.size() == 1 &&
        (jump.on[0] == "clients" || (jump.on[0] == "first" && plan_.groups.size() == 1));
    return plan_.workload.is_cron() && client_count() == 2 && on_both && plan_.faults.size() == 1 &&
           !reads_wall_clock();
  }

  void change_targets() {
    for (std::size_t index = 0; index < plan_.faults.size(); ++index) {
      const FaultPlan& fault = plan_.faults[index];
      const bool moves_clock = fault.kind.starts_with("clock");
      if (moves_clock && fault.on.empty()) {
        same("the default targets spelled out").faults[index].on = {"clients", "servers"};
      }
      // Without Redis, a clock fault has to name its targets.
      if (!fault.on.empty() && (!moves_clock || plan_.deployment.is_redis())) {
        no_safer("a fault on its default targets").faults[index].on.clear();
      }
    }
  }

  void widen_ranges() {
    const auto group = static_cast<std::size_t>(dice_.between(0, 1)) % plan_.groups.size();
    ++no_safer("a wider start").groups[group].start.max;
    Span& work = no_safer("wider work").groups[group].work;
    work = {std::max(work.min - 1, 0), work.max + 1};
    if (plan_.latency.min == plan_.latency.max) no_safer("a wider latency").latency = {0, 1};
  }

  void add_faults_and_clients() {
    for (std::size_t index = 0; index < plan_.faults.size(); ++index) {
      const FaultPlan& fault = plan_.faults[index];
      const bool sized = fault.kind.starts_with("clock") ||
                         is_any(fault.kind, "pause", "partition", "node-stall", "message-delay");
      // A rate is at most a half.
      if (sized && (fault.kind != "clock-drift" || fault.size < 5)) {
        ++no_safer("a larger fault").faults[index].size;
      }
      if (!fault.during.empty()) no_safer("a fault in any phase").faults[index].during.clear();
    }
    const FaultPlan further = draw_fault(dice_, plan_, true);
    no_safer("a further fault").faults.push_back(further);

    // The newcomer may start after the violation. A schedule would not let it, and availability
    // waits for it.
    if (plan_.workload.is_cron() || plan_.property == "availability") return;
    GroupPlan newcomer;
    newcomer.name = "newcomer";
    newcomer.starts_any_time = true;
    no_safer("a further client").groups.push_back(newcomer);
  }

  const CasePlan& plan_;
  const RecipePlan& recipe_;
  Dice& dice_;
  std::vector<PlanChange> changes_;
};

}  // namespace

std::vector<PlanChange> changes_of(const CasePlan& plan, Dice& dice) {
  return ChangeFinder(plan, dice).find();
}

}  // namespace locksim::test
