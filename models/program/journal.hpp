#pragma once

#include "models/lua/sandbox.hpp"
#include "models/program/continuation.hpp"

namespace locksim::program {

/// What an item of a frame's history is.
enum class Recorded : char {
  answer = 'a',    ///< To an action.
  returned = 'r',  ///< The results of a method that it called.
  raised = 'e',    ///< The error of a method that it called, and where that arose.
  field = 'f',     ///< Read from a memory.
  update = 'u',    ///< Of a table that it took from a memory, by another method or task.
  oracle = 'o',
  open_order = 'q',  ///< {answer, options} of an order that has made no difference so far.
  order = 'p',       ///< The same, once it has been picked.
  turns = 't',       ///< {first turn, variables, answers} of a folded loop: see loop_folder.hpp.
};

void append(Frame& frame, Recorded kind, Value value);

/// Plays a frame's history back to its method. Past the end, it asks the real oracle and records
/// the answers. A history ends where the method stopped, so only new work happens past its end.
class Journal : public Oracle {
 public:
  explicit Journal(lua::Sandbox& lua) : lua_(lua) {}

  void rewind(Frame& frame, Oracle& oracle);
  /// How many items have been played back or recorded in this run.
  [[nodiscard]] std::size_t position() const { return next_; }
  [[nodiscard]] std::size_t size() const { return frame_->history.size(); }
  [[nodiscard]] bool replaying() const { return next_ < size(); }
  [[nodiscard]] bool comes_next(Recorded kind) const;
  [[nodiscard]] const Value& peek() const { return frame_->history.at(next_); }
  /// The next item, which must be of this kind.
  Value replay(Recorded kind);
  [[noreturn]] void diverged() const;
  void record(Recorded kind, Value value);
  Value replay_or_record(Recorded kind, const std::function<Value()>& produce);
  /// Whether an item from this position on is of this kind.
  [[nodiscard]] bool holds(Recorded kind, std::size_t position) const;
  /// How many actions and calls the items from this position on answer, folded ones included.
  [[nodiscard]] int answers(std::size_t position) const;
  /// Whether a search would have met its cap on one call of a method by now.
  [[nodiscard]] bool is_beyond_search() const;
  /// Forgets the items from this position on.
  void truncate(std::size_t position);

  bool at_most_zero(const Sum& sum) override;
  int choose(int options) override;
  int choose_order(int options) override;
  std::string fresh_token() override;
  Sum remainder(const Sum& sum, Millis modulus) override;

  /// In a search, throws CapReached if `next`, which takes the place of `previous`, looks like a
  /// counter that will never stop: each of its values would be a new state.
  void watch_growth(const Value& previous, const Value& next) const;
  /// Throws CapReached if a task with these frames may take no further step.
  void require_room(const std::vector<Frame>& frames) const;

 private:
  [[noreturn]] void refuse_long_run() const;

  lua::Sandbox& lua_;
  Frame* frame_ = nullptr;
  Oracle* oracle_ = nullptr;
  std::size_t next_ = 0;
};

}  // namespace locksim::program
