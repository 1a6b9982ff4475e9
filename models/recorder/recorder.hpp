#pragma once

#include <map>
#include <tuple>

#include "models/recorder/speller.hpp"
#include "models/trace/record.hpp"

namespace locksim::world {

/// Observes a concrete run, and writes it down up to its violation.
class Recorder {
 public:
  Recorder(World& world, std::vector<Record>& records);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Before each run.
  void clear();

 private:
  template <class... Observations>
  void observe();
  void on(const ClientChanged& change);
  void on(const Reported& report);
  void on(const MessageChanged& change);
  void on(const ConnectionMoved& move);
  void on(const RequestRan& request);
  void on(const ServerChanged& change);
  void on(const WriteChanged& change);
  void on(const TokenMade& made) { speller_.token_made(made); }
  void on(const QuietPassed& /*quiet*/) { add(RecordKind::quiet); }
  void on(const Violated& violation);

  // Each adds a record and returns it, to be filled in further.
  Record& add(RecordKind kind);
  Record& add_for_client(RecordKind kind, int client, ConnectionId task = main_connection);
  Record& add_for_server(RecordKind kind, int server);
  Record& add_at_client(RecordKind kind, int client, const Message& message);
  Record& add_at_server(RecordKind kind, int client, const Message& message);

  void address(Record& record, int client, const Message& message);
  void list_holdings(Record& record, int server);
  void describe_fault(Record& record, const Fault* fault, Instant until = no_instant,
                      const Sum* size = nullptr);

  World& world_;
  std::vector<Record>& records_;
  Speller speller_;
  int messages_ = 0;
  int connection_count_ = 0;
  std::map<std::tuple<int, int, ConnectionId>, int> connections_;
};

}  // namespace locksim::world
