#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/scenario/scenario.hpp"
#include "models/trace/record.hpp"
#include "reports/trust.hpp"

namespace locksim::explain {

/// The number of a record.
using Index = std::size_t;
using Found = std::optional<Index>;

/// A stretch of time in which a key on one server stores one client's grant.
struct Tenure {
  std::string server;
  std::string owner;
  std::string key;
  Index start = 0;
  Index timed = 0;  ///< The last request that set its expiry, or else `start`.
  Found end;
  std::optional<Millis> expires;  ///< As `timed` left it: later clock jumps do not count.
};

/// The records of one run, with the links between them.
class RunLog {
 public:
  RunLog(const Scenario& scenario, const std::vector<Record>& records);

  const Record& operator[](Index index) const { return records_[index]; }
  [[nodiscard]] Index size() const { return records_.size(); }
  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const std::vector<Tenure>& tenures() const { return tenures_; }

  [[nodiscard]] bool is_client(const std::string& actor) const;
  [[nodiscard]] bool is_database(const std::string& actor) const;
  /// Whether the run has more than one lock, so that sentences must say which.
  [[nodiscard]] bool several_locks() const { return several_locks_; }

  /// What keeps a grant alive where no TTL does: "session" or "lease". Otherwise empty.
  [[nodiscard]] std::string session_word() const;

  /// The send, answer or push of a message.
  [[nodiscard]] Found origin(int message) const;
  /// The execute or refuse of a request.
  [[nodiscard]] Found handling(int request) const;
  /// The answer to a request.
  [[nodiscard]] Found answer(int request) const;
  /// The client whose request a record handles.
  [[nodiscard]] std::string sender(Index index) const;
  /// The command that a record sends, handles or answers; nil for a push.
  [[nodiscard]] const Value& command(Index index) const;
  /// What a server holds just before a record.
  [[nodiscard]] const std::vector<HeldKey>& keys_before(const std::string& server,
                                                        Index index) const;

  /// The last record before `end`, and the first from `start` on, that passes a test.
  template <class Test>
  [[nodiscard]] Found last(Index end, Test test) const {
    while (end-- > 0) {
      if (test(end)) return end;
    }
    return std::nullopt;
  }
  template <class Test>
  [[nodiscard]] Found first(Index start, Test test) const {
    for (; start < size(); ++start) {
      if (test(start)) return start;
    }
    return std::nullopt;
  }
  [[nodiscard]] Found last(Index end, RecordKind kind, const std::string& actor) const;
  [[nodiscard]] Found first(Index start, RecordKind kind, const std::string& actor) const;
  /// The last time before `end` that a server ran a request of this client.
  [[nodiscard]] Found last_request(Index end, const std::string& client,
                                   const std::string& server = "") const;

 private:
  void follow_keys(Index index, std::vector<std::size_t>& open);

  const Scenario& scenario_;
  const std::vector<Record>& records_;
  std::map<int, Index> origins_;
  std::map<int, Index> handlings_;
  std::map<int, Index> answers_;
  std::map<std::string, std::vector<Index>> key_records_;
  std::vector<Tenure> tenures_;
  bool several_locks_ = false;
};

using reports::ends_client;
using reports::spares_main_task;

}  // namespace locksim::explain
