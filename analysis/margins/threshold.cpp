#include "analysis/margins/threshold.hpp"

#include <algorithm>

namespace locksim::analysis {
namespace {

/// Hints can creep down a millisecond at a time, so only this many are taken at their word.
constexpr int trusted_hints = 5;
constexpr std::int64_t gallop = 8;
constexpr std::int64_t walk_factor = 4;

class Bisection {
 public:
  explicit Bisection(const Probe& probe) : probe_(probe) {}

  /// The value last asked about becomes its side of the threshold.
  Answer ask(std::int64_t value) {
    if (found_.stopped) return Answer::stop;
    const auto known = found_.checked.find(value);
    const Sample sample = known == found_.checked.end() ? probe_(value) : Sample{known->second};
    found_.checked[value] = sample.answer;
    found_.stopped = sample.answer == Answer::stop;
    if (sample.answer == Answer::holds) found_.holds = value;
    if (sample.answer == Answer::violated) {
      found_.violated = value;
      hint_ = sample.hint;
    }
    return sample.answer;
  }

  /// `mild` holds or is just out of range; `harsh` does not hold.
  void narrow(std::int64_t mild, std::int64_t harsh) {
    const std::int64_t sign = harsh > mild ? 1 : -1;
    // If the first hint is just the value that was tried, later hints will be no better.
    hints_help_ = hint_ != harsh;
    const std::int64_t first_doubt = close_in(sign * mild, sign * harsh, sign, Answer::holds);
    if (found_.violated && sign * *found_.violated > first_doubt) {
      close_in(first_doubt, sign * *found_.violated, sign, Answer::unknown);
    }
  }

  [[nodiscard]] const Threshold& found() const { return found_; }

 private:
  /// Works on values times `sign`, so that harsher is higher. Returns the lowest that answers worse
  /// than `acceptable`.
  std::int64_t close_in(std::int64_t low, std::int64_t high, std::int64_t sign, Answer acceptable) {
    int hints_taken = 0;
    std::int64_t stride = 1;
    while (high - low > 1 && !found_.stopped) {
      const bool guided = hints_help_ && hint_ && sign * *hint_ > low;
      const std::int64_t top = guided ? std::min(sign * *hint_, high) : high;
      // A third of the way down, not half: a violation is found faster than a proof.
      const std::int64_t third = std::max<std::int64_t>((top - low) / 3, 1);
      const std::int64_t guess =
          std::max(top - (guided ? std::min(stride, third) : third), low + 1);
      const Answer answer = ask(sign * guess);
      if (answer == Answer::holds || answer == acceptable) {
        low = guess;
        continue;
      }
      high = guess;
      const bool leads_on = hint_ && sign * *hint_ < guess && ++hints_taken <= trusted_hints;
      stride = leads_on ? 1 : std::min(stride * gallop, high - low);
    }
    return high;
  }

  const Probe& probe_;
  Threshold found_;
  std::optional<std::int64_t> hint_;
  bool hints_help_ = true;
};

}  // namespace

Threshold find_threshold(std::int64_t mildest, std::int64_t harshest, const Probe& probe) {
  Bisection search(probe);
  if (search.ask(harshest) != Answer::holds) {
    search.narrow(harshest >= mildest ? mildest - 1 : mildest + 1, harshest);
  }
  return search.found();
}

Threshold find_change(std::int64_t start, std::int64_t first_end, std::int64_t second_end,
                      const Probe& probe) {
  Bisection search(probe);
  const Answer at_start = search.ask(start);
  if (at_start != Answer::holds && at_start != Answer::violated) return search.found();
  for (const std::int64_t end : {first_end, second_end}) {
    search.ask(start);
    for (std::int64_t value = start; value != end;) {
      const std::int64_t last = value;
      value = end < start ? std::max(value / walk_factor, end)
                          : std::min(std::max<std::int64_t>(value * walk_factor, 1), end);
      const Answer answer = search.ask(value);
      if (answer == at_start) continue;
      if (answer != Answer::holds && answer != Answer::violated) break;
      const bool started_safe = at_start == Answer::holds;
      search.narrow(started_safe ? last : value, started_safe ? value : last);
      return search.found();
    }
  }
  return search.found();
}

}  // namespace locksim::analysis
