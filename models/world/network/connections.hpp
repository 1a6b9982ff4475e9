#pragma once

#include "models/world/world.hpp"

// The messages on a connection: sending them, their order, and the connection's end.

namespace locksim::world {

inline constexpr sim::Topic delay_topic{"message-delay", sim::Topic::Kind::fault};
inline constexpr sim::Topic loss_topic{"message-loss", sim::Topic::Kind::fault};
/// Whether something that was under way at a crash, a timeout or a partition is lost.
inline constexpr sim::Topic vanish_topic{"lost"};

/// Whether the task's call has a part outstanding, or one at this stage.
bool awaits(const Client& client, ConnectionId connection,
            std::optional<Message::Stage> stage = std::nullopt);

/// Adds a message behind those of its connection.
Message& enqueue(World& world, int client, const Message& message);
/// Puts a request or a push on its way.
void transmit(World& world, int client, Message message);
/// The server answers a request.
void send_reply(World& world, int client, std::size_t index, Term reply);
void remove_message(World& world, int client, std::size_t index);

/// Whether a message must wait for an older one on its connection.
bool is_behind(const Client& client, std::size_t index);
/// Lets what waited on the connection of `ahead` try again.
void release_next(World& world, int client, const Message& ahead);
/// Lets all that waits to reach a server, or to come from it, try again.
void release_held(World& world, int server);

}  // namespace locksim::world
