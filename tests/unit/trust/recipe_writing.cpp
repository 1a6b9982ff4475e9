#include "tests/unit/trust/case_writing.hpp"
#include "tests/unit/trust/grant_storage.hpp"
#include "tests/unit/trust/lua_text.hpp"

namespace locksim::test {
namespace {

class RecipeWriter {
 public:
  explicit RecipeWriter(const CasePlan& plan)
      : plan_(plan), recipe_(plan.recipe), lua_(plan.padding) {}

  std::string write() {
    declare();
    write_try();
    write_acquire();
    if (recipe_.reentry != Reentry::none) write_reentry();
    if (recipe_.renewal != Renewal::none || recipe_.reentry == Reentry::renews) write_renewal();
    write_unlock();
    write_release();
    write_cleanup();
    if (plan_.workload.verifies_grant) write_verify();
    if (plan_.padding.idle_task) lua_.line(R"(function Lock:idle() wait("never") end)");
    lua_.line("\nreturn Lock");
    return lua_.text();
  }

 private:
  bool on_one_server() const { return recipe_.spread == Spread::one_server; }
  bool listens() const { return is_any(recipe_.waiting, Waiting::message, Waiting::hand_over); }

  void declare() {
    lua_.line(R"(local Lock = recipe {{ ttl = "30s"{}{} }})",
              on_one_server() ? "" : R"(, deployment = "independent")",
              plan_.property == "fencing-order" ? R"(, properties = { "fencing-order" })" : "");
    lua_.line("local link = redis{}",
              recipe_.options.empty() ? "" : ".with { " + recipe_.options + " }");
    lua_.line(R"(local function name(lock) return "{}" .. lock.key end)", recipe_.key_prefix);
    lua_.line(
        R"(local function beside(lock, what) return "{{" .. name(lock) .. "}}:" .. what end)");
  }

  void open_method_on_key(std::string_view method) {
    lua_.open(fmt::format("function Lock:{}()", method));
    lua_.line("local key, value, ttl = name(self), self.value, self.ttl");
  }

  std::string script_arguments(const std::string& script, bool counts = false) const {
    const char* reading = recipe_.monotonic_deadline ? ", now()" : ", wall_clock()";
    const char* third = recipe_.store == Store::deadline ? reading
                        : recipe_.admits_readers         ? ", self.mode"
                                                         : "";
    return fmt::format("[[\n{}]], {{ key{} }}, {{ value, ttl{} }}", script,
                       counts ? R"(, beside(self, "fence"))" : "", third);
  }

  /// Leaves whether the servers agreed in `won`.
  void ask_servers(std::string_view how, const std::string& arguments) {
    if (recipe_.spread == Spread::counted) {
      lua_.action("local replies = redis.all.{}({})", how, arguments);
      lua_.line("local votes = 0");
      lua_.line(
          R"(for _, vote in ipairs(replies) do votes = votes + (vote == "OK" and 1 or 0) end)");
      lua_.line("local won = votes >= redis.quorum()");
    } else if (recipe_.spread == Spread::node_by_node) {
      lua_.line("local votes = 0");
      lua_.open("for node = 1, redis.nodes() do");
      lua_.action("local _, vote = pcall(redis.node(node).{}, {})", how, arguments);
      lua_.line(R"(if vote == "OK" then votes = votes + 1 end)");
      lua_.close();
      lua_.line("local won = votes >= redis.quorum()");
    } else {
      const char* through = recipe_.spread == Spread::majority ? "redis.majority"
                            : on_one_server()                  ? "link"
                                                               : "redis.early_majority";
      lua_.action("local won = {}.{}({})", through, how, arguments);
    }
  }

  // If a fault takes the MULTI, the EXEC is an error, which would count as a mistake if uncaught.
  void write_transaction(const std::string& commands) {
    lua_.action(
        R"(local sent, replies = pcall(link.pipeline, {{ "MULTI" }}, {{ {} }}, {{ "EXEC" }}))",
        commands);
  }

  void write_take() {
    const std::string put = put_command(recipe_.store);
    const bool counts = is_any(recipe_.fence, Fence::counter, Fence::expiring_counter);
    if (recipe_.take == Take::script) {
      return ask_servers("eval", script_arguments(take_script(recipe_), counts));
    }
    if (recipe_.take == Take::set_nx) return ask_servers("call", put + R"(, "NX", "PX", ttl)");
    if (recipe_.take == Take::then_expire) {
      lua_.action(R"(local won = link.call("SETNX", key, value) == 1)");
      return lua_.line(R"(if won then link.call("PEXPIRE", key, ttl) end)");
    }
    if (recipe_.take == Take::transaction) lua_.action(R"(link.call("WATCH", key))");
    lua_.action(R"(local won = link.call("EXISTS", key) == 0)");
    lua_.open("if won then");
    if (recipe_.take == Take::transaction) {
      write_transaction(put + R"( }, { "PEXPIRE", key, ttl)");
      lua_.line("won = sent and replies[4]");
    } else if (recipe_.take == Take::unawaited) {
      lua_.action("redis.with {{ wait = false }}.call({})", put);
      lua_.action(R"(link.call("PEXPIRE", key, ttl))");
    } else {
      lua_.action(R"(link.pipeline({{ {} }}, {{ "PEXPIRE", key, ttl }}))", put);
    }
    lua_.close();
  }

  void write_try() {
    open_method_on_key("try");
    if (recipe_.ttl_form != TtlForm::constant) {
      lua_.line("local reading = now()");
      lua_.line("ttl = (reading + ttl) - {}",
                recipe_.ttl_form == TtlForm::one_reading ? "reading" : "now()");
    }
    if (recipe_.lease == Lease::by_wall_clock) {
      lua_.action("local asked = wall_clock()");
    } else if (recipe_.lease != Lease::none) {
      lua_.action("local asked = now()");
    }
    write_take();
    lua_.line("if not won then return end");
    if (recipe_.awaits_replica) {
      lua_.action(R"(local copies = redis.with {{ same_server = true }}.call("WAIT", 1, 2))");
      lua_.line("if copies < 1 then return end");
    }
    lua_.line("local grant = {{}}");
    if (recipe_.lease != Lease::none) {
      lua_.line("grant.lease = asked + {} - {}{}",
                recipe_.lease == Lease::from_pttl ? "won[2]" : "ttl", recipe_.lease_margin,
                recipe_.lease == Lease::by_wall_clock ? " - wall_clock() + now()" : "");
    }
    if (recipe_.fence == Fence::later_counter) {
      lua_.action(R"(grant.token = link.call("INCR", beside(self, "fence")))");
    } else if (recipe_.fence == Fence::client_clock) {
      lua_.action("grant.token = wall_clock(){}", recipe_.fence_relabelling);
    } else if (recipe_.fence != Fence::none) {
      lua_.line("grant.token = won[3]");
    }
    lua_.line("return grant");
    lua_.close();
  }

  void write_waiting() {
    lua_.open(recipe_.may_give_up ? "if not grant and choose(2) == 1 then" : "if not grant then");
    if (listens()) {
      if (recipe_.clears_inbox) lua_.action("clear_inbox()");
      lua_.action("local woken = receive({})",
                  recipe_.patience == 0 ? "" : std::to_string(recipe_.patience));
    } else if (recipe_.waiting == Waiting::blocking_pop) {
      lua_.action(R"(redis.with {{ timeout = math.huge }}.call("BLPOP", beside(self, "wake"), {}))",
                  recipe_.patience == 0 ? "0" : fmt::format("0.00{}", recipe_.patience));
    } else {
      if (recipe_.renews_from_start && recipe_.waiting == Waiting::back_off) stop_renewal();
      lua_.action("sleep({})", recipe_.patience);
    }
    if (recipe_.waiting == Waiting::hand_over) {
      lua_.line("grant = woken and {{}}");
    } else if (recipe_.waiting != Waiting::back_off) {
      if (recipe_.marks_queueing) lua_.line("queueing()");
      lua_.line("grant = self:try()");
    }
    lua_.close();
  }

  void write_acquire() {
    lua_.open("function Lock:acquire()");
    if (plan_.padding.idle_task) {
      lua_.line(R"(if not task.running("idle") then task.start("idle") end)");
    }
    if (recipe_.reentry != Reentry::none) lua_.line("if self.holds then return self:reenter() end");
    if (recipe_.local_mutex) {
      lua_.open("if shared[self.key] then");
      lua_.gap();
      lua_.action("wait(self.key)");
      lua_.line("return self:acquire()");
      lua_.close();
      lua_.line("shared[self.key] = true");
    }
    lua_.line("self.value = {}", recipe_.value);
    if (listens()) lua_.action(R"(redis.subscribe("free"))");
    if (recipe_.renews_from_start) start_renewal();
    lua_.line("local grant = self:try()");
    if (recipe_.waiting != Waiting::none) write_waiting();
    lua_.line("if not grant then return end");
    if (!recipe_.renews_from_start) start_renewal();
    if (recipe_.release == Release::by_timer) {
      lua_.action(R"(task.after({}, "unlock"))", recipe_.period);
    }
    if (recipe_.reentry != Reentry::none) lua_.line("self.holds = 1");
    lua_.gap();
    lua_.line("return grant");
    lua_.close();
  }

  void write_reentry() {
    lua_.open("function Lock:reenter()");
    if (recipe_.reentry_delay > 0) lua_.action("sleep({})", recipe_.reentry_delay);
    if (recipe_.reentry == Reentry::silent) {
      lua_.line("local grant = true");
    } else {
      lua_.action("local grant = {{ lease = now() + self.ttl - {} }}", recipe_.lease_margin);
      if (recipe_.reentry == Reentry::renews) lua_.line("if not self:extend() then return end");
      if (recipe_.reentry_calls_renewed) lua_.line("renewed(grant.lease)");
    }
    lua_.line("self.holds = self.holds + 1");
    lua_.line("return grant");
    lua_.close();
  }

  void start_renewal() {
    if (recipe_.renewal == Renewal::once) lua_.action(R"(task.after({}, "renew"))", recipe_.period);
    if (recipe_.renewal == Renewal::loop) lua_.action(R"(task.start("renew", 2))");
    if (recipe_.renewal == Renewal::periodic) {
      lua_.line("self.turns = 0");
      lua_.action(R"(task.every({}, "renew"))", recipe_.period);
    }
  }

  void stop_renewal() {
    if (recipe_.renewal != Renewal::none) lua_.action(R"(task.stop("renew"))");
  }

  // Renewals are few, so that a dead thread's watchdog does not make a run endless.
  void write_renewal() {
    open_method_on_key("extend");
    lua_.action("local kept = {}.eval({})", on_one_server() ? "link" : "redis.majority",
                script_arguments(renew_script(recipe_)));
    lua_.line("return kept == 1 or kept == true");
    lua_.close();
    if (recipe_.renewal == Renewal::none) return;

    lua_.open("function Lock:renew(turns)");
    if (recipe_.renewal == Renewal::periodic) lua_.line("self.turns = self.turns + 1");
    if (recipe_.renewal == Renewal::loop) lua_.action("sleep({})", recipe_.period);
    if (recipe_.lease != Lease::none) lua_.action("local asked = now()");
    lua_.line("if not self:extend() then lost() return false end");
    if (recipe_.lease != Lease::none) {
      lua_.line("renewed(asked + self.ttl - {})", recipe_.lease_margin);
    }
    if (recipe_.renewal == Renewal::periodic) lua_.line("return self.turns < 3");
    if (recipe_.renewal == Renewal::loop) {
      lua_.line("if turns > 1 then return self:renew(turns - 1) end");
    }
    lua_.close();
  }

  void write_unlock() {
    open_method_on_key("unlock");
    const char* through = on_one_server() ? "link" : "redis.everywhere";
    const std::string removal = removal_command(recipe_);
    if (recipe_.release == Release::checked) {
      lua_.action("local freed = {}.eval({})", through, script_arguments(release_script(recipe_)));
      if (recipe_.asserts_ownership) lua_.line(R"(assert(freed == 1, "the lock was gone"))");
    } else if (is_any(recipe_.release, Release::blind, Release::by_timer)) {
      lua_.action("{}.call({})", through, removal);
    } else if (recipe_.release != Release::never) {
      if (recipe_.release == Release::transaction) lua_.action(R"(link.call("WATCH", key))");
      lua_.action("local owns = {}", ownership_test(recipe_.store, "link"));
      if (recipe_.release == Release::transaction) {
        lua_.open("if owns then");
        write_transaction(removal);
        lua_.close();
      } else {
        lua_.line("if owns then link.call({}) end",
                  recipe_.release == Release::cut_short ? R"("PEXPIRE", key, 1)" : removal);
      }
    }
    if (listens()) lua_.action(R"(link.call("PUBLISH", "free", "now"))");
    if (recipe_.waiting == Waiting::blocking_pop) {
      lua_.action(R"(link.call("RPUSH", beside(self, "wake"), "now"))");
    }
    lua_.close();
  }

  void free_local_mutex() {
    if (!recipe_.local_mutex) return;
    lua_.line("shared[self.key] = nil");
    lua_.gap();
    lua_.action("signal(self.key)");
  }

  void write_release() {
    lua_.open("function Lock:release()");
    if (recipe_.reentry != Reentry::none) {
      lua_.line("self.holds = self.holds > 1 and self.holds - 1 or nil");
      lua_.line("if self.holds then return end");
    }
    if (recipe_.joins_renewal) lua_.action(R"(task.join("renew", 1))");
    stop_renewal();
    if (recipe_.release != Release::by_timer) lua_.line("self:unlock()");
    free_local_mutex();
    if (recipe_.linger > 0) lua_.action("sleep({})", recipe_.linger);
    lua_.close();
  }

  void write_cleanup() {
    if (!recipe_.cleans_up && !recipe_.local_mutex && !recipe_.renews_from_start) return;
    lua_.open("function Lock:cleanup()");
    if (recipe_.reentry != Reentry::none) lua_.line("if self.holds then return end");
    // A client that backs off has stopped its timer already.
    if (recipe_.renews_from_start && recipe_.waiting != Waiting::back_off) stop_renewal();
    free_local_mutex();
    if (recipe_.cleans_up) lua_.line("if self.value then self:unlock() end");
    lua_.close();
  }

  void write_verify() {
    open_method_on_key("verify");
    lua_.action("local held = link.eval({})", script_arguments(verify_script(recipe_)));
    lua_.line("return held == 1");
    lua_.close();
  }

  const CasePlan& plan_;
  const RecipePlan& recipe_;
  LuaText lua_;
};

}  // namespace

std::string write_recipe(const CasePlan& plan) { return RecipeWriter(plan).write(); }

}  // namespace locksim::test
