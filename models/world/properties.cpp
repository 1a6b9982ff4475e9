#include "models/world/properties.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/world/clocks.hpp"

namespace locksim::world {
namespace {

template <class Items, class Test>
void remove_where(Items& items, const Test& test) {
  items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

bool both_read(const World& world, int client, int other) {
  return world.setup.clients[client].group->reads && world.setup.clients[other].group->reads;
}

bool within_lease(World& world, int client, std::size_t key) {
  const Term lease = world.state.clients[client].holds[key].lease;
  if (!lease.shape->number) return true;
  const Sum now = as_sum(world, world.now()) + static_cast<double>(monotonic_epoch);
  return !judge_at_most_zero(world, {}, resolve(*lease.shape->number, lease.refs) - now);
}

void judge_exclusion(World& world, int client) {
  const Access access = world.state.clients[client].inside;
  const auto& keys = world.setup.clients[client].keys;
  for (int other = 0; access != Access::none && other < world.client_count(); ++other) {
    const Access other_access = world.state.clients[other].inside;
    if (other_access == Access::none || other == client) continue;
    if (access == Access::read && other_access == Access::read) continue;
    const auto& other_keys = world.setup.clients[other].keys;
    for (std::size_t key = 0; key < keys.size(); ++key) {
      const std::size_t other_key = std::ranges::find(other_keys, keys[key]) - other_keys.begin();
      if (other_key == other_keys.size()) continue;
      if (world.setup.watch == Watch::lease_exclusion &&
          !(within_lease(world, client, key) && within_lease(world, other, other_key))) {
        continue;
      }
      return violate(world, [&] {
        return Breach{client, other, world.setup.key_names[keys[key]]};
      });
    }
  }
}

void judge_ownership(World& world, int client, const Disturbance& disturbance) {
  for (int owner = 0; owner < world.client_count(); ++owner) {
    if (owner == client || both_read(world, client, owner)) continue;
    for (const Hold& hold : world.state.clients[owner].holds) {
      if (!hold.claim.mentions(disturbance.claim)) continue;
      violate(world, [&] {
        return Breach{client, owner, world.recorder->spell(disturbance.key).text};
      });
    }
  }
}

void judge_queue(World& world, int client, std::uint8_t key) {
  const auto& queue = world.state.globals.queue;
  const auto own = std::ranges::find(queue, client, &Waiter::client);
  const auto passed = std::find_if(queue.begin(), own, [&](const Waiter& waiter) {
    return waiter.live && waiter.key == key && !both_read(world, client, waiter.client);
  });
  if (own != queue.end() && passed != own) {
    violate(world, [&] { return Breach{client, passed->client, world.setup.key_names[key]}; });
  }
  leave_queue(world, client);
}

// Any number in a reply may turn out to be the fencing token, so each is noted in the order issued.
void note_issues(World& world, int client, std::uint8_t key, Term reply) {
  auto& issues = world.state.globals.issues;
  for (const std::int64_t number : reply.shape->counts) {
    const auto same = [&](const Issue& issue) {
      return issue.client == client && issue.number == number;
    };
    if (std::ranges::none_of(issues, same)) issues.push_back({client, key, number, client});
  }
}

void judge_token(World& world, int client, std::uint8_t key, const Value& token) {
  if (token.kind != Value::Kind::number || !token.number.is_constant()) return;
  auto& issues = world.state.globals.issues;
  const auto number = static_cast<std::int64_t>(std::clamp(token.number.constant, -0x1p62, 0x1p62));
  auto own = std::ranges::find_if(
      issues, [&](const Issue& issue) { return issue.client == client && issue.number == number; });
  if (own == issues.end()) own = issues.insert(own, {client, key, number, client});
  for (auto other = issues.begin(); other != issues.end(); ++other) {
    if (other->client != nobody || other->key != key) continue;
    const Issue& earlier = *std::min(own, other);
    const Issue& later = *std::max(own, other);
    if (earlier.number < later.number) continue;
    violate(world, [&] {
      return Breach{client, other->owner, world.setup.key_names[key],
                    fmt::format("token {} was issued to {} after token {} to {}", later.number,
                                world.client_name(later.owner), earlier.number,
                                world.client_name(earlier.owner))};
    });
  }
  own->client = nobody;
}

void judge_order(World& world, int client, const Plan& plan) {
  const std::uint8_t key = world.setup.clients[client].keys[plan.key];
  const Report report = plan.report;
  if (world.setup.watch == Watch::fencing_order) {
    if (report == Report::granted) judge_token(world, client, key, plan.value["token"]);
    if (report == Report::granted || report == Report::failed) forget_issues(world, client);
  } else if (report == Report::granted) {
    judge_queue(world, client, key);
  } else if (report == Report::queueing || report == Report::gave_up || report == Report::enter) {
    leave_queue(world, client);
    world.client(client).queueing = report == Report::queueing;
  } else if (report == Report::attempt) {
    world.client(client).queueing =
        std::ranges::count(world.state.globals.queue, client, &Waiter::client) == 0;
  }
}

}  // namespace

void violate(World& world, const std::function<Breach()>& describe) {
  if (!world.running()) return;
  if (world.recorder) {
    Breach breach = describe();
    Record& record = breach.client == nobody
                         ? world.recorder->global(RecordKind::violation)
                         : world.recorder->client(RecordKind::violation, breach.client);
    if (breach.against != nobody) record.peer = world.client_name(breach.against);
    record.key = std::move(breach.key);
    record.text = std::move(breach.text);
  }
  world.outcome = sim::Outcome::violation;
}

void judge_report(World& world, int client, const Task& task, const Plan& plan) {
  const Watch watch = world.setup.watch;
  if (watch == Watch::mutual_exclusion || watch == Watch::lease_exclusion) {
    const bool renewed = plan.report == Report::renewed && watch == Watch::lease_exclusion;
    if (plan.report == Report::enter || renewed) judge_exclusion(world, client);
  } else if (watch == Watch::fencing_order || watch == Watch::fifo_order) {
    judge_order(world, client, plan);
  } else if (plan.report == Report::broke && plan.property == world.setup.property) {
    violate(world, [&] {
      const Term sentence = plan.value_pattern.fill(task.continuation.refs, world.arena);
      return Breach{.client = client, .text = world.recorder->spell(sentence).text};
    });
  }
}

void judge_service(World& world, const ServiceCall& call, const Served& served) {
  if (served.broke) {
    violate(world, [&] {
      return Breach{.client = call.client, .text = world.recorder->spell(*served.broke).text};
    });
  }
  if (call.function != Function::serve) return;
  const Watch watch = world.setup.watch;
  if (watch == Watch::owner_release) {
    for (const Disturbance& disturbance : served.disturbances) {
      judge_ownership(world, call.client, disturbance);
    }
  }
  const Client& client = world.state.clients[call.client];
  if (client.phase != Phase::acquire || call.lane != main_lane) return;
  const std::uint8_t key = world.setup.clients[call.client].keys[client.key];
  if (watch == Watch::fencing_order && served.reply)
    note_issues(world, call.client, key, *served.reply);
  if (client.queueing) {
    world.client(call.client).queueing = false;
    world.state.globals.queue.push_back({call.client, key});
  }
}

void leave_queue(World& world, int client) {
  remove_where(world.state.globals.queue,
               [&](const Waiter& waiter) { return waiter.client == client; });
}

void forget_issues(World& world, int client) {
  auto& issues = world.state.globals.issues;
  remove_where(issues, [&](const Issue& issue) { return issue.client == client; });
  // Of the tokens before the first open issue, only the last of each key can still matter.
  while (issues.size() > 1 && issues[0].client == nobody && issues[1].client == nobody &&
         issues[0].key == issues[1].key) {
    issues.erase(issues.begin());
  }
}

}  // namespace locksim::world
