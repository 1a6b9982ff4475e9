#include "analysis/confirm/connection.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <hiredis.h>

#include <span>

#include "analysis/confirm/system.hpp"

namespace locksim::confirm {
namespace {

Value from_hiredis(const redisReply& reply) {
  switch (reply.type) {
    case REDIS_REPLY_STRING:
      return Value::of_string({reply.str, reply.len});
    case REDIS_REPLY_STATUS:
      return Value::status({reply.str, reply.len});
    case REDIS_REPLY_ERROR:
      return Value::error({reply.str, reply.len});
    case REDIS_REPLY_INTEGER:
      return Value::of_number(static_cast<double>(reply.integer));
    case REDIS_REPLY_ARRAY: {
      Value array = Value::of_items();
      for (const redisReply* item : std::span(reply.element, reply.elements)) {
        array.items.push_back(from_hiredis(*item));
      }
      return array;
    }
    default:
      return {};
  }
}

}  // namespace

Connection::Connection(redisContext* context) : context_(context, redisFree) {
  if (!context_) throw std::bad_alloc();
}

std::optional<Connection> Connection::open(const std::filesystem::path& socket) {
  Connection connection(redisConnectUnixNonBlock(socket.c_str()));
  if (connection.context_->err != 0) return std::nullopt;
  // A server that is started later must not hold it open.
  checked(fcntl(connection.descriptor(), F_SETFD, FD_CLOEXEC), "fcntl");
  return connection;
}

int Connection::descriptor() const { return context_->fd; }

void Connection::require_sound(int status) const {
  if (status == REDIS_OK) return;
  throw ServerTrouble(fmt::format("the connection to the server broke: {}", context_->errstr));
}

void Connection::send(const Words& words) {
  std::vector<const char*> starts;
  std::vector<std::size_t> lengths;
  for (const std::string& word : words) {
    starts.push_back(word.data());
    lengths.push_back(word.size());
  }
  require_sound(redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()),
                                       starts.data(), lengths.data()));
  wait_until("the server to read a command", [this] {
    int done = 0;
    require_sound(redisBufferWrite(context_.get(), &done));
    return done != 0;
  });
}

std::optional<Value> Connection::take() {
  while (true) {
    void* reply = nullptr;
    require_sound(redisGetReplyFromReader(context_.get(), &reply));
    if (reply != nullptr) {
      const std::unique_ptr<void, void (*)(void*)> owner(reply, freeReplyObject);
      return from_hiredis(*static_cast<redisReply*>(reply));
    }
    if (!is_readable(descriptor())) return std::nullopt;
    require_sound(redisBufferRead(context_.get()));
  }
}

Value Connection::await() {
  std::optional<Value> reply;
  wait_until(
      "the server to answer", [&] { return (reply = take()).has_value(); }, descriptor());
  return reply.value();
}

Value Connection::call(const Words& words) {
  send(words);
  return await();
}

Value Connection::require(const Words& words) {
  Value reply = call(words);
  if (!reply.is_error()) return reply;
  throw ServerTrouble(fmt::format("the server refused {}: {}", words[0], reply["err"].text));
}

}  // namespace locksim::confirm
