#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "reports/formats/render.hpp"
#include "reports/json/json.hpp"

namespace locksim::test {

using Json = nlohmann::ordered_json;

/// A result in which one client asks three servers, built step by step.
class Sample {
 public:
  explicit Sample(std::string client = "A") : client_(std::move(client)) {}

  Sample& add(const std::string& actor, const std::string& kind, const std::string& text,
              Json more = Json::object()) {
    more.update({{"at_ms", now}, {"actor", actor}, {"kind", kind}, {"text", text}});
    trace_.push_back(std::move(more));
    return *this;
  }

  /// Each server stores the client's key, but for `refuser`.
  Sample& broadcast(const std::string& refuser = "") {
    const int first = messages_;
    messages_ += 6;
    for (int node = 0; node < 3; ++node) {
      add(client_, "send", "sends SET",
          {{"peer", server(node)},
           {"message", first + node},
           {"command", {"SET"}},
           {"brief", "SET " + client_}});
    }
    ++now;
    for (int node = 0; node < 3; ++node) {
      Json ran{{"peer", client_}, {"message", first + node}};
      if (server(node) != refuser) ran["keys"] = {{{"key", "lock"}, {"owners", {client_}}}};
      const std::string reply = server(node) == refuser ? "nil" : "OK";
      add(server(node), "execute", "runs SET: " + reply, ran);
      add(server(node), "answer", "answers",
          {{"peer", client_},
           {"message", first + 3 + node},
           {"request", first + node},
           {"brief", reply}});
    }
    for (int node = 0; node < 3; ++node) {
      ++now;
      add(client_, "receive", "gets",
          {{"peer", server(node)},
           {"message", first + 3 + node},
           {"brief", server(node) == refuser ? "nil" : "OK"}});
    }
    return *this;
  }

  /// Gets the lock on two servers of three, and pauses past its lease.
  Sample& overrun() {
    broadcast("r2").add(client_, "granted", "holds the lock", {{"key", "lock"}, {"until_ms", 900}});
    add(client_, "pause", "PAUSES", {{"fault", "pause"}});
    now = 1000;
    return *this;
  }

  [[nodiscard]] Json document() const {
    Json trace = trace_;
    trace.push_back({{"at_ms", now},
                     {"actor", client_},
                     {"kind", "violation"},
                     {"text", "breaks it"},
                     {"causes", {0}}});
    Json actors = {{{"name", client_}, {"role", "client"}}};
    for (int node = 0; node < 3; ++node)
      actors.push_back({{"name", server(node)}, {"role", "server"}});
    const Json property{
        {"verdict", "violated"},
        {"headline", client_ + " broke it."},
        {"cause", client_ + " paused."},
        {"actors", actors},
        {"usual_delay_ms", 3},
        {"trace", trace},
        {"violation",
         {{"step", trace.size() - 1}, {"actors", {client_}}, {"start_ms", now}, {"end_ms", now}}}};
    const Json result{{"name", "Sample of " + client_},
                      {"assumptions",
                       {{{"field", "lock.ttl"}, {"value", "30s"}, {"default", true}},
                        {{"field", "clients.name"}, {"value", client_}}}},
                      {"faults_not_tried", {"partition"}},
                      {"properties", {{"mutual-exclusion", property}}},
                      {"stats", {{"states", 1234}}}};
    return {{"format", 1}, {"command", "check"}, {"results", Json::array({result})}};
  }

  std::int64_t now = 0;

 private:
  static std::string server(int node) { return "r" + std::to_string(node + 1); }

  std::string client_;
  Json trace_ = Json::array();
  int messages_ = 0;
};

inline std::string rendered(const char* extension, const Json& document,
                            const reports::Options& options = {}) {
  return reports::render(extension, reports::read_document(document), options);
}

inline Json& property_in(Json& document, std::size_t result = 0) {
  return document["results"][result]["properties"]["mutual-exclusion"];
}

}  // namespace locksim::test
