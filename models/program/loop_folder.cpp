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

Variables LoopFolder::variables() {
  lua_State* state = lua_.state();
  lua_newtable(state);
  memory_.push_tables();
  lua_rawseti(state, -2, 1);
  lua_.push_key_orders();
  lua_rawseti(state, -2, 2);
  return read_variables(lua_);
}

void LoopFolder::start(Loop& loop) {
  loop = {turns_, journal_.position()};
  if (journal_.size() >= loop.position + items_worth_folding)
    loop.surroundings = variables().surroundings;
  if (!journal_.comes_next(Recorded::turns) || journal_.peek().items[0].number != Sum(turns_))
    return;
  set_variables(lua_, journal_.replay(Recorded::turns).items[1]);
  memory_.refresh();
}

bool LoopFolder::fold(Loop& loop) {
  if (journal_.replaying() || !loop.surroundings) return false;
  Variables now = variables();
  if (now.surroundings != std::exchange(loop.surroundings, std::nullopt)) return false;
  journal_.truncate(loop.position);
  journal_.record(Recorded::turns,
                  Value::of_items({Value::of_number(loop.first_turn), std::move(now.data)}));
  return true;
}

}  // namespace locksim::program
