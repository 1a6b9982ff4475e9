#include "models/program/open_orders.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "models/program/journal.hpp"

namespace locksim::program {
namespace {

constexpr double most_orders_tried = 1024;

/// A question other than an order, and its answer.
struct Answered {
  Value question;
  Value answer;
};

/// Ends a trial run that asks what the first run did not.
struct Departure : std::runtime_error {
  Departure() : std::runtime_error("an order makes a difference") {}
};

/// Gives the answers in `log` again for as long as the questions are the same. After that it asks
/// `source` and adds to the log, or with no source throws Departure.
class Repeater : public Oracle {
 public:
  Repeater(std::vector<Answered>& log, Oracle* source, std::function<int(int)> order)
      : log_(log), source_(source), order_(std::move(order)) {}

  bool at_most_zero(const Sum& sum) override {
    return ask("at most zero", sum, 0, [&] { return Value::of_bool(source_->at_most_zero(sum)); })
        .flag;
  }
  int choose(int options) override {
    return static_cast<int>(ask("choose", {}, options, [&] {
                              return Value::of_number(source_->choose(options));
                            }).number.constant);
  }
  int choose_order(int options) override { return order_(options); }
  std::string fresh_token() override {
    return ask("token", {}, 0, [&] { return Value::of_string(source_->fresh_token()); }).text;
  }
  Sum remainder(const Sum& sum, Millis modulus) override {
    return ask("remainder", sum, modulus,
               [&] { return Value::of_number(source_->remainder(sum, modulus)); })
        .number;
  }

 private:
  const Value& ask(const char* kind, const Sum& sum, Millis number,
                   const std::function<Value()>& answer) {
    Value question = Value::of_items({Value::of_string(kind), Value::of_number(sum),
                                      Value::of_number(static_cast<double>(number))});
    if (next_ == log_.size() || log_[next_].question != question) {
      if (source_ == nullptr) throw Departure();
      log_.resize(next_);
      log_.push_back({std::move(question), answer()});
    }
    return log_[next_++].answer;
  }

  std::vector<Answered>& log_;
  Oracle* source_;
  std::function<int(int)> order_;
  std::size_t next_ = 0;
};

/// Gives each open order the answer that `answer` has for its number of options.
void answer_open_orders(TaskState& state, const std::function<int(int)>& answer) {
  for (Frame& frame : state.continuation.frames) {
    for (std::size_t i = 0; i < frame.kinds.size(); ++i) {
      if (frame.kinds[i] != static_cast<char>(Recorded::open_order)) continue;
      std::vector<Value>& order = frame.history[i].items;
      order[0] = Value::of_number(answer(static_cast<int>(order[1].number.constant)));
    }
  }
}

Value outcome_of(TaskState state) {
  answer_open_orders(state, [](int) { return 0; });
  return Value::of_items({std::move(state.continuation).pack(), std::move(state.memories.client),
                          std::move(state.memories.process), std::move(state.memories.ledger)});
}

/// Takes the step with one combination of orders: a number with a digit for each, in the base of
/// its number of options. Nothing if the step asks or fails as the first run did not.
std::optional<TaskState> try_orders(TaskState state, int combination,
                                    const std::vector<int>& orders, std::vector<Answered>& log,
                                    const TaskStep& step) {
  auto expected = orders.begin();
  const auto take_digit = [&](int options) {
    if (expected == orders.end() || *expected++ != options) throw Departure();
    return std::exchange(combination, combination / options) % options;
  };
  answer_open_orders(state, take_digit);
  Repeater oracle(log, nullptr, take_digit);
  try {
    step(state, oracle);
  } catch (const std::runtime_error&) {
    return std::nullopt;  // A mistake is met again in the run that picks this order.
  }
  return state;
}

void add_to(Footprint& footprint, const Footprint& other) {
  footprint.uses_memory |= other.uses_memory;
  footprint.uses_ledger |= other.uses_ledger;
  footprint.checks_passed.insert(other.checks_passed.begin(), other.checks_passed.end());
}

}  // namespace

void step_in_any_order(TaskState& state, Oracle& oracle, const TaskStep& step) {
  std::vector<int> orders;
  const auto leave_open = [&](int options) {
    orders.push_back(options);
    return 0;
  };
  answer_open_orders(state, leave_open);
  const TaskState before = state;
  std::vector<Answered> log;
  Repeater first(log, &oracle, leave_open);
  step(state, first);
  if (orders.empty()) return;

  const double combinations = std::accumulate(orders.begin(), orders.end(), 1.0, std::multiplies());
  const Value outcome = outcome_of(state);
  bool all_alike = combinations <= most_orders_tried;
  for (int combination = 1; all_alike && combination < combinations; ++combination) {
    std::optional<TaskState> tried = try_orders(before, combination, orders, log, step);
    if (tried) add_to(state.memories.footprint, tried->memories.footprint);
    all_alike = tried && outcome_of(std::move(*tried)) == outcome;
  }
  if (all_alike) return;

  const auto pick = [&](int options) { return oracle.choose_order(options); };
  state = before;
  answer_open_orders(state, pick);
  Repeater again(log, &oracle, pick);
  step(state, again);
  for (Frame& frame : state.continuation.frames) {
    std::ranges::replace(frame.kinds, static_cast<char>(Recorded::open_order),
                         static_cast<char>(Recorded::order));
  }
}

}  // namespace locksim::program
