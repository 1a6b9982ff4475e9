#include "analysis/confirm/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analysis/confirm/keyspace.hpp"
#include "analysis/confirm/replies.hpp"
#include "analysis/confirm/topology.hpp"
#include "models/redis/command.hpp"
#include "reports/step_kinds.hpp"

namespace locksim::confirm {
namespace {

bool is_error(const Value& reply, std::string_view start) {
  return reply["err"].text.starts_with(start);
}

bool holds_error(const Value& reply, std::string_view code) {
  return reply["err"].text.find(code) != std::string::npos ||
         std::ranges::any_of(reply.items,
                             [&](const Value& item) { return holds_error(item, code); });
}

/// The model takes none of these for a reply, so they come from a server that is too old.
bool shows_missing_feature(const Value& reply) {
  return std::ranges::any_of(std::array{"ERR unknown command", "ERR syntax error",
                                        "Unknown Redis command", "Unknown command called",
                                        "is not allowed from script", "global variable 'server'"},
                             [&](const char* text) { return holds_error(reply, text); });
}

class Player {
 public:
  Player(const ConfirmPlan& plan, const std::filesystem::path& program)
      : plan_(plan), topology_(program, plan) {
    result_.version = topology_.server(plan.masters[0]).version();
  }

  ConfirmResult play() {
    for (index_ = 0; index_ < plan_.steps.size() && !result_.difference; ++index_) {
      try {
        play(plan_.steps[index_]);
      } catch (const Mismatch& mismatch) {
        result_.difference = {index_, mismatch.what()};
      } catch (const ServerTrouble& trouble) {
        result_.difference = {index_, trouble.what()};
      }
    }
    return result_;
  }

 private:
  struct Request {
    const TraceStep* step = nullptr;
    bool sent = false;
    Millis wall = 0;
    bool follows_read = false;  ///< The command before it on its connection wrote nothing.
    std::optional<Value> reply;
  };

  void play(const TraceStep& step) {
    check_passage(step);
    if (!topology_.has(step.actor)) {
      if (step.kind == RecordKind::execute) note("the steps of the database were skipped");
      return;
    }
    RealServer& server = topology_.server(step.actor);
    ClockFaults& clock = clocks_[step.actor];
    if (step.kind == RecordKind::clock_jump || step.kind == RecordKind::clock_skew)
      clock.offset += step.amount.value_or(0);
    if (step.kind == RecordKind::clock_jump) clock.jumped = true;
    if (step.kind == RecordKind::clock_drift) clock.drift = plan_.drift_rate;
    server.set_clock(wall_epoch + step.at + clock.offset);
    act(step, server);
    if (step.keys && server.is_up() && topology_.is_master(step.actor)) {
      if (match_keys(step, server, clock))
        note("drift was played by moving deadlines, within its rate");
      held_[step.actor] = *step.keys;
    }
    topology_.mark(step.actor, index_);
  }

  void act(const TraceStep& step, RealServer& server) {
    switch (step.kind) {
      case RecordKind::execute:
        return execute(step, server);
      case RecordKind::answer:
        return answer(step, server);
      case RecordKind::push:
        return expect_push(step);
      case RecordKind::close:
        return topology_.close(step.actor, step.connection.value_or(-1));
      case RecordKind::expire:
        return expire(step, server);
      case RecordKind::evict:
        return evict(step, server);
      case RecordKind::replicate:
        return topology_.replicate(step.actor, step.peer, step.copies);
      case RecordKind::snapshot:
        return server.save_snapshot();
      case RecordKind::promote:
        return topology_.promote(step.actor);
      case RecordKind::follow:
      case RecordKind::demote:
        return topology_.follow(step.actor, step.peer);
      case RecordKind::crash:
        return crash(step, server);
      case RecordKind::restart:
        return restart(step);
      case RecordKind::refuse:
        if (!step.message) return;
        requests_[*step.message] = {&step};
        return note("refusals that are faults were not sent");
      default:
        return;
    }
  }

  /// A message must arrive as it was sent, or the replies compared would not be those acted on.
  void check_passage(const TraceStep& step) {
    if (!step.message) return;
    if (has_flag(step.kind, reports::sends_message)) {
      in_flight_[*step.message] = &step;
    }
    if (step.kind != RecordKind::execute && step.kind != RecordKind::receive) return;
    const auto sent = in_flight_.find(*step.message);
    if (sent == in_flight_.end() ||
        (step.kind == RecordKind::execute ? sent->second->command != step.command
                                          : sent->second->reply != step.reply)) {
      throw Mismatch("no earlier step sent what arrives here");
    }
  }

  void execute(const TraceStep& step, RealServer& server) {
    if (!step.message) throw Mismatch("the command has no message number");
    const auto answered = plan_.answers.find(*step.message);
    const Value expected =
        answered == plan_.answers.end() ? Value() : plan_.steps[answered->second].reply;
    Request& request = requests_[*step.message] = {&step};
    if (plan_.cluster && is_error(expected, "CROSSSLOT")) {
      return note("CROSSSLOT refusals were not sent, since the servers are not in cluster mode");
    }

    const bool too_few_replicas = holds_error(expected, "NOREPLICAS");
    if (too_few_replicas) {
      note("NOREPLICAS was brought about by raising min-replicas-to-write");
      server.control({"CONFIG", "SET", "min-replicas-to-write", "1000"});
    }
    RealClient& client = topology_.client(step.actor, step.connection.value_or(-1));
    client.send(step.command);
    request.sent = true;
    request.wall = server.clock();
    request.follows_read = std::exchange(last_was_read_[step.connection.value_or(-1)], !step.wrote);
    request.reply = client.take_reply();
    if (too_few_replicas) server.control({"CONFIG", "SET", "min-replicas-to-write", "0"});

    if (request.reply && shows_missing_feature(*request.reply)) {
      need_newer_server(reply_text(*request.reply));
    }
  }

  void answer(const TraceStep& step, RealServer& server) {
    const auto found = requests_.find(step.request.value_or(-1));
    if (found == requests_.end()) throw Mismatch("it answers a request that the server never had");
    Request request = std::move(found->second);
    requests_.erase(found);
    if (!request.sent) return;

    RealClient& client = topology_.client(step.actor, request.step->connection.value_or(-1));
    if (!request.reply) request.reply = client.take_reply();
    if (!request.reply) {
      const Millis waited = step.at - request.step->at;
      const Millis past_timeout =
          request.wall + waited + clocks_[step.actor].drift_over(2 * waited) + 1;
      look_ahead(server, past_timeout, [&] {
        server.settle();
        request.reply = client.take_reply();
      });
    }
    if (!request.reply || !same_reply(request.step->command, step.reply, *request.reply)) {
      if (request.follows_read && redis::look_up(request.step->command).name == "WAIT" &&
          result_.version.starts_with("Redis 7.0")) {
        need_newer_server("WAIT there also waits for other clients' writes");
      }
      throw Mismatch(fmt::format("the trace has the reply {}, but {} gives {}",
                                 reply_text(step.reply), result_.version,
                                 request.reply ? reply_text(*request.reply) : "none"));
    }
    ++result_.replies;
  }

  void expect_push(const TraceStep& step) {
    std::vector<Value>& pushes =
        topology_.client(step.actor, step.connection.value_or(-1)).pushes();
    const auto found = std::ranges::find(pushes, step.reply);
    if (found == pushes.end()) {
      throw Mismatch(fmt::format("{} does not push {}", result_.version, reply_text(step.reply)));
    }
    pushes.erase(found);
    ++result_.replies;
  }

  /// The model lets a key or a wait end at its deadline, and real Redis 1 ms later. So the clock
  /// visits that millisecond for the one thing that ends, and comes back.
  static void look_ahead(RealServer& server, Millis wall, const std::function<void()>& action) {
    const Millis now = server.clock();
    server.set_clock(wall);
    action();
    server.set_clock(now);
  }

  /// The keys that the trace last showed on this server, and does not show after this step.
  Words departed(const TraceStep& step) {
    Words names;
    for (const HeldKey& key : held_[step.actor]) {
      if (step.keys && std::ranges::count(*step.keys, key.key, &HeldKey::key) == 0) {
        names.push_back(key.key);
      }
    }
    return names;
  }

  void expire(const TraceStep& step, RealServer& server) {
    for (const std::string& key : departed(step)) {
      look_ahead(server, server.clock() + 1, [&] { server.control({"EXISTS", key}); });
    }
    server.settle();
  }

  void evict(const TraceStep& step, RealServer& server) {
    note("eviction was played as DEL");
    for (const std::string& key : departed(step)) server.control({"DEL", key});
    server.settle();
  }

  void crash(const TraceStep& step, RealServer& server) {
    const auto rest = std::span(plan_.steps).subspan(index_);
    const auto back = std::ranges::find_if(rest, [&](const TraceStep& later) {
      return later.kind == RecordKind::restart && later.actor == step.actor;
    });
    if (back != rest.end() && back->detail == "everything") server.save_snapshot();
    topology_.crash(step.actor);
  }

  /// Replication from before a crash may arrive after the restart, which breaks the real link. It
  /// is delivered first: no client can see a replica's data in between.
  void restart(const TraceStep& step) {
    for (const TraceStep& later : std::span(plan_.steps).subspan(index_)) {
      if (later.kind == RecordKind::replicate && later.peer == step.actor &&
          later.copies < index_) {
        topology_.replicate(later.actor, later.peer, later.copies.value_or(0));
      }
    }
    topology_.restart(step.actor, step.detail == "empty" ? Disk::empty : Disk::snapshot);
  }

  [[noreturn]] void need_newer_server(const std::string& why) const {
    throw NotPlayable(
        fmt::format("step {} needs a newer server than {} ({}). Name one with --server", index_ + 1,
                    result_.version, why));
  }

  void note(const char* text) { result_.notes.insert(text); }

  const ConfirmPlan& plan_;
  Topology topology_;
  std::size_t index_ = 0;
  std::map<std::int64_t, const TraceStep*> in_flight_;
  std::map<std::int64_t, Request> requests_;
  std::map<std::string, std::vector<HeldKey>> held_;
  std::map<std::string, ClockFaults> clocks_;
  std::map<std::int64_t, bool> last_was_read_;  ///< By connection.
  ConfirmResult result_;
};

}  // namespace

ConfirmResult play(const ConfirmPlan& plan, const std::filesystem::path& program) {
  return Player(plan, program).play();
}

}  // namespace locksim::confirm
