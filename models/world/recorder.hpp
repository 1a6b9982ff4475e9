#pragma once

#include <map>
#include <tuple>

#include "models/trace/record.hpp"
#include "models/world/state.hpp"

namespace locksim::world {

class World;

/// Writes down a concrete run. Each function adds a record and returns it, to be filled in further.
class Recorder {
 public:
  Recorder(World& world, std::vector<Record>& records);

  Record& client(RecordKind kind, int client, Lane lane = main_lane);
  Record& server(RecordKind kind, int server);
  /// With what the server now holds.
  Record& holdings(RecordKind kind, int server);
  /// At the client's end of an exchange, or at the server's.
  Record& at_client(RecordKind kind, int client, const Exchange& exchange);
  Record& at_server(RecordKind kind, int client, const Exchange& exchange);
  Record& global(RecordKind kind);

  /// The number of the last record.
  [[nodiscard]] int last() const { return static_cast<int>(records_.size()) - 1; }
  int new_message() { return messages_++; }
  /// The connection moves to another lane, and the next on its old lane is a new one.
  void move_connection(int client, int server, Lane from, Lane to);
  void token_made(Ref token, std::string owner) { owners_[token.id] = std::move(owner); }

  Value spell(Term term);
  Millis time_of(Instant instant);
  Millis value_of(const Sum& sum);

 private:
  std::string spell(const std::string& text, const Ref* refs);
  Value spell(Value value, const Ref* refs);
  void address(Record& record, int client, const Exchange& exchange);

  World& world_;
  std::vector<Record>& records_;
  Record after_the_end_;
  int messages_ = 0;
  int connection_count_ = 0;
  std::map<std::tuple<int, int, Lane>, int> connections_;
  std::map<std::uint32_t, std::string> owners_;
  std::map<std::uint32_t, std::string> token_names_;
  std::map<std::string, int> tokens_named_;
};

}  // namespace locksim::world
