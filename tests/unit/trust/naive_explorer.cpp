#include "tests/unit/trust/naive_explorer.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>

#include "sim/concrete_step.hpp"

namespace locksim {
namespace {

using namespace sim;

// Further back than any tiny scenario can tell apart.
constexpr Millis long_ago = -60;

/// Windows are relative to the present.
using NaiveState = std::pair<std::string, std::vector<std::pair<Millis, Millis>>>;

class NaiveExplorer final : ConcreteStep, Timings {
 public:
  explicit NaiveExplorer(Model& model) : model_(model) {}

  std::optional<bool> run(std::size_t most_states) {
    for_every_choice([&] {
      reset();
      return model_.start(*this);
    });
    for (; !waiting_.empty() && !violated_; waiting_.pop_front()) {
      if (seen_.size() > most_states) return std::nullopt;
      expand(waiting_.front());
    }
    return violated_ ? std::optional(true) : capped_ ? std::nullopt : std::optional(false);
  }

 private:
  void expand(const NaiveState& state) {
    model_.load(state.first);
    std::vector<Event> events;
    all_events(model_, events);
    NaiveState later = state;
    bool can_wait = true;
    for (auto& [earliest, latest] : later.second) {
      earliest = std::max(earliest - 1, long_ago);
      if (latest != forever) latest = std::max(latest - 1, long_ago);
    }
    for (const Event& event : events) {
      if (event.due != any_time) {
        can_wait = can_wait && state.second[event.due].second > 0;
        later.second[event.due].first = std::max<Millis>(later.second[event.due].first, 0);
        if (state.second[event.due].first > 0) continue;
      }
      for_every_choice([&] { return fire(state, event); });
    }
    if (can_wait) store(std::move(later));
  }

  Outcome fire(const NaiveState& state, const Event& event) {
    reset();
    for (Variable i = 0; i < state.second.size(); ++i) {
      if (i > 0) add({});
      set_window(i, {state.second[i].first, state.second[i].second});
    }
    arrive(event.due, 0);
    model_.rewind();
    return model_.fire(event.id, *this);
  }

  void for_every_choice(const std::function<Outcome()>& step) {
    choices_.clear();
    do {
      next_choice_ = 0;
      try {
        const Outcome outcome = step();
        violated_ = violated_ || outcome == Outcome::violation;
        if (outcome == Outcome::going_on) save();
      } catch (const CapReached&) {
        capped_ = true;
      }
      while (!choices_.empty() && choices_.back().min == choices_.back().max) choices_.pop_back();
      if (!choices_.empty()) ++choices_.back().min;
    } while (!choices_.empty());
  }

  void save() {
    model_.save(snapshot_, *this);
    if (!snapshot_.quantities.empty()) throw CapReached("the naive explorer keeps no quantities");
    NaiveState state{std::string(snapshot_.bytes), {}};
    for (const Instant instant : snapshot_.instants) {
      state.second.emplace_back(window(instant).min, window(instant).max);
    }
    store(std::move(state));
  }

  void store(NaiveState state) {
    if (seen_.insert(state).second) waiting_.push_back(std::move(state));
  }

  Millis draw(std::string_view /*topic*/, Range range) override {
    if (next_choice_ == choices_.size()) choices_.push_back(range);
    return choices_[next_choice_++].min;
  }
  int choose(const Topic& topic, int options) override {
    return static_cast<int>(draw(topic.name, {0, options - 1}));
  }
  Sum pick(Range range) override { return static_cast<double>(draw("", range)); }
  Range place(Range window) override { return window; }
  Instant whenever() override { return any_time; }
  bool tends_earlier(Instant /*left*/, Instant /*right*/) override { return false; }
  bool interchangeable(std::span<const std::pair<Instant, Instant>> /*pairs*/) override {
    return false;
  }

  Model& model_;
  Snapshot snapshot_;
  boost::unordered_flat_set<NaiveState, boost::hash<NaiveState>> seen_;
  std::deque<NaiveState> waiting_;
  std::vector<Range> choices_;  ///< For each: the value being tried, and the last.
  std::size_t next_choice_ = 0;
  bool violated_ = false;
  bool capped_ = false;
};

}  // namespace

std::optional<bool> can_be_violated(sim::Model& model, std::size_t most_states) {
  return NaiveExplorer(model).run(most_states);
}

}  // namespace locksim
