#include "models/program/loop_folder.hpp"

#include <utility>

namespace locksim::program {
namespace {

/// Folding costs about as much as playing back this many items.
constexpr std::size_t items_worth_folding = 24;

int stack_depth(lua_State* state) {
  lua_Debug frame;
  int depth = 0;
  while (lua_getstack(state, depth, &frame) != 0) ++depth;
  return depth;
}

}  // namespace

void LoopFolder::begin() {
  loops_.clear();
  turns_ = 0;
}

bool LoopFolder::on_loop(int number) {
  const std::pair key{std::abs(number), stack_depth(lua_.state())};
  if (number < 0) {
    loops_[key] = {};
    return false;
  }
  ++turns_;
  const auto loop = loops_.find(key);
  if (loop == loops_.end()) return false;
  if (loop->second.first_turn != 0) return fold(loop->second);
  start(loop->second);
  return false;
}

bool LoopFolder::holds_order(const Loop& loop) const {
  return journal_.holds(Recorded::open_order, loop.position) ||
         journal_.holds(Recorded::order, loop.position);
}

// Folding can decide at which step an order is picked. What a search finds must replay, so a
// concrete run folds beside an open order only when a search would, or could not have come so far.
bool LoopFolder::is_due(const Loop& loop) const {
  if (holds_order(loop)) return true;
  return !lua_.searching && journal_.size() >= loop.position + items_worth_folding &&
         (!journal_.holds(Recorded::open_order, 0) || journal_.is_beyond_search());
}

void LoopFolder::start(Loop& loop) {
  loop = {turns_, journal_.position()};
  if (is_due(loop)) loop.surroundings = read_variables(lua_, memory_).surroundings;
  if (!journal_.comes_next(Recorded::turns) || journal_.peek().items[0].number != Sum(turns_))
    return;
  set_variables(lua_, journal_.replay(Recorded::turns).items[1]);
  memory_.refresh();
}

bool LoopFolder::fold(Loop& loop) {
  if (journal_.replaying() || loop.has_changed_them || !is_due(loop)) return false;
  // The next run reads the surroundings. A loop that is only long can wait for the next step's.
  if (!loop.surroundings) return holds_order(loop);
  Variables now = read_variables(lua_, memory_);
  loop.has_changed_them = now.surroundings != loop.surroundings;
  if (loop.has_changed_them) return false;
  const Value answers = Value::of_number(journal_.answers(loop.position));
  journal_.truncate(loop.position);
  journal_.record(Recorded::turns, Value::of_items({Value::of_number(loop.first_turn),
                                                    std::move(now.data), answers}));
  return true;
}

}  // namespace locksim::program
