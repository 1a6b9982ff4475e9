#pragma once

#include "models/world/world.hpp"

namespace locksim::world {

/// A set of Reports.
template <class... Reports>
constexpr unsigned report_set(Reports... reports) {
  return (0U | ... | (1U << static_cast<unsigned>(reports)));
}

/// What a monitor needs of a run. Reductions may leave out the rest.
struct Interests {
  /// The reports for which it matters when they are made.
  unsigned timed_reports = 0;
  bool phases = false;     ///< It reads Client::phase or Client::key, or other reports.
  bool delays = false;     ///< It reads Task::paused or Message::delayed.
  bool claims = false;     ///< It sets Message::claim.
  bool newcomers = false;  ///< See RuleOptions::newcomers.
  /// It cannot be broken once fewer clients than this are left.
  int contenders = 0;
};

/// Judges one property by what it observes. All that it remembers of a run is in the state's Facts.
class Monitor {
 public:
  explicit Monitor(World& world) : world_(world) {}
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  virtual ~Monitor() = default;

  /// Whether any run so far has put the property to the test.
  [[nodiscard]] bool has_tested() const { return tested_; }
  /// Whether any run so far has had something that it should judge, but cannot see.
  [[nodiscard]] bool has_blind_spot() const { return blind_spot_; }
  /// For replaying a schedule of format 1, which ends where the monitor of that time stopped it.
  virtual void judge_as_format_1() {}
  /// Whether a client that is in the critical section must have it to itself.
  virtual bool excludes_others(int /*client*/) { return true; }
  /// Drops facts that can no longer change its judgement.
  virtual void forget_settled_facts() {}

 protected:
  template <class Self, class Observation>
  void observe(void (Self::*handler)(const Observation&)) {
    world_.observe<Observation>([self = static_cast<Self*>(this),
                                 handler](const Observation& seen) { (self->*handler)(seen); });
  }

  void count_test() { tested_ = true; }
  void count_blind_spot() { blind_spot_ = true; }

  void violate(const Violated& violation) {
    if (!world_.running()) return;
    world_.tell(violation);
    world_.outcome = sim::Outcome::violation;
  }

  /// One of the client's keys, as an index into Setup::key_names.
  [[nodiscard]] std::uint8_t key_of(int client, int own_index) const {
    return world_.setup.clients[client].keys[own_index];
  }
  Term key_name(std::uint8_t key) {
    return world_.constant(Value::of_string(world_.setup.key_names[key]));
  }
  [[nodiscard]] bool is_reader(int client) const {
    return world_.setup.clients[client].group->reads;
  }

  World& world_;

 private:
  bool tested_ = false;
  bool blind_spot_ = false;
};

/// Whether the request comes from an `acquire`, or from a task for which that waits.
inline bool serves_attempt(const Client& client, const Message& request) {
  const Task* main = client.task(main_connection);
  return client.phase == Phase::acquire &&
         (request.connection == main_connection ||
          (main != nullptr && main->status == Task::Status::waiting &&
           request.connection < first_closed_connection));
}

inline bool ends_main_task(const ClientChanged& change) {
  return change.kind == ClientChanged::Kind::main_finished ||
         change.kind == ClientChanged::Kind::main_died;
}

/// Null if there is none.
template <class Facts>
auto* find_fact(Facts& facts, std::uint8_t kind, std::uint8_t key) {
  const auto found = std::ranges::find_if(
      facts, [&](const Fact& fact) { return fact.kind == kind && fact.key == key; });
  return found == facts.end() ? nullptr : &*found;
}

template <class Facts>
void erase_fact(Facts& facts, std::uint8_t kind, std::uint8_t key) {
  remove_where(facts, [&](const Fact& fact) { return fact.kind == kind && fact.key == key; });
}

/// Replaces the fact of this kind and key, or adds it in their order.
template <class Facts>
void set_fact(Facts& facts, const Fact& fact) {
  const auto order = [](const Fact& other) { return std::pair(other.kind, other.key); };
  erase_fact(facts, fact.kind, fact.key);
  facts.insert(std::ranges::upper_bound(facts, order(fact), {}, order), fact);
}

}  // namespace locksim::world
