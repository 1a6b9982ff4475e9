#include "models/reductions/crowd/abandoned_requests.hpp"

#include <algorithm>

#include "models/reductions/crowd/ownership.hpp"
#include "models/world/clients/tasks.hpp"
#include "models/world/network/closing.hpp"
#include "models/world/network/connections.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic hand_over_topic{"follow abandoned requests", sim::Topic::Kind::reduction};
constexpr sim::Topic repeat_topic{"another copy", sim::Topic::Kind::reduction};

/// The requests on a closed connection, oldest first.
using Backlog = Few<Message, 2>;
using Backlogs = Few<Backlog, 4>;

bool is_known(const World& world, int client, const Message& message) {
  return std::ranges::any_of(
      world.state.servers[message.server].known_connections, [&](const KnownConnection& known) {
        return known.client == client && known.connection == message.connection;
      });
}

/// Those for which the server keeps nothing, so that their numbers mean nothing.
Backlogs backlogs_of(const World& world, int client) {
  Backlogs backlogs;
  for (const Message& message : world.state.clients[client].messages) {
    if (message.connection < first_closed_connection || is_known(world, client, message)) continue;
    const auto same = std::ranges::find_if(
        backlogs, [&](const Backlog& other) { return other[0].shares_connection(message); });
    (same == backlogs.end() ? backlogs.emplace_back() : *same).push_back(message);
  }
  return backlogs;
}

void add_backlog(World& world, int client, Backlog backlog) {
  const ConnectionId connection = free_closed_number(world, client, backlog[0].server);
  for (Message& message : backlog) {
    message.connection = connection;
    enqueue(world, client, message);
  }
}

void replace_backlogs(World& world, int client, const Backlogs& backlogs) {
  remove_where(world.client(client).messages, [&](const Message& message) {
    return message.connection >= first_closed_connection && !is_known(world, client, message);
  });
  for (const Backlog& backlog : backlogs) add_backlog(world, client, backlog);
}

Tokens tokens_of(const Backlog& backlog) {
  Tokens tokens;
  for (const Message& message : backlog) {
    add_tokens(tokens, message.payload);
    add_tokens(tokens, message.claim);
  }
  return tokens;
}

Tokens naming_tokens_of(const Backlog& backlog, const Repertoire& repertoire) {
  Tokens tokens;
  for (const Message& message : backlog) {
    const auto known = repertoire.naming_slots.find(message.payload.shape);
    if (known == repertoire.naming_slots.end()) continue;
    for (std::uint64_t slots = known->second; slots != 0; slots &= slots - 1) {
      tokens.push_back(message.payload.refs[std::countr_zero(slots)]);
    }
  }
  return tokens;
}

bool are_alike(const Backlog& left, const Backlog& right) {
  const auto substance = [](const Message& message) {
    return std::tie(message.server, message.stage, message.payload, message.claim, message.due,
                    message.delayed, message.may_vanish);
  };
  return std::ranges::equal(left, right, {}, substance, substance);
}

}  // namespace

void hand_over_requests(World& world, int client, const CrowdKnowledge& knowledge, bool learns) {
  const Client& owner = world.state.clients[client];
  if (learns && owner.tasks.empty()) return;
  Backlogs abandoned = backlogs_of(world, client);
  if (abandoned.empty()) return;
  Tokens live = live_tokens(world, client);
  for (const Message& message : owner.messages) {
    if (!is_known(world, client, message)) continue;
    add_tokens(live, message.payload);
    add_tokens(live, message.claim);
  }
  // A request that stays keeps all its tokens alive, and so perhaps other requests.
  Backlogs staying;
  for (std::size_t index = 0; index < abandoned.size();) {
    const Tokens tokens = tokens_of(abandoned[index]);
    const Tokens ties = knowledge.plan.forgets_all_views
                            ? naming_tokens_of(abandoned[index], knowledge.repertoire())
                            : tokens;
    if (std::ranges::find_first_of(ties, live) == ties.end()) {
      ++index;
      continue;
    }
    live.insert(live.end(), tokens.begin(), tokens.end());
    staying.push_back(abandoned[index]);
    abandoned.erase(abandoned.begin() + static_cast<std::ptrdiff_t>(std::exchange(index, 0)));
  }
  if (abandoned.empty()) return;
  if (!learns || world.step->choose(hand_over_topic, 2) == 0)
    return replace_backlogs(world, client, staying);
  while (!owner.tasks.empty())
    end_task(world, client, owner.tasks.back().connection, Ending::abrupt);
  replace_backlogs(world, client, abandoned);
}

void merge_alike_connections(World& world, int client) {
  const Backlogs backlogs = backlogs_of(world, client);
  Backlogs merged;
  for (const Backlog& backlog : backlogs) {
    const auto same = std::ranges::find_if(
        merged, [&](const Backlog& other) { return are_alike(other, backlog); });
    if (same == merged.end()) {
      merged.push_back(backlog);
    } else {
      same->front().repeats = true;
    }
  }
  // In an order that does not tell which was closed first.
  const auto order = [](const Backlog& backlog) {
    return std::tuple(backlog[0].server, backlog[0].payload.shape->hash, backlog.size());
  };
  const auto by_number = [&](const Backlog& left, const Backlog& right) {
    return left[0].server == right[0].server && left[0].connection < right[0].connection &&
           order(right) < order(left);
  };
  const bool is_in_order = std::ranges::none_of(merged, [&](const Backlog& left) {
    return std::ranges::any_of(merged,
                               [&](const Backlog& right) { return by_number(left, right); });
  });
  if (merged.size() == backlogs.size() && is_in_order) return;
  std::ranges::stable_sort(merged, {}, order);
  replace_backlogs(world, client, merged);
}

void repeat_merged_connections(World& world) {
  const auto copy = std::make_shared<Backlog>();
  world.observe<ArrivalBegan>([&world, copy](const ArrivalBegan& arrival) {
    copy->clear();
    if (!arrival.message.repeats || world.step->choose(repeat_topic, 2) == 0) return;
    for (const Message& message : world.state.clients[arrival.client].messages) {
      if (message.shares_connection(arrival.message)) copy->push_back(message);
    }
  });
  world.observe<ArrivalEnded>([&world, copy](const ArrivalEnded& arrival) {
    if (!copy->empty()) add_backlog(world, arrival.client, *copy);
  });
}

}  // namespace locksim::world
