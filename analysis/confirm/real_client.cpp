#include "analysis/confirm/real_client.hpp"

#include "models/redis/command.hpp"

namespace locksim::confirm {

RealClient::RealClient(RealServer& server) : server_(server), commands_(server.connect_client()) {}

void RealClient::send(Words words) {
  const redis::Command& command = redis::look_up(words);
  if ((command.flags & redis::subscribes) != 0) {
    if (!subscriptions_) subscriptions_ = server_.connect_client();
    pushes();  // Or an earlier message would pass for the reply.
    reply_ = subscriptions_->call(words);
  } else {
    if (command.name == "CLIENT" && words.size() > 2 && redis::upper_case(words[2]) == "ON") {
      words.insert(words.end(), {"REDIRECT", redirect_invalidations()});
    }
    commands_.send(words);
    if ((command.flags & redis::blocks) == 0) reply_ = commands_.await();
  }
  server_.settle();
}

std::string RealClient::redirect_invalidations() {
  if (!invalidations_) {
    invalidations_ = server_.connect_client();
    invalidations_id_ = to_text(invalidations_->require({"CLIENT", "ID"}).number);
    invalidations_->require({"SUBSCRIBE", "__redis__:invalidate"});
  }
  return invalidations_id_;
}

std::optional<Value> RealClient::take_reply() {
  return reply_ ? std::exchange(reply_, std::nullopt) : commands_.take();
}

std::vector<Value>& RealClient::pushes() {
  while (auto message = subscriptions_ ? subscriptions_->take() : std::nullopt) {
    pushes_.push_back(std::move(*message));
  }
  while (auto message = invalidations_ ? invalidations_->take() : std::nullopt) {
    pushes_.push_back(Value::of_items({Value::of_string("invalidate"), message->items.at(2)}));
  }
  return pushes_;
}

}  // namespace locksim::confirm
