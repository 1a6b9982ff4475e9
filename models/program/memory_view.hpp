#pragma once

#include "models/program/journal.hpp"
#include "models/program/program.hpp"

namespace locksim::program {

inline constexpr int shared_memory = -1;
inline constexpr int ledger_memory = -2;
/// The field of a client's memory that belongs to no object: see track_tasks.
inline constexpr const char* task_counts = "tasks";

/// The fields of `self`, `shared` and `ledger` that one run of a method has touched.
/// A memory's number is its object's, or one of those above.
class MemoryView {
 public:
  MemoryView(lua::Sandbox& lua, Journal& journal) : lua_(lua), journal_(journal) {}

  void begin(Memories& memories);
  Footprint& footprint() { return memories_->footprint; }
  void push_field(int memory, const std::string& name);
  /// Takes the value from the top of the stack.
  void set_field(int memory, const std::string& name);
  /// Pushes a list in which each field that holds a table has {memory, name} and then that table.
  void push_tables();
  /// Stores what changed since the method last went on.
  void write_back();
  /// The method goes on after others may have run: forgets plain fields, and updates in place the
  /// tables to which it may still refer.
  void refresh();

 private:
  struct Slot {
    int memory = 0;
    std::string name;
    bool live = true;
    bool written = false;
    bool is_table = false;
  };

  Slot* find(int memory, const std::string& name);
  void keep_in(Slot& slot);
  void push_slot(const Slot& slot);
  Value content(const Slot& slot);
  [[nodiscard]] const Value& stored(const Slot& slot) const;
  void store(const Slot& slot, Value value);
  void update(Slot& slot, const Value& value);

  lua::Sandbox& lua_;
  Journal& journal_;
  Memories* memories_ = nullptr;
  std::vector<Slot> slots_;
  int values_ = LUA_NOREF;  ///< Each slot's Lua value, by its place.
};

/// Sets a field of a table that is nil when it is empty.
void set_or_clear(Value& table, const std::string& name, Value value);

/// Counts the client's tasks as they start and end, and clears its memory once none can read it,
/// so that finished clients are all alike. `task` has just come to `action`.
void track_tasks(Value& client_memory, int task, const Action& action);

}  // namespace locksim::program
