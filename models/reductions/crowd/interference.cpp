#include "models/reductions/crowd/interference.hpp"

#include <algorithm>
#include <cmath>

#include "models/properties/monitor.hpp"
#include "models/world/clients/tasks.hpp"
#include "models/world/events/running.hpp"
#include "models/world/servers/serving.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic view_topic{"what the crowd has left", sim::Topic::Kind::reduction};
constexpr sim::Topic token_topic{"token of the crowd", sim::Topic::Kind::reduction};

enum CrowdEvent : std::uint8_t { move_event, message_event };

sim::Event crowd_event(CrowdEvent kind, int actor, std::size_t index) {
  EventKey key = event_key(EventKind::shortcut, actor, index);
  key.fault = kind;
  return {key.id(), any_time};
}

Range range_of(sim::Extent lead) {
  const auto whole = [](double end) {
    return static_cast<Millis>(std::clamp<double>(end, -sim::forever, sim::forever));
  };
  return {whole(std::floor(lead.min)), whole(std::ceil(lead.max))};
}

bool may_be_within(sim::Step& step, const Sum& lead, sim::Extent extent) {
  return (std::isinf(extent.max) || step.at_most_zero(lead - extent.max)) &&
         (std::isinf(extent.min) || step.at_most_zero(Sum(extent.min) - lead));
}

// Writes that wait behind a cut are applied in one instant. If they leave the same data, all that
// shows is when each connection's last one is acknowledged.
void merge_held_writes(Server& replica) {
  auto& stream = replica.stream;
  for (auto write = stream.begin(); write != stream.end();) {
    const auto end = std::find_if(write, stream.end(), [&](const Write& later) {
      return later.due != no_instant || later.full_sync || later.snapshot != write->snapshot ||
             later.may_vanish != write->may_vanish;
    });
    const bool is_repeated =
        end != write && std::any_of(write + 1, end, [&](const Write& later) {
          return write->client == nobody ||
                 (later.client == write->client && later.connection == write->connection);
        });
    write = is_repeated ? stream.erase(write) : write + 1;
  }
}

}  // namespace

Sum lead_of(World& world, const Outline::Slot& slot, Term data) {
  if (slot.instant.is_constant()) return {};
  return resolve(slot.instant, data.refs) - Sum::of_instant(world.now());
}

bool Interference::is_guarded(int server) const {
  return views_.is_database(server) &&
         std::ranges::any_of(world_.state.clients, [](const Client& client) {
           return find_fact(client.facts, database_fact, 0) != nullptr;
         });
}

// A followed client may have seen the token before, and must be able to meet it again.
Ref Interference::choose_token(Tokens& candidates) {
  const int choice = world_.step->choose(token_topic, static_cast<int>(candidates.size()) + 1);
  if (choice == 0) return world_.fresh_token(nobody, nobody);
  const Ref token = candidates[choice - 1];
  candidates.erase(candidates.begin() + choice - 1);
  return token;
}

Term Interference::placing(int server, const Shape& view, const Move* move) {
  const Term data = world_.state.servers[server].data;
  Tokens candidates = view.slots > 0 ? tokens_in_state(world_) : Tokens();
  if (!forgets_all_)
    remove_where(candidates, [&](Ref token) { return is_followed(world_, token); });
  for (const Outline::Slot& slot : views_.outline(server, data).slots) {
    remove_where(candidates,
                 [&](Ref token) { return !slot.number && token == data.refs[slot.position]; });
  }
  Few<Ref, 8> atoms;
  for (std::uint32_t slot = 0; slot < view.slots; ++slot) {
    if (move != nullptr && move->sources[slot] != nobody) continue;
    if (view.kinds[slot] == Ref::token) {
      atoms.push_back(choose_token(candidates));
    } else if (view.kinds[slot] == Ref::quantity) {
      atoms.push_back({Ref::quantity, world_.step->remainder({}, 1).parts[0].variable});
    } else {
      Range lead = range_of(move != nullptr ? move->leads[move->before->slots + slot]
                                            : sim::Extent{-HUGE_VAL, HUGE_VAL});
      if (std::ranges::count(view.timers, slot) > 0) lead.min = std::max<Millis>(lead.min, 0);
      atoms.push_back({Ref::instant, world_.after(lead)});
    }
  }
  return views_.with_view(server, data, view,
                          move != nullptr ? move->sources : std::span<const int>(),
                          {atoms.data(), atoms.size()});
}

void Interference::choose_view(int server, bool with_tokens) {
  if (is_guarded(server)) return;
  if (views_.outline(server, world_.state.servers[server].data).shape != &nil_shape) return;
  Few<const Shape*, 8> views;
  for (const Shape* view :
       views_.is_database(server) ? repertoire_.database_views : repertoire_.views) {
    if (with_tokens || std::ranges::count(view->kinds, Ref::token) == 0) views.push_back(view);
  }
  const Shape* view = views[world_.step->choose(view_topic, static_cast<int>(views.size()))];
  if (view != &nil_shape) world_.server(server).data = placing(server, *view, nullptr);
}

Term Interference::forgetting(int server, Term data) {
  if (data.is_nil()) return data;
  const std::uint64_t owned = followed_slots(world_, data);
  const bool keeps_view =
      !forgets_all_ && (views_.outline(server, data).shared_tokens & owned) != 0;
  return views_.without_crowd(server, data, owned, keeps_view);
}

void Interference::forget_views() {
  for (int index = 0; index < world_.server_count(); ++index) {
    if (is_guarded(index)) continue;
    Server& server = world_.state.servers[index];
    const auto forget = [&](Term& data) {
      const Term rest = forgetting(index, data);
      if (rest.shape == data.shape) return;
      world_.touch(world_.client_count() + index);
      data = rest;
    };
    forget(server.data);
    forget(server.disk);
    for (Write& write : server.stream) forget(write.snapshot);
    if (forgets_all_ && server.stream.size() > 1) merge_held_writes(world_.server(index));
  }
}

bool Interference::can_make(const Move& move, int server) {
  const Server& machine = world_.state.servers[server];
  if (move.on_database != views_.is_database(server) || is_guarded(server) ||
      !machine.is_live_master() || !machine.is_running()) {
    return false;
  }
  const Outline& outline = views_.outline(server, machine.data);
  if (outline.shape != move.before) return false;
  for (std::size_t slot = 0; slot < outline.slots.size(); ++slot) {
    const bool is_movers = (move.own_slots & slot_bit(slot)) != 0;
    if (is_movers && is_followed(world_, machine.data.refs[outline.slots[slot].position]))
      return false;
  }
  return true;
}

void Interference::make(const Move& move, int server) {
  const Term data = world_.state.servers[server].data;
  const Outline& outline = views_.outline(server, data);
  for (std::size_t slot = 0; slot < outline.slots.size(); ++slot) {
    const Sum lead = lead_of(world_, outline.slots[slot], data);
    if (!lead.is_constant() && !may_be_within(*world_.step, lead, move.leads[slot]))
      return world_.abandon();
  }
  write_unasked(world_, server, placing(server, *move.after, &move));
}

void Interference::list_moves(std::vector<sim::Event>& events) {
  for (std::size_t move = 0; move < repertoire_.moves.size(); ++move) {
    for (int server = 0; server < world_.server_count(); ++server) {
      if (can_make(repertoire_.moves[move], server))
        events.push_back(crowd_event(move_event, server, move));
    }
  }
}

void Interference::list_messages(std::vector<sim::Event>& events) {
  const auto listens = [&](const Task& task) {
    return waits_until(world_, task, Action::Until::message);
  };
  for (std::size_t message = 0; message < repertoire_.messages.size(); ++message) {
    for (int client = 0; client < world_.client_count(); ++client) {
      if (std::ranges::any_of(world_.state.clients[client].tasks, listens))
        events.push_back(crowd_event(message_event, client, message));
    }
  }
}

void Interference::fire(EventKey event) {
  if (event.fault == move_event) return make(repertoire_.moves[event.index], event.actor);
  deliver_push(world_, event.actor, {repertoire_.messages[event.index]});
  run_ready_task(world_, event.actor);
}

}  // namespace locksim::world
