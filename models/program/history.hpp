#pragma once

#include "models/lua/sandbox.hpp"
#include "models/program/continuation.hpp"

namespace locksim::program {

/// What an item of a frame's history is.
enum class Entry : char {
  answer = 'a',    ///< To an action.
  returned = 'r',  ///< The results of a method that it called.
  raised = 'e',    ///< The error of a method that it called, and where that arose.
  field = 'f',     ///< Read from a memory.
  update = 'u',    ///< Of a table that it took from a memory, by another method or task.
  oracle = 'o',
};

void append(Frame& frame, Entry kind, Value value);

/// Plays a frame's history back to its method. Past the end, it asks the real oracle and records
/// the answers. A history ends where the method stopped, so only new work happens past its end.
class History : public Oracle {
 public:
  explicit History(lua::Sandbox& lua) : lua_(lua) {}

  void rewind(Frame& frame, Oracle& oracle);
  [[nodiscard]] bool replaying() const { return next_ < frame_->history.size(); }
  [[nodiscard]] bool comes_next(Entry kind) const;
  [[nodiscard]] const Value& peek() const { return frame_->history.at(next_); }
  /// The next entry, which must be of this kind.
  Value replay(Entry kind);
  [[noreturn]] void diverged() const;
  void record(Entry kind, Value value);
  Value replay_or_record(Entry kind, const std::function<Value()>& produce);

  bool at_most_zero(const Sum& sum) override;
  int choose(int options) override;
  std::string fresh_token() override;
  Sum remainder(const Sum& sum, Millis modulus) override;

 private:
  lua::Sandbox& lua_;
  Frame* frame_ = nullptr;
  Oracle* oracle_ = nullptr;
  std::size_t next_ = 0;
};

/// Throws CapReached if `next`, which takes the place of `previous`, looks like a counter that
/// will never stop: each of its values would be a new state.
void watch_growth(const Value& previous, const Value& next, const std::string& where);

}  // namespace locksim::program
