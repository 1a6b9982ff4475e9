#include "tests/unit/trust/reference_explorer.hpp"

#include <boost/pfr/core.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>

#include "models/errors.hpp"
#include "models/properties/claims.hpp"
#include "models/properties/properties.hpp"
#include "models/world/events/events.hpp"
#include "models/world/faults/table.hpp"

namespace locksim::test {
namespace {

using namespace world;

// Further back than any generated program can tell apart.
constexpr Millis long_ago = -40;

void append_word(std::string& text, std::int64_t word) {
  const auto narrow = static_cast<std::int8_t>(std::clamp<std::int64_t>(word, INT8_MIN, INT8_MAX));
  text += static_cast<char>(narrow);
  if (narrow == INT8_MIN || narrow == INT8_MAX) {
    text.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
}

/// Outputs by the whole of their inputs and answers.
class OutputTable final : public OutputCache {
 public:
  const Output* recall(Evaluation& evaluation) override {
    key_.clear();
    for (const std::uint32_t word : evaluation.key()) append_word(key_, word);
    for (auto row = rows_.find(key_); row != rows_.end(); row = rows_.find(key_)) {
      if (row->second.output) return row->second.output.get();
      append_word(key_, evaluation.answer(row->second.query));
    }
    return nullptr;
  }

  const Output& remember(const Evaluation& evaluation, std::unique_ptr<Output> output) override {
    auto answer = evaluation.answers().end() - std::ssize(evaluation.new_queries());
    for (const Query& query : evaluation.new_queries()) {
      rows_[key_].query = query;
      append_word(key_, *answer++);
    }
    return *(rows_[key_].output = std::move(output));
  }

 private:
  struct Row {
    Query query;
    std::unique_ptr<Output> output;
  };
  boost::unordered_flat_map<std::string, Row> rows_;
  std::string key_;
};

/// The numbers behind a state's instants and quantities.
struct Times {
  Millis now = 0;
  std::vector<Range> instants;  ///< One stays open until its event fires.
  std::vector<Millis> quantities;
};

/// Goes through every member of a state by reflection, so that none can be forgotten. It numbers
/// the atoms afresh, as they occur, and writes all down.
class Description {
 public:
  Description(const Times& old, sim::Arena& arena) : times{old.now}, old_(old), arena_(arena) {}

  template <class Member>
  void add(Member& member) {
    if constexpr (std::is_same_v<Member, Term>) {
      append_word(text, member.shape->id);
      Ref* refs = arena_.copy(member.refs, member.shape->slots);
      for (Ref& ref : std::span(refs, member.shape->slots)) ref.id = rename(ref.kind, ref.id);
      member.refs = refs;
    } else if constexpr (std::is_same_v<Member, Instant>) {
      append_word(text, member == no_instant ? 0 : member == any_time ? 1 : 2);
      if (member != no_instant && member != any_time) member = rename(Ref::instant, member);
    } else if constexpr (std::is_scalar_v<Member>) {
      append_word(text, static_cast<std::int64_t>(member));
    } else if constexpr (std::ranges::range<Member>) {
      append_word(text, std::ssize(member));
      for (auto& item : member) add(item);
    } else {
      boost::pfr::for_each_field(member, [this](auto& field) { add(field); });
    }
  }

  [[nodiscard]] int tokens() const { return static_cast<int>(old_names_[Ref::token].size()); }

  std::string text;
  Times times;

 private:
  std::uint32_t rename(Ref::Kind kind, std::uint32_t id) {
    auto& names = old_names_[kind];
    const auto name = static_cast<std::uint32_t>(std::ranges::find(names, id) - names.begin());
    append_word(text, name);
    if (name < names.size()) return name;
    names.push_back(id);
    if (kind == Ref::instant) times.instants.push_back(old_.instants.at(id));
    if (kind == Ref::quantity)
      append_word(text, times.quantities.emplace_back(old_.quantities.at(id)));
    return name;
  }

  const Times& old_;
  sim::Arena& arena_;
  std::array<Few<std::uint32_t, 24>, 3> old_names_;
};

/// Takes one step again and again, until it has made every sequence of choices.
class EveryChoice final : public sim::Step {
 public:
  /// At `times.now`, which `due` becomes.
  void begin(const Times& start, Instant due) {
    times = start;
    now_ = due == any_time ? add({}) : due;
    times.instants[now_] = {times.now, times.now};
    next_choice_ = 0;
  }
  bool has_another() {
    while (!choices_.empty() && choices_.back().min == choices_.back().max) choices_.pop_back();
    if (!choices_.empty()) ++choices_.back().min;
    return !choices_.empty();
  }

  Instant now() override { return now_; }
  Instant whenever() override { return any_time; }
  Instant after(Instant from, Range delay) override {
    const Millis base = times.instants[from].min;
    return add({base + delay.min, std::min(base + delay.max, sim::forever)});
  }
  Instant at(const Sum& point, Millis spread) override {
    const auto time = static_cast<Millis>(std::floor(value_of(point) + 1e-4));
    return add({std::max(time, times.now), std::max(time + spread, times.now)});
  }
  void fix(Instant due) override {
    Range& window = times.instants[due];
    window.min = window.max = draw({std::max(window.min, times.now), window.max});
  }
  Instant lasts(Range duration) override { return after(now_, duration); }
  Sum pick(Range range) override { return static_cast<double>(draw(range)); }
  int choose(const sim::Topic& /*topic*/, int options) override {
    return static_cast<int>(draw({0, options - 1}));
  }
  bool at_most_zero(const Sum& sum) override { return value_of(sum) < 1e-5; }
  Sum remainder(const Sum& sum, Millis modulus) override {
    times.quantities.push_back((std::llround(value_of(sum)) % modulus + modulus) % modulus);
    const auto quantity = static_cast<sim::Variable>(times.quantities.size() - 1);
    return Sum::of_quantity(sim::Summand::Kind::remainder, quantity, {0, modulus - 1});
  }
  sim::Extent bounds(const Sum& sum) override { return {value_of(sum), value_of(sum)}; }

  Times times;

 private:
  Instant add(Range window) {
    times.instants.push_back(window);
    return static_cast<Instant>(times.instants.size() - 1);
  }
  Millis draw(Range range) {
    if (next_choice_ == choices_.size()) choices_.push_back(range);
    return choices_[next_choice_++].min;
  }
  [[nodiscard]] double value_of(const Sum& sum) const {
    double total = 0;
    for (const sim::Summand& part : sum.parts) {
      const bool is_instant = part.kind == sim::Summand::Kind::instant;
      if (is_instant && times.instants[part.variable].min != times.instants[part.variable].max) {
        throw std::logic_error("the rules ask about an instant that is still open");
      }
      total += part.weight * static_cast<double>(is_instant ? times.instants[part.variable].min
                                                            : times.quantities[part.variable]);
    }
    return total + sum.constant;
  }

  Instant now_ = 0;
  std::vector<Range> choices_;  ///< For each: the value being tried, and the last.
  std::size_t next_choice_ = 0;
};

class ReferenceExplorer {
 public:
  ReferenceExplorer(const Scenario& scenario, const ReferenceOptions& options)
      : type_(property_type(kind_of_property(scenario.properties[0]))),
        setup_(scenario, {.newcomers = type_.interests.newcomers, .redis = options.redis}),
        world_(setup_, shapes_),
        steps_left_(static_cast<std::int64_t>(options.most_steps)) {
    if (options.remembers_outputs) world_.cache = std::make_unique<OutputTable>();
    if (type_.interests.claims) track_claims(world_);
    monitor_ = type_.watch(world_, scenario.properties[0]);
  }

  Answer run() {
    try_every_choice({}, any_time, [&] { return begin_run(world_, step_); });
    while (!waiting_.empty() && !violated_) {
      if (steps_left_ < 0) return Answer::too_large;
      const auto [state, times] = std::move(waiting_.back());
      waiting_.pop_back();
      expand(state, times);
    }
    if (violated_) return Answer::violated;
    if (cut_) return Answer::too_large;
    return monitor_->has_tested() ? Answer::holds : Answer::untested;
  }

 private:
  struct Stored {
    State state;
    std::vector<sim::Event> events;
  };

  void expand(std::size_t index, const Times& times) {
    const Stored& stored = states_[index];
    bool can_wait = true;
    for (const sim::Event& event : stored.events) {
      const Range window =
          event.due == any_time ? Range{0, sim::forever} : times.instants[event.due];
      can_wait = can_wait && window.max > times.now;
      if (window.min > times.now) continue;
      try_every_choice(times, event.due, [&] {
        world_.state = stored.state;
        return fire(world_, EventKey::of(event.id), step_);
      });
    }
    if (can_wait) enqueue(index, {times.now + 1, times.instants, times.quantities});
  }

  void try_every_choice(const Times& times, Instant due, const auto& take_step) {
    do {
      --steps_left_;
      const sim::Arena::Mark mark = world_.arena.mark();
      bool is_kept = false;
      step_.begin(times, due);
      try {
        const sim::Outcome outcome = take_step();
        violated_ = violated_ || outcome == sim::Outcome::violation;
        is_kept = outcome == sim::Outcome::going_on && store();
      } catch (const sim::CapReached&) {
        cut_ = true;
      }
      if (!is_kept) world_.arena.release_to(mark);
    } while (step_.has_another());
  }

  /// True if the state is new, apart from its times.
  bool store() {
    State& state = world_.state;
    Description description(step_.times, world_.arena);
    state.globals.next_token = 0;
    description.add(state);
    state.globals.next_token = description.tokens();
    const auto [entry, is_new] = indices_.try_emplace(std::move(description.text), states_.size());
    if (is_new) {
      std::vector<sim::Event>& events = states_.emplace_back(Stored{state}).events;
      for (int actor = 0; actor <= world_.global_actor(); ++actor)
        list_events(world_, actor, events);
      list_faults(world_, events);
    }
    enqueue(entry->second, std::move(description.times));
    return is_new;
  }

  void enqueue(std::size_t index, Times times) {
    std::string key;
    append_word(key, static_cast<std::int64_t>(index));
    for (const Range window : times.instants) {
      append_word(key, std::max(window.min - times.now, window.max < times.now ? long_ago : 0));
      append_word(key, window.max == sim::forever ? long_ago - 1
                                                  : std::max(window.max - times.now, long_ago));
    }
    if (seen_.insert(std::move(key)).second) waiting_.emplace_back(index, std::move(times));
  }

  const PropertyType& type_;
  Setup setup_;
  ShapeTable shapes_;
  World world_;
  std::unique_ptr<Monitor> monitor_;
  EveryChoice step_;
  std::deque<Stored> states_;
  boost::unordered_flat_map<std::string, std::size_t> indices_;
  boost::unordered_flat_set<std::string> seen_;
  std::vector<std::pair<std::size_t, Times>> waiting_;
  std::int64_t steps_left_;
  bool violated_ = false;
  bool cut_ = false;
};

}  // namespace

Answer explore_by_reference(const Scenario& scenario, const ReferenceOptions& options) {
  try {
    return ReferenceExplorer(scenario, options).run();
  } catch (const InputError&) {
    return Answer::refused;
  }
}

}  // namespace locksim::test
