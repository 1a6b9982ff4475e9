#include "sim/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/concrete_step.hpp"

namespace locksim::sim {
namespace {

constexpr std::size_t most_hasty_steps = 2000;

class Replayer final : ConcreteStep {
 public:
  Replayer(Model& model, Strictness strictness, std::string hasty = {})
      : model_(model), exact_(strictness == Strictness::exact), hasty_(std::move(hasty)) {}

  Replay run(const Schedule& schedule) {
    reset();
    begin({.choices = schedule.empty() ? std::vector<Choice>() : schedule[0].choices});
    end(model_.start(*this));
    most_steps_ = 4 * schedule.size() + (hasty_.empty() ? 0 : most_hasty_steps);
    auto hasty_entries = std::ranges::count_if(
        schedule, [&](const Entry& entry) { return entry.event.actor == hasty_; });
    for (std::size_t i = 1; i < schedule.size() && going_on(); ++i) {
      const Entry& entry = schedule[i];
      is_hurrying_ = !hasty_.empty() && hasty_entries == 0;
      if (entry.event.actor == hasty_) --hasty_entries;
      const std::string problem = play(entry);
      if (exact_ && !problem.empty()) {
        result_.divergence =
            fmt::format("step {} ({} at {} ms) {}", i, to_string(entry.event), entry.at, problem);
        return std::move(result_);
      }
    }
    result_.violation = outcome_ == Outcome::violation;
    if (!result_.violation) result_.divergence = "the run ends without the violation";
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool going_on() const {
    return outcome_ == Outcome::going_on && result_.schedule.size() <= most_steps_;
  }

  [[nodiscard]] Range window_of(const Event& event) const {
    return event.due == any_time ? Range{0, forever} : window(event.due);
  }

  [[nodiscard]] Millis latest(const Event& event) const {
    const Range window = window_of(event);
    const bool hurries =
        is_hurrying_ && window.max < forever && model_.name(event.id).actor == hasty_;
    return hurries ? std::max(window.min, time()) : window.max;
  }

  std::string play(const Entry& entry) {
    if (entry.at < time() || entry.at >= forever / 2) return "is out of order";
    for (;;) {
      all_events(model_, events_);
      const auto urgent = std::ranges::min_element(
          events_, {}, [this](const Event& event) { return latest(event); });
      if (urgent == events_.end() || latest(*urgent) >= entry.at) break;
      if (exact_)
        return fmt::format("comes after \"{}\" was due", to_string(model_.name(urgent->id)));
      fire(*urgent, {latest(*urgent), model_.name(urgent->id), {}});
      if (!going_on()) return {};
    }
    const auto event = std::ranges::find_if(events_, [&](const Event& candidate) {
      const Range window = window_of(candidate);
      return window.min <= entry.at && model_.name(candidate.id) == entry.event;
    });
    if (event == events_.end()) return "cannot happen then";
    fire(*event, entry);
    return misfit_ || !unused_.empty() ? "makes a choice that is not open to it" : "";
  }

  void fire(Event event, const Entry& entry) {
    std::vector<Event> faults;
    model_.faults(faults);
    result_.faults += static_cast<int>(std::ranges::count(faults, event.id, &Event::id));
    arrive(event.due, entry.at);
    begin(entry);
    result_.path.back().event = event.id;
    end(model_.fire(event.id, *this));
  }

  void begin(const Entry& entry) {
    unused_ = entry.choices;
    misfit_ = false;
    result_.path.emplace_back();
    result_.schedule.push_back({entry.at, entry.event, {}});
  }

  void end(Outcome outcome) {
    outcome_ = outcome;
    drop_plain_choices(result_.schedule.back().choices);
  }

  void note(double answer) { result_.path.back().transcript.push_back(answer); }

  Sum pick(Range range) override {
    note(static_cast<double>(range.min));
    note(static_cast<double>(range.max));
    return ConcreteStep::pick(range);
  }

  bool at_most_zero(const Sum& sum) override {
    const bool answer = ConcreteStep::at_most_zero(sum);
    note(answer ? 1 : 0);
    return answer;
  }

  Extent bounds(const Sum& sum) override {
    const Extent value = ConcreteStep::bounds(sum);
    note(value.min);
    note(value.max);
    return value;
  }

  Instant whenever() override { return any_time; }
  Range place(Range window) override { return window; }

  Millis draw(std::string_view topic, Range range) override {
    Millis value = std::clamp<Millis>(0, range.min, range.max);
    const auto listed = std::ranges::find(unused_, topic, &Choice::topic);
    if (listed != unused_.end()) {
      value = std::clamp(listed->value, range.min, range.max);
      misfit_ |= value != listed->value;
      unused_.erase(listed);
    }
    result_.schedule.back().choices.push_back({std::string(topic), value});
    return value;
  }

  int choose(const Topic& topic, int options) override {
    const auto option = static_cast<int>(draw(topic.name, {0, options - 1}));
    if (topic.kind == Topic::Kind::fault && option != 0) ++result_.faults;
    note(option);
    return option;
  }

  Model& model_;
  bool exact_;
  std::string hasty_;  ///< After this actor's last entry, its events come as early as they can.
  bool is_hurrying_ = false;
  std::size_t most_steps_ = 0;
  std::vector<Event> events_;
  std::vector<Choice> unused_;
  bool misfit_ = false;
  Outcome outcome_ = Outcome::going_on;
  Replay result_;
};

}  // namespace

Replay replay(Model& model, const Schedule& schedule, Strictness strictness) {
  return Replayer(model, strictness).run(schedule);
}

Replay adapt(Model& model, const Schedule& schedule) {
  Replay run = replay(model, schedule, Strictness::lenient);
  for (const std::string& actor : actors_of(schedule)) {
    if (!run.violation) run = Replayer(model, Strictness::lenient, actor).run(schedule);
  }
  return run;
}

}  // namespace locksim::sim
