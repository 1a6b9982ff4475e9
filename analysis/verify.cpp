#include "analysis/verify.hpp"

#include "analysis/counterexample.hpp"
#include "analysis/crowd_proof.hpp"
#include "models/scenario/catalog.hpp"
#include "models/scenario/client_counts.hpp"
#include "sim/guess.hpp"

// No one search is best, so they take turns: the proof for any number of clients, the exact search
// for a fixed number, and random runs. Effort is counted in states and events, so that every
// machine gives the same answer.

namespace locksim::analysis {
namespace {

constexpr std::uint64_t states_in_first_turn = 15'000;
constexpr std::uint64_t growth_per_turn = 8;
constexpr std::size_t most_clients_at_first = 4;
constexpr std::size_t most_clients_at_random = 16;
constexpr std::uint64_t events_per_state = 10;
constexpr std::uint64_t most_states_as_events = 120'000;
// For clients beyond the first two, with a count that is left out or is "any".
constexpr std::uint64_t states_for_more_clients = 20'000;
constexpr std::uint64_t states_for_many_clients = 100'000;
// For the same violation with one fault fewer.
constexpr std::uint64_t states_for_fewer_faults = 20'000;
constexpr sim::Guessing first_guessing{.events = 150'000, .events_for_long_run = 500'000};
constexpr sim::Guessing testing{
    .events = 20'000, .events_for_long_run = 200'000, .until_coverage = property_tested};

bool is_out_of_resources(sim::Stop stop) {
  return stop != sim::Stop::none && stop != sim::Stop::hit && stop != sim::Stop::state_limit;
}

class Verification {
 public:
  Verification(const Scenario& scenario, const std::string& property, const sim::Limits& limits,
               bool shrinks)
      : loaded_(scenario),
        property_(property),
        limits_(limits),
        shrinks_(shrinks),
        is_open_(open_groups(scenario) > 0),
        proof_(scenario, property) {}

  Finding run() {
    Finding finding = decide();
    finding.multipliers = census_.multipliers();
    finding.states = states_ + proof_.states();
    return finding;
  }

 private:
  /// On one thread, since whether threads stay within a number of states varies from run to run.
  [[nodiscard]] sim::Limits within(std::uint64_t states) const {
    sim::Limits limits = limits_;
    limits.states = std::min(states, limits.states);
    limits.threads = 1;
    return limits;
  }
  [[nodiscard]] bool may_prove() const { return proof_.status() == CrowdProof::Status::open; }

  Finding decide() {
    std::uint64_t states = states_in_first_turn;
    const std::size_t size = loaded_.clients.size();
    if (size > 1) proof_.advance(within(states), CrowdProof::Effort::one_client);
    if (is_proved()) return proved();
    const Scenario first = is_open_ ? loaded_ : with_at_most(loaded_, most_clients_at_first);
    // A state costs more for each client that it has.
    sim::CheckResult result =
        search(first, within(2 * states / std::max<std::size_t>(first.clients.size(), 2)));
    if (result.violation) return violated(first, result);
    if (first.clients.size() < size && result.stop == sim::Stop::none)
      result.stop = sim::Stop::state_limit;
    const auto is_unfinished = [&] { return result.stop == sim::Stop::state_limit; };
    if (is_unfinished() || !result.cap.empty()) {
      if (auto found = guess(loaded_, first_guessing)) return violated(std::move(*found));
    }
    const auto holds = [&] { return without_violation(loaded_, result).verdict == Verdict::holds; };
    for (int turn = 1; is_unfinished() ? last_limit_ < limits_.states
                                       : turn <= turns_for_more_clients() && holds();
         ++turn) {
      states *= growth_per_turn;
      // Only a proof's first turn is cheap enough to come before the hunt.
      stop_ = proof_.advance(within(states), turn == 1 ? CrowdProof::Effort::one_plan
                                                       : CrowdProof::Effort::one_client);
      if (is_proved()) return proved();
      if (auto found = hunt(turn, is_unfinished() ? states : states / 4)) {
        return is_unfinished() ? violated(std::move(*found)) : with_more(result, std::move(found));
      }
      if (turn > 1 || stop_ == sim::Stop::none) stop_ = proof_.advance(within(states));
      if (is_proved()) return proved();
      // A lock that the crowd breaks is worth a second hunt.
      const bool is_last = !may_prove() && (turn > 1 || !proof_.is_broken_by_crowd());
      if (is_unfinished()) result = search(loaded_, is_last ? limits_ : within(states));
      if (result.violation) return violated(loaded_, result);
    }
    return is_open_ && holds() ? with_more(result, {}) : without_violation(loaded_, result);
  }

  /// Once the loaded scenario holds.
  [[nodiscard]] int turns_for_more_clients() const {
    if (!is_open_) return 0;
    return has_count(loaded_, Count::any) && proof_.is_broken_by_crowd() ? 2 : 1;
  }

  /// Looks for a violation by means that prove nothing.
  std::optional<Counterexample> hunt(int turn, std::uint64_t states) {
    if (last_stop_ == sim::Stop::state_limit) {
      if (auto found = search_briefly(2, std::nullopt, states / 4)) return found;
    }
    const std::vector<int> crowds = is_open_ ? std::vector{1, 4, 14} : std::vector{0};
    for (const int more : crowds) {
      // An event costs more as the servers fill up with the traces of more clients.
      const std::uint64_t events =
          events_per_state * std::min(states, most_states_as_events * turn);
      const sim::Guessing effort{.first_seed = states, .events = events / (2 + more * more)};
      if (auto found = guess(with_more_clients(loaded_, more), effort)) return found;
    }
    return search_briefly(3, turn,
                          proof_.is_broken_by_crowd()
                              ? std::max(states / 2, states_for_many_clients / 2)
                              : states / 2);
  }

  /// The loaded scenario holds, and its count is open. `found` may have more clients than it needs.
  Finding with_more(const sim::CheckResult& first, std::optional<Counterexample> found) {
    Finding covered = without_violation(loaded_, first);
    const bool wants_all = has_count(loaded_, Count::any);
    std::uint64_t left = wants_all && !found ? states_for_many_clients : states_for_more_clients;
    for (int more = 1; !is_out_of_resources(stop_) && (!found || shrinks_); ++more) {
      const Scenario larger = with_more_clients(loaded_, more);
      const std::size_t size = larger.clients.size();
      // A zone has a bound for every two instants.
      const std::uint64_t weight = std::max<std::uint64_t>(size * size / 9, 1);
      if (size > most_clients) break;
      const sim::CheckResult result = search(larger, within(left / weight));
      if (result.violation) return violated(larger, result);
      stop_ = result.stop;
      Finding finding = without_violation(larger, result);
      if (finding.verdict != Verdict::holds) break;
      covered = std::move(finding);
      left -= std::min(left, (result.states + size) * weight);
    }
    if (found) return violated(std::move(*found));
    if (wants_all && !is_out_of_resources(stop_)) stop_ = proof_.advance(limits_);
    if (is_proved()) return proved();
    covered.detail = may_prove() ? "it would take too many states" : proof_.obstacle();
    if (!wants_all && !is_out_of_resources(stop_)) return covered;
    return {.reason = is_out_of_resources(stop_) ? reason_for(stop_) : InconclusiveReason::no_proof,
            .detail = covered.detail,
            .clients = covered.clients};
  }

  sim::CheckResult search(const Scenario& scenario, const sim::Limits& limits) {
    const Scenario suspect = proof_.without_harmless_faults(scenario);
    sim::CheckResult result = sim::check(
        model_factory(suspect, property_, {.dead_ends = proof_.dead_ends(), .census = &census_}),
        model_factory(scenario, property_, ModelOptions::concrete()), {}, limits);
    states_ += result.states;
    last_limit_ = limits.states;
    last_stop_ = result.stop;
    is_tested_ |= is_tested(result.coverage);
    // A fault may be able to strike only in the runs that were left out.
    if (!proof_.dead_ends().empty())
      result.coverage |= proof_.coverage() & ~(property_tested | property_blind);
    return result;
  }

  /// With a few clients that each try once. What it finds is replayed with their real attempts.
  std::optional<Counterexample> search_briefly(std::size_t clients, std::optional<int> preemptions,
                                               std::uint64_t states) {
    const Scenario real = with_clients(loaded_, static_cast<int>(clients));
    for (Scenario& brief : proof_.suspects(with_at_most(real, clients))) {
      for (ClientGroup& group : brief.groups) group.attempts = 1;
      const sim::CheckResult result =
          sim::check(model_factory(brief, property_,
                                   {.dead_ends = proof_.dead_ends(), .preemptions = preemptions}),
                     model_factory(real, property_, ModelOptions::concrete()),
                     {.states_before_corridor = 0}, within(states));
      states_ += result.states;
      if (result.violation) return Counterexample{real, result.violation->schedule};
    }
    return std::nullopt;
  }

  std::optional<Counterexample> guess(const Scenario& scenario, sim::Guessing effort) {
    const Scenario sample = with_at_most(scenario, most_clients_at_random);
    const Scenario suspect = proof_.status() == CrowdProof::Status::proved
                                 ? sample
                                 : proof_.without_harmless_faults(sample);
    const auto model = model_factory(suspect, property_, ModelOptions::random())();
    std::optional<sim::Schedule> schedule = sim::guess(*model, effort, limits_);
    is_tested_ |= is_tested(model->coverage());
    if (!schedule) return std::nullopt;
    return Counterexample{sample, std::move(*schedule)};
  }

  // The crowd's runs need not be real, so only a real one can test the property.
  bool is_proved() {
    if (proof_.status() != CrowdProof::Status::proved) return false;
    if (!is_tested_ && guess(loaded_, testing)) {
      throw std::logic_error("a random run breaks what was proved for any number of clients");
    }
    return is_tested_;
  }

  [[nodiscard]] Finding proved() const {
    // A group of one is never paired with itself.
    const auto size = static_cast<int>(loaded_.clients.size());
    const bool covers_all = is_open_ || (loaded_.groups.size() == 1 && size > 1);
    Finding finding{.verdict = Verdict::holds, .clients = covers_all ? reports::any_number : size};
    note_coverage(finding, loaded_, proof_.coverage());
    return finding;
  }

  [[nodiscard]] static Finding without_violation(const Scenario& scenario,
                                                 const sim::CheckResult& result) {
    if (result.stop != sim::Stop::none) {
      const auto started = static_cast<int>(result.cost / cost_of_client);
      return {.reason = reason_for(result.stop), .clients = started > 2 ? started - 1 : 0};
    }
    if (result.unconfirmed) return {.reason = InconclusiveReason::approximation};
    if (!result.cap.empty()) return {.reason = InconclusiveReason::cap, .detail = result.cap};
    if (!is_tested(result.coverage)) return {.reason = InconclusiveReason::nothing_tested};
    Finding finding{.verdict = Verdict::holds,
                    .clients = static_cast<int>(scenario.clients.size())};
    note_coverage(finding, scenario, result.coverage);
    return finding;
  }

  Finding violated(const Scenario& scenario, const sim::CheckResult& result) {
    return violated({scenario, result.violation.value().schedule}, result.plain_model);
  }

  Finding violated(Counterexample found, std::shared_ptr<sim::Model> plain = {}) {
    if (!shrinks_) return tell_of_loaded(std::move(found));
    const Scenario scenario = found.scenario;
    if (!plain) plain = model_factory(scenario, property_, ModelOptions::concrete())();
    found.schedule = with_fewest_faults(found, *plain);
    return tell_of_loaded(shrunk(std::move(found), loaded_, property_, plain.get()));
  }

  [[nodiscard]] Finding tell_of_loaded(Counterexample found) const {
    if (found.scenario.clients.size() < loaded_.clients.size()) found.scenario = loaded_;
    return tell(found, property_);
  }

  // The search prefers few clients to few faults, because that finds violations sooner.
  sim::Schedule with_fewest_faults(const Counterexample& found, sim::Model& plain) {
    sim::Replay best = sim::replay(plain, found.schedule, sim::Strictness::lenient);
    sim::Limits brief = within(states_for_fewer_faults);
    brief.on_progress = nullptr;
    Scenario milder = found.scenario;
    while (best.faults > 0) {
      milder.max_faults = best.faults - 1;
      const auto violation = search(milder, brief).violation;
      if (!violation) break;
      sim::Replay run = sim::replay(plain, violation->schedule, sim::Strictness::lenient);
      if (!run.violation || run.faults >= best.faults) break;
      best = std::move(run);
    }
    return best.schedule;
  }

  const Scenario& loaded_;
  const std::string& property_;
  const sim::Limits& limits_;
  bool shrinks_;
  bool is_open_;
  CrowdProof proof_;
  world::Census census_;
  std::uint64_t states_ = 0;
  std::uint64_t last_limit_ = 0;
  bool is_tested_ = false;
  sim::Stop last_stop_ = sim::Stop::none;
  sim::Stop stop_ = sim::Stop::none;
};

}  // namespace

Finding check_property(const Scenario& scenario, const std::string& property,
                       const sim::Limits& limits, bool shrink) {
  return Verification(scenario, property, limits, shrink).run();
}

}  // namespace locksim::analysis
