#include "tests/unit/trust/case_writing.hpp"
#include "tests/unit/trust/lua_text.hpp"

namespace locksim::test {
namespace {

void write_check(LuaText& lua, std::string_view condition, std::string_view sentence) {
  lua.line(R"(check("{}", {}, "{}"))", job_property, condition, sentence);
}

void write_work(LuaText& lua, const WorkloadPlan& workload) {
  lua.action("work()");
  if (workload.verifies_grant) lua.line("if not self.lock:verify() then return release() end");
}

std::string long_enough(const WorkloadPlan& workload) {
  return fmt::format("taken > {}", workload.too_brief);
}

// Memory is written before check(), which may be an action, and so end the step.
void write_job(LuaText& lua, const WorkloadPlan& workload) {
  const std::string& memory = workload.memory;
  switch (workload.job) {
    case Job::plain:
      return write_work(lua, workload);
    case Job::fenced_write:
      write_work(lua, workload);
      lua.line("local last = {}.last", memory);
      lua.line("{}.last = fence or last", memory);
      return write_check(lua, "not last or not fence or fence > last", "a stale write got in");
    case Job::occupy:
      lua.line("{}.occupant = me", memory);
      write_work(lua, workload);
      return write_check(lua, memory + ".occupant == me", "somebody else came in");
    case Job::increment:
      lua.action(R"(local count = db.call("read"))");
      write_work(lua, workload);
      return lua.action(R"(db.call("write", count + 1))");
    case Job::transfer:
      lua.action(R"(db.call("audit"))");
      lua.action(R"(db.with {{ wait = false }}.call("add", 1))");
      lua.action(R"(db.call("add", -1))");
      return write_work(lua, workload);
    case Job::stopwatch:
      lua.action("local first = wall_clock()");
      lua.action("local taken = wall_clock() - first");
      lua.line(R"(assert(taken >= 0 and taken < 3, "the clock is not to be trusted"))");
      return write_work(lua, workload);
    case Job::timed:
      lua.action("local began = now()");
      write_work(lua, workload);
      lua.action("local taken = now() - began");
      return lua.action(R"(db.call("log", {}))",
                        workload.sends_duration ? "taken" : long_enough(workload));
    case Job::run_once:
      lua.line("local ran = {}.ran", memory);
      lua.line("{}.ran = true", memory);
      write_check(lua, "not ran", "the job ran twice");
      return write_work(lua, workload);
    case Job::downgrade:
      write_work(lua, workload);
      lua.line(R"(if self.lock.mode == "write" then downgrade() end)");
      return lua.action("work(1)");
  }
}

void write_database(LuaText& lua, const WorkloadPlan& workload) {
  lua.line("\nlocal Db = database()");
  lua.line("function Db:init() self.count = 0 end");
  if (workload.job == Job::timed) {
    lua.open(workload.sends_duration ? "function Db:log(taken)" : "function Db:log(passed)");
    write_check(lua, workload.sends_duration ? long_enough(workload) : "passed",
                "the work seemed too brief");
  } else if (workload.job == Job::transfer) {
    lua.line("function Db:add(amount) self.count = self.count + amount end");
    lua.open("function Db:audit()");
    write_check(lua, "self.count == 0", "half of a transfer is missing");
  } else {
    lua.line("function Db:read() return self.count end");
    lua.open("function Db:write(count)");
    write_check(lua, "count == self.count + 1", "an increment was lost");
    lua.line("self.count = count");
  }
  lua.close();
}

}  // namespace

std::string write_workload(const CasePlan& plan) {
  const WorkloadPlan& workload = plan.workload;
  const bool idles = plan.padding.idle_task && !plan.recipe.composed();
  LuaText lua(plan.padding);
  lua.line(R"(local Job = workload {{ properties = {{ "{}" }}{} }})", job_property,
           workload.by_wall_clock ? ", starts_by_wall_clock = true" : "");
  lua.open("function Job:run()");
  if (idles) lua.line(R"(if not task.running("idle") then task.start("idle") end)");
  if (workload.job == Job::occupy) lua.line("local me = client_id()");
  lua.line("local held, fence = acquire()");
  lua.line("if not held then return end");
  lua.gap();
  write_job(lua, workload);
  if (workload.releases_itself) lua.line("return release()");
  lua.close();
  if (idles) lua.line(R"(function Job:idle() wait("never") end)");
  if (is_any(workload.job, Job::increment, Job::transfer, Job::timed))
    write_database(lua, workload);
  lua.line("\nreturn Job");
  return lua.text();
}

}  // namespace locksim::test
