#include "analysis/confirm/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analysis/confirm/keyspace.hpp"
#include "analysis/confirm/replies.hpp"
#include "analysis/confirm/topology.hpp"
#include "models/redis/command.hpp"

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
  Player(const Playbook& book, const std::filesystem::path& program)
      : book_(book), topology_(program, book) {
    result_.version = topology_.server(book.masters[0]).version();
  }

  Performance play() {
    for (step_ = 0; step_ < book_.moves.size() && !result_.difference; ++step_) {
      try {
        play(book_.moves[step_]);
      } catch (const Mismatch& mismatch) {
        result_.difference = {step_, mismatch.what()};
      } catch (const ServerTrouble& trouble) {
        result_.difference = {step_, trouble.what()};
      }
    }
    return result_;
  }

 private:
  struct Request {
    const Move* move = nullptr;
    bool sent = false;
    Millis wall = 0;
    bool follows_read = false;  ///< The command before it on its connection wrote nothing.
    std::optional<Value> reply;
  };

  void play(const Move& move) {
    check_passage(move);
    if (!topology_.has(move.actor)) {
      if (move.kind == "execute") note("the steps of the database were skipped");
      return;
    }
    RealServer& server = topology_.server(move.actor);
    ClockFaults& clock = clocks_[move.actor];
    if (move.kind == "clock-jump" || move.kind == "clock-skew")
      clock.offset += move.amount.value_or(0);
    if (move.kind == "clock-jump") clock.jumped = true;
    if (move.kind == "clock-drift") clock.drift = book_.drift_rate;
    server.set_clock(wall_epoch + move.at + clock.offset);
    act(move, server);
    if (move.keys && server.is_up() && topology_.is_master(move.actor)) {
      if (match_keys(move, server, clock))
        note("drift was played by moving deadlines, within its rate");
      held_[move.actor] = *move.keys;
    }
    topology_.mark(move.actor, step_);
  }

  void act(const Move& move, RealServer& server) {
    if (move.kind == "execute") return execute(move, server);
    if (move.kind == "answer") return answer(move, server);
    if (move.kind == "push") return expect_push(move);
    if (move.kind == "close") return topology_.close(move.actor, move.connection);
    if (move.kind == "expire") return expire(move, server);
    if (move.kind == "evict") return evict(move, server);
    if (move.kind == "replicate") return topology_.replicate(move.actor, move.peer, move.copies);
    if (move.kind == "snapshot") return server.save_snapshot();
    if (move.kind == "promote") return topology_.promote(move.actor);
    if (move.kind == "follow" || move.kind == "demote")
      return topology_.follow(move.actor, move.peer);
    if (move.kind == "crash") return crash(move, server);
    if (move.kind == "restart") return restart(move);
    if (move.kind == "refuse" && move.message) {
      requests_[*move.message] = {&move};
      note("refusals that are faults were not sent");
    }
  }

  /// A message must arrive as it was sent, or the replies compared would not be those acted on.
  void check_passage(const Move& move) {
    if (!move.message) return;
    if (move.kind == "send" || move.kind == "answer" || move.kind == "push") {
      in_flight_[*move.message] = &move;
    }
    if (move.kind != "execute" && move.kind != "receive") return;
    const auto sent = in_flight_.find(*move.message);
    if (sent == in_flight_.end() || (move.kind == "execute" ? sent->second->command != move.command
                                                            : sent->second->reply != move.reply)) {
      throw Mismatch("no earlier step sent what arrives here");
    }
  }

  void execute(const Move& move, RealServer& server) {
    if (!move.message) throw Mismatch("the command has no message number");
    const auto answered = book_.answers.find(*move.message);
    const Value expected =
        answered == book_.answers.end() ? Value() : book_.moves[answered->second].reply;
    Request& request = requests_[*move.message] = {&move};
    if (book_.cluster && is_error(expected, "CROSSSLOT")) {
      return note("CROSSSLOT refusals were not sent, since the servers are not in cluster mode");
    }

    const bool too_few_replicas = holds_error(expected, "NOREPLICAS");
    if (too_few_replicas) {
      note("NOREPLICAS was brought about by raising min-replicas-to-write");
      server.control({"CONFIG", "SET", "min-replicas-to-write", "1000"});
    }
    RealClient& client = topology_.client(move.actor, move.connection);
    client.send(move.command);
    request.sent = true;
    request.wall = server.clock();
    request.follows_read = std::exchange(last_was_read_[move.connection], !move.wrote);
    request.reply = client.take_reply();
    if (too_few_replicas) server.control({"CONFIG", "SET", "min-replicas-to-write", "0"});

    if (request.reply && shows_missing_feature(*request.reply)) {
      need_newer_server(reply_text(*request.reply));
    }
  }

  void answer(const Move& move, RealServer& server) {
    const auto found = requests_.find(move.request.value_or(-1));
    if (found == requests_.end()) throw Mismatch("it answers a request that the server never had");
    Request request = std::move(found->second);
    requests_.erase(found);
    if (!request.sent) return;

    RealClient& client = topology_.client(move.actor, request.move->connection);
    if (!request.reply) request.reply = client.take_reply();
    if (!request.reply) {
      const Millis waited = move.at - request.move->at;
      const Millis past_timeout =
          request.wall + waited + clocks_[move.actor].drift_over(2 * waited) + 1;
      look_ahead(server, past_timeout, [&] {
        server.settle();
        request.reply = client.take_reply();
      });
    }
    if (!request.reply || !same_reply(request.move->command, move.reply, *request.reply)) {
      if (request.follows_read && redis::look_up(request.move->command).name == "WAIT" &&
          result_.version.starts_with("Redis 7.0")) {
        need_newer_server("WAIT there also waits for other clients' writes");
      }
      throw Mismatch(fmt::format("the trace has the reply {}, but {} gives {}",
                                 reply_text(move.reply), result_.version,
                                 request.reply ? reply_text(*request.reply) : "none"));
    }
    ++result_.replies;
  }

  void expect_push(const Move& move) {
    std::vector<Value>& pushes = topology_.client(move.actor, move.connection).pushes();
    const auto found = std::ranges::find(pushes, move.reply);
    if (found == pushes.end()) {
      throw Mismatch(fmt::format("{} does not push {}", result_.version, reply_text(move.reply)));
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
  Words departed(const Move& move) {
    Words names;
    for (const reports::StoredKey& key : held_[move.actor]) {
      if (move.keys && std::ranges::count(*move.keys, key.key, &reports::StoredKey::key) == 0) {
        names.push_back(key.key);
      }
    }
    return names;
  }

  void expire(const Move& move, RealServer& server) {
    for (const std::string& key : departed(move)) {
      look_ahead(server, server.clock() + 1, [&] { server.control({"EXISTS", key}); });
    }
    server.settle();
  }

  void evict(const Move& move, RealServer& server) {
    note("eviction was played as DEL");
    for (const std::string& key : departed(move)) server.control({"DEL", key});
    server.settle();
  }

  void crash(const Move& move, RealServer& server) {
    const auto rest = std::span(book_.moves).subspan(step_);
    const auto back = std::ranges::find_if(rest, [&](const Move& later) {
      return later.kind == "restart" && later.actor == move.actor;
    });
    if (back != rest.end() && back->detail == "everything") server.save_snapshot();
    topology_.crash(move.actor);
  }

  /// Replication from before a crash may arrive after the restart, which breaks the real link. It
  /// is delivered first: no client can see a replica's data in between.
  void restart(const Move& move) {
    for (const Move& later : std::span(book_.moves).subspan(step_)) {
      if (later.kind == "replicate" && later.peer == move.actor && later.copies < step_) {
        topology_.replicate(later.actor, later.peer, later.copies.value_or(0));
      }
    }
    topology_.restart(move.actor, move.detail == "empty" ? Disk::empty : Disk::snapshot);
  }

  [[noreturn]] void need_newer_server(const std::string& why) const {
    throw NotPlayable(
        fmt::format("step {} needs a newer server than {} ({}). Name one with --server", step_ + 1,
                    result_.version, why));
  }

  void note(const char* text) { result_.notes.insert(text); }

  const Playbook& book_;
  Topology topology_;
  std::size_t step_ = 0;
  std::map<std::int64_t, const Move*> in_flight_;
  std::map<std::int64_t, Request> requests_;
  std::map<std::string, std::vector<reports::StoredKey>> held_;
  std::map<std::string, ClockFaults> clocks_;
  std::map<std::int64_t, bool> last_was_read_;  ///< By connection.
  Performance result_;
};

}  // namespace

Performance play(const Playbook& book, const std::filesystem::path& program) {
  return Player(book, program).play();
}

}  // namespace locksim::confirm
