#include "sim/concretize.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "sim/expander.hpp"
#include "sim/timing.hpp"
#include "sim/zone_sums.hpp"

namespace locksim::sim {
namespace {

/// A choice whose value may still depend on the times.
struct OpenChoice {
  std::string_view topic;
  Millis value = 0;
  std::optional<Difference> difference;  ///< The value is this difference of two times,
  std::optional<std::size_t> size;       ///< or this picked number.
};

struct OpenEntry {
  Variable at = 0;
  EventName event;
  std::vector<OpenChoice> choices;
  std::size_t step = 0;  ///< The step of the path during which it came up.
};

/// Runs the path again on its recorded answers, and turns each into a condition on the times.
class Concretizer final : Step, Timings {
 public:
  explicit Concretizer(Model& model) : model_(model) {}

  std::optional<Schedule> run(const Path& path, bool renamed) {
    for (const PathStep& step : path) {
      answers_ = step.transcript;
      choosing_for_ = no_instant;
      if (entries_.empty()) {
        instants_.assign(1, 0);
        entries_.emplace_back();
        model_.start(*this);
      } else {
        fire(step.event);
      }
      if (renamed && &step != &path.back()) rename();
    }
    for (std::size_t size = 0; size < sizes_.size(); ++size) definition_of(size);
    const auto times = problem_.solve();
    return times ? std::optional(schedule(*times)) : std::nullopt;
  }

 private:
  struct Size {
    Range range;
    std::optional<Difference> definition;
  };

  void fire(EventId id) {
    all_events(model_, events_);
    now_ = std::ranges::find(events_, id, &Event::id)->due;
    if (now_ == any_time) now_ = add(problem_.add());
    const Variable at = instants_[now_];
    problem_.require({entries_.back().at, at, 0});
    for (const Event& event : events_) {
      if (event.due == any_time) continue;
      problem_.require({at, instants_[event.due], 0});
      scheduled_.insert(instants_[event.due]);
    }
    OpenEntry entry{.at = at};
    if (auto noted = left_out_.extract(at)) entry = std::move(noted.mapped());
    entry.step = entries_.size();
    if (entry.event.kind.empty()) entry.event = model_.name(id);
    entries_.push_back(std::move(entry));
    model_.fire(id, *this);
  }

  void rename() {
    model_.save(snapshot_, *this);
    std::vector<Variable> instants;
    for (const Instant instant : snapshot_.instants) instants.push_back(instants_[instant]);
    instants_ = std::move(instants);
    std::map<Variable, std::size_t> sizes;
    for (Variable i = 0; i < snapshot_.quantities.size(); ++i) {
      const auto size = size_of_.find(snapshot_.quantities[i]);
      if (size != size_of_.end()) sizes[i] = size->second;
    }
    size_of_ = std::move(sizes);
    model_.reload(std::string(snapshot_.bytes));
  }

  /// Each goes as early as it can, so that whatever it enables comes after it.
  void put_back_left_out(const std::vector<Millis>& times) {
    const auto time_of = [&](const OpenEntry& entry) { return times[entry.at]; };
    const std::size_t steps = entries_.size();
    std::vector<OpenEntry> all;
    for (auto& [at, entry] : left_out_) {
      // An event of the reduced model that did not fire in the path does not fire here either.
      if (entry.event.kind.empty() || scheduled_.contains(at)) continue;
      const auto after_cause = std::span(entries_).subspan(entry.step + 1);
      entry.step +=
          1 + (std::ranges::lower_bound(after_cause, times[at], {}, time_of) - after_cause.begin());
      if (entry.step < steps) all.push_back(std::move(entry));
    }
    std::ranges::move(entries_, std::back_inserter(all));
    std::ranges::stable_sort(
        all, {}, [&](const OpenEntry& entry) { return std::pair(entry.step, time_of(entry)); });
    entries_ = std::move(all);
  }

  Schedule schedule(const std::vector<Millis>& times) {
    put_back_left_out(times);
    Schedule schedule;
    for (const OpenEntry& entry : entries_) {
      schedule.push_back({times[entry.at], entry.event, {}});
      for (OpenChoice choice : entry.choices) {
        if (choice.size) choice.difference = definition_of(*choice.size);
        if (const auto& known = choice.difference) {
          choice.value = times[known->left] - times[known->right];
        }
        schedule.back().choices.push_back({std::string(choice.topic), choice.value});
      }
    }
    return schedule;
  }

  double next_answer() {
    const double answer = answers_.front();
    answers_ = answers_.subspan(1);
    return answer;
  }

  Instant add(Variable variable) {
    instants_.push_back(variable);
    return static_cast<Instant>(instants_.size() - 1);
  }

  OpenEntry& entry_at(Instant due) {
    const Variable at = instants_[due];
    return left_out_.try_emplace(at, OpenEntry{at, {}, {}, entries_.size() - 1}).first->second;
  }

  void note(const OpenChoice& choice) {
    (choosing_for_ == no_instant ? entries_.back() : entry_at(choosing_for_))
        .choices.push_back(choice);
  }

  // A size is `time(left) - time(right)` for two variables.
  void define(Size& size, Difference definition) {
    size.definition = definition;
    problem_.require(definition.left, definition.right, size.range);
    if (size.range.min >= 0) problem_.prefer_small(definition.left, definition.right);
    if (size.range.max <= 0) problem_.prefer_small(definition.right, definition.left);
  }

  Difference definition_of(std::size_t index) {
    if (!sizes_[index].definition) define(sizes_[index], {problem_.add(), 0, 0});
    return sizes_[index].definition.value();
  }

  // A size is defined, where it is first used, as the distance from the oldest instant there to a
  // new variable. The two then cancel, which keeps the problem one that shortest paths can solve.
  void define_by_use(const Summand& use, const Sum& sum) {
    Size& size = sizes_[size_of_.at(use.variable)];
    const Summand* oldest = nullptr;
    for (const Summand& part : sum.parts) {
      if (part.kind != Summand::Kind::instant || std::abs(part.weight) != std::abs(use.weight))
        continue;
      if (oldest == nullptr || instants_[part.variable] < instants_[oldest->variable])
        oldest = &part;
    }
    if (size.definition || oldest == nullptr) return;
    const Variable from = instants_[oldest->variable];
    const Variable shifted = problem_.add();
    define(size, oldest->weight == use.weight ? Difference{shifted, from, 0}
                                              : Difference{from, shifted, 0});
  }

  // A remainder follows from the times, so here it takes whichever value makes the sum smallest.
  Sum in_problem(const Sum& sum) {
    Sum result = sum.constant;
    for (const Summand& part : sum.parts) {
      if (part.kind == Summand::Kind::instant) {
        result.add({.variable = instants_[part.variable], .weight = part.weight});
      } else if (part.kind == Summand::Kind::size) {
        define_by_use(part, sum);
        const Difference size = definition_of(size_of_.at(part.variable));
        result.add({.variable = size.left, .weight = part.weight});
        result.add({.variable = size.right, .weight = -part.weight});
      } else if (part.weight < 0) {
        result.constant += part.weight * static_cast<double>(part.range.max);
      }
    }
    return result;
  }

  Instant now() override { return now_; }
  Instant whenever() override { return any_time; }

  Instant after(Instant from, Range delay) override {
    const Variable variable = problem_.add();
    problem_.require(variable, instants_[from], delay);
    return add(variable);
  }

  Instant at(const Sum& point, Millis spread) override {
    const Instant instant = after(now_, {0, forever});
    const Sum late = Sum::of_instant(instant) - point;
    problem_.require_at_most_zero(in_problem(late - static_cast<double>(spread)));
    problem_.require_at_most_zero(in_problem(late * -1 - (1 - least_positive(late))));
    return instant;
  }

  void fix(Instant due) override {
    note({.topic = remaining_topic, .difference = Difference{instants_[due], instants_[now_], 0}});
  }

  Instant lasts(Range duration) override {
    const Instant end = after(now_, duration);
    problem_.prefer_small(instants_[end], instants_[now_]);
    note({.topic = duration_topic, .difference = Difference{instants_[end], instants_[now_], 0}});
    return end;
  }

  Sum pick(Range /*range*/) override {
    const Range piece{static_cast<Millis>(next_answer()), static_cast<Millis>(next_answer())};
    if (piece.min == piece.max) {
      note({.topic = size_topic, .value = piece.min});
      return static_cast<double>(piece.min);
    }
    note({.topic = size_topic, .size = sizes_.size()});
    size_of_[next_quantity_] = sizes_.size();
    sizes_.push_back({piece, std::nullopt});
    return Sum::of_quantity(Summand::Kind::size, next_quantity_++, piece);
  }

  int choose(const Topic& topic, int /*options*/) override {
    const auto option = static_cast<int>(next_answer());
    if (topic.kind != Topic::Kind::reduction) note({.topic = topic.name, .value = option});
    return option;
  }

  bool at_most_zero(const Sum& sum) override {
    const bool answer = next_answer() != 0;
    problem_.require_at_most_zero(in_problem(answer ? sum : Sum(least_positive(sum)) - sum));
    return answer;
  }

  Sum remainder(const Sum& /*sum*/, Millis modulus) override {
    return Sum::of_quantity(Summand::Kind::remainder, next_quantity_++, {0, modulus - 1});
  }

  Extent bounds(const Sum& /*sum*/) override { return {next_answer(), next_answer()}; }
  [[nodiscard]] bool writes_schedule() const override { return true; }
  void decline(const Topic& topic) override { note({.topic = topic.name}); }
  void stands_for(Instant due, const EventName& name) override { entry_at(due).event = name; }
  void choose_for(Instant due) override { choosing_for_ = due; }

  bool tends_earlier(Instant /*left*/, Instant /*right*/) override { return next_answer() != 0; }
  bool interchangeable(std::span<const std::pair<Instant, Instant>> /*pairs*/) override {
    return false;
  }

  Model& model_;
  TimingProblem problem_;
  std::span<const double> answers_;
  std::vector<Variable> instants_;  ///< The problem's variable for each of the model's instants.
  std::vector<Size> sizes_;
  std::map<Variable, std::size_t> size_of_;
  Variable next_quantity_ = first_new_quantity;
  Instant now_ = 0;
  Instant choosing_for_ = no_instant;
  std::vector<OpenEntry> entries_;
  std::map<Variable, OpenEntry> left_out_;
  std::set<Variable> scheduled_;
  std::vector<Event> events_;
  Snapshot snapshot_;
};

}  // namespace

std::optional<Schedule> concretize(Model& model, const Path& path) {
  if (path.empty()) return std::nullopt;
  return Concretizer(model).run(path, true);
}

std::optional<Schedule> retime(Model& model, const Path& path) {
  return Concretizer(model).run(path, false);
}

}  // namespace locksim::sim
