#include "tests/unit/program/bench.hpp"

#include <fmt/format.h>

namespace locksim::test {
namespace {

const Lines report_names{"queueing",  "attempt",   "failed",   "gave_up", "granted",
                         "reentered", "renewed",   "lost",     "enter",   "downgrade",
                         "leave",     "releasing", "released", "note",    "broke"};

ProgramUse use(ProgramRole role, const std::string& source, const char* name, Scenario& scenario) {
  const bool builtin = source.ends_with(".lua");
  const std::string file = builtin ? source : name;
  if (!builtin) scenario.files[file] = source;
  const Declaration declaration = declare(role, file, {}, scenario.files, nullptr);
  scenario.has_database = declaration.has_database;
  return {file, declaration.settings};
}

}  // namespace

Client::Client() {
  scenario.groups.push_back({.work = {0, 5000}, .keys = {"lock"}, .retry_delay = {100, 300}});
}

void Client::load(const std::string& recipe, const std::string& workload) {
  group().lock = use(ProgramRole::recipe, recipe, "mine.lua", scenario);
  scenario.workload = use(ProgramRole::workload, workload, "job.lua", scenario);
  program = make_program(scenario, options);
  memories = {};
}

void Client::load_acquire(const std::string& body, const std::string& rest) {
  load("local Lock, count = recipe { ttl = '1s' }, 0\nfunction Lock:acquire()\n" + body +
       "\nend\nfunction Lock:release() end\n" + rest);
}

std::string Client::show(const Value& value) const {
  if (value.kind == Value::Kind::number) return to_text(oracle.evaluate(value.number));
  if (value.kind == Value::Kind::boolean) return value.flag ? "true" : "false";
  if (value.text.find("redis.call") != std::string::npos) return "script";
  std::string line = spell_out(
      value.text, [](Atom) { return "token"; },
      [&](const Sum& sum) { return oracle.evaluate(sum); });
  const auto add = [&](const std::string& word) { line += (line.empty() ? "" : " ") + word; };
  for (const Value& item : value.items) add(show(item));
  for (const auto& [key, field] : value.fields) add(show(key) + "=" + show(field));
  return line;
}

Lines Client::run(Value continuation) {
  using Kind = Action::Kind;
  Lines lines;
  states.clear();
  for (Value answer;;) {
    program->advance(continuation, answer, memories, oracle);
    continuation = decode(encode(continuation));
    const Action action = program->action_of(continuation);
    if (action.kind == Kind::finish) return lines;
    states.push_back(continuation);
    answer = {};
    std::string line;
    if (action.kind == Kind::read_clock) {
      line = "clock";
      answer = Value::of_number(oracle.instant(clock));
    } else if (action.kind == Kind::call) {
      line = show(Value::of_items(action.requests));
      clock += 10;
    } else if (action.kind == Kind::wait) {
      line = action.measured ? "wait" : "work";
      if (action.duration) {
        const double shortest = oracle.evaluate(*action.duration);
        line += fmt::format(" {}..{}", shortest, shortest + static_cast<double>(action.spread));
      }
      answer = Value::of_bool(false);
    } else if (action.kind == Kind::report) {
      line = report_names[static_cast<std::size_t>(action.report)];
      if (action.key > 0) line += fmt::format(" #{}", action.key);
      if (const std::string detail = show(action.value); !detail.empty()) line += " " + detail;
    } else if (action.kind == Kind::start_task || action.kind == Kind::repeat_task) {
      line = fmt::format("start {} after {}", program->task_name(action.task),
                         action.duration->constant);
      started.push_back(action.value);
    } else if (action.kind == Kind::stop_task) {
      line = "stop " + program->task_name(action.task);
    } else {
      line = action.kind == Kind::signal ? "signal " + show(action.value) : "other";
    }
    lines.push_back(line);
    if (action.kind == Kind::repeat_task) return lines;
    if (action.kind != Kind::call && action.until == Action::Until::nothing) continue;
    if (replies.empty()) return lines;
    answer = replies.front();
    replies.pop_front();
  }
}

Lines Client::notes() {
  Lines found;
  for (const std::string& line : run()) {
    if (line.starts_with("note ")) found.push_back(line.substr(5));
  }
  return found;
}

}  // namespace locksim::test
