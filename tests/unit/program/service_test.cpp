#include "tests/unit/program/bench.hpp"

using namespace locksim;
using namespace locksim::test;

namespace {

struct FakeHost : FakeOracle<Host> {
  std::string caller;
  std::optional<Value> answer;
  std::vector<std::pair<std::string, Value>> sent;
  Lines broken;

  Sum now() override { return instant(0); }
  Sum clock_offset() override { return 0; }
  std::string timer(const Sum& when) override { return new_mark(AtomKind::timer, evaluate(when)); }
  Sum due(const std::string& timer) override { return Sum::of_instant(as_atom(timer)->number); }
  std::string connection() override { return caller; }
  void reply(Value value) override { answer = value; }
  void reply_to(const std::string& to, Value value) override { sent.emplace_back(to, value); }
  void push(const std::string& to, Value value) override { sent.emplace_back(to, value); }
  std::optional<std::string> write_refusal() override { return {}; }
  void wrote() override {}
  int connected_replicas() override { return 0; }
  int acknowledged_replicas() override { return 0; }
  void wait_for_replicas(ReplicaWait) override {}
  std::string claim() override { return caller; }
  void affected_grant(const std::string&, const std::string&, GrantEffect,
                      const std::string&) override {}
  void broke(const std::string& property, const std::string& sentence) override {
    broken.push_back(property + ": " + sentence);
  }
};

struct Server : Client {
  FakeHost host;
  Value data;
  Service* service = nullptr;
  const std::string first = host.fresh_token();
  const std::string second = host.fresh_token();

  void start(DeploymentKind kind) {
    scenario.deployment.kind = kind;
    load("locks/none.lua");
    service = &program->lock_service();
  }
  void start_shop(const std::string& guard) {
    load("locks/none.lua", "workloads/inventory.lua");
    scenario.workload.settings["guard"] = guard;
    program = make_program(scenario);
    service = &program->database();
    data = {};
  }
  std::string ask(const std::string& connection, std::vector<Value> request) {
    host.caller = connection;
    host.answer.reset();
    service->serve(data, Value::of_items(std::move(request)), host);
    return host.answer ? show(*host.answer) : "blocked";
  }
  Holding holding() { return service->holdings(data).at(0); }
};

}  // namespace

TEST_CASE_FIXTURE(Server, "a ZooKeeper session takes its node with it, and wakes the watcher") {
  start(DeploymentKind::zookeeper);
  for (const std::string& who : {first, second}) {
    ask(who, {text("connect"), text(who), number(9000)});
    CHECK(ask(who, {text("create"), text(who), text("k")}) == (who == first ? "1" : "2"));
  }
  CHECK(ask(second, {text("children"), text(second), text("k")}) == "1 2");
  CHECK(ask(second, {text("watch"), text(second), text("k"), number(1)}) == "true");
  CHECK(holding().claims == Lines{first});
  CHECK(host.evaluate(host.due(holding().timer)) == 9000);
  service->timer_fired(data, holding().timer, host);
  CHECK(host.sent.at(0).first == second);
  CHECK(holding().claims == Lines{second});
  CHECK(ask(first, {text("children"), text(first), text("k")}).starts_with("err=SESSIONEXPIRED"));
}

TEST_CASE_FIXTURE(Server, "only a keep-alive extends an etcd lease") {
  start(DeploymentKind::etcd);
  ask(first, {text("grant"), text(first), number(9000)});
  CHECK(ask(first, {text("put"), text(first), text("k")}) == "1");
  const std::string timer = holding().timer;
  CHECK(ask(first, {text("put"), text(first), text("k")}) == "1");
  CHECK(holding().timer == timer);
  CHECK(ask(first, {text("keep_alive"), text(first)}) == "true");
  CHECK(holding().timer != timer);
  ask(first, {text("revoke"), text(first)});
  CHECK(ask(first, {text("get"), text("k"), number(1)}) == "false");
}

TEST_CASE_FIXTURE(Server, "a row lock passes on when its holder idles, and leaves no trace") {
  start(DeploymentKind::sql);
  const std::vector<Value> lock{text("select_for_update"), text("k"), number(1000), number(5000)};
  CHECK(ask(first, lock) == "true");
  CHECK(ask(second, lock) == "blocked");
  service->timer_fired(data, holding().timer, host);
  CHECK(host.sent.at(0) == std::pair(second, Value::of_bool(true)));
  service->disconnect(data, host);
  CHECK(data.is_nil());
  CHECK_THROWS_WITH_AS(ask(first, {text("on_timer")}), doctest::Contains("no procedure"),
                       InputError);
}

TEST_CASE_FIXTURE(Server, "each guard of the inventory refuses what it should") {
  // Both read a stock of 1 and then write, in the order of their tokens.
  const auto writes = [&](const std::string& guard) {
    start_shop(guard);
    for (const double token : {1, 2}) CHECK(ask(first, {text("read"), number(token)}) == "1");
    const std::string older = ask(first, {text("write"), number(0), number(1)});
    return older + " " + ask(second, {text("write"), number(0), number(2)});
  };
  CHECK(writes("fence") == "false true");
  CHECK(writes("version") == "true false");
  CHECK(writes("unique") == "true false");
  CHECK(host.broken.empty());
  CHECK(writes("fence-writes") == "true true");
  CHECK(host.broken == Lines{"no-oversell: 2 sold from a stock of 1",
                             "no-lost-update: 2 sold, but the stock only fell from 1 to 0"});
}

TEST_CASE_FIXTURE(Server, "a procedure is refused what a method is") {
  for (const std::string body : {"return owner:sub(1, 8)", "self.a = {} self.b = self.a"}) {
    CAPTURE(body);
    load("locks/none.lua",
         "local Job, Db = workload {}, database() function Job:run() end\n"
         "function Db:put(owner) " +
             body + " end");
    CHECK_THROWS_WITH_AS(
        program->database().serve(data, Value::of_items({text("put"), text(first)}), host),
        doctest::Contains("job.lua:2: "), InputError);
  }
}
