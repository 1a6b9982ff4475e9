#pragma once

#include <map>
#include <optional>

#include "models/program/memory_view.hpp"
#include "models/program/variables.hpp"

namespace locksim::program {

/// Keeps a loop from making its method's history long, since each step plays all of it back, and
/// from piling up open orders, since each step tries every combination of them.
///
/// If a loop's turns have changed nothing but plain data in local variables, their history is
/// replaced by that data. The next run sets the variables as the first turn starts, and goes on
/// from there. The method cannot tell, so this changes only how long a run or a search takes.
class LoopFolder {
 public:
  LoopFolder(lua::Sandbox& lua, Journal& journal, MemoryView& memory)
      : lua_(lua), journal_(journal), memory_(memory) {}

  /// A run of a method begins.
  void begin();
  /// See Sandbox::on_loop. True if the method must store its fields and be run again.
  bool on_loop(int number);

 private:
  struct Loop {
    int first_turn = 0;        ///< Its number among all the turns of this run; 0 before it.
    std::size_t position = 0;  ///< Of the journal at that turn.
    std::optional<std::string> surroundings;  ///< At that turn, if it was due to be folded.
    bool has_changed_them = false;
  };

  [[nodiscard]] bool holds_order(const Loop& loop) const;
  [[nodiscard]] bool is_due(const Loop& loop) const;
  void start(Loop& loop);
  bool fold(Loop& loop);

  lua::Sandbox& lua_;
  Journal& journal_;
  MemoryView& memory_;
  std::map<std::pair<int, int>, Loop> loops_;  ///< By number and depth in the stack.
  int turns_ = 0;
};

}  // namespace locksim::program
