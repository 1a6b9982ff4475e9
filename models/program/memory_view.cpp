#include "models/program/memory_view.hpp"

#include <algorithm>

namespace locksim::program {
namespace {

/// Makes the table below the top equal to the one on top, and pops that. Tables inside it that
/// both have stay the same objects.
void overwrite(lua_State* state) {
  luaL_checkstack(state, LUA_MINSTACK, nullptr);
  const int source = lua_gettop(state);
  const int target = source - 1;
  for (lua_pushnil(state); lua_next(state, target) != 0; lua_settop(state, source + 1)) {
    lua_pushvalue(state, source + 1);
    lua_rawget(state, source);
    const bool both_tables = lua_istable(state, -1) && lua_istable(state, -2);
    if (both_tables) overwrite(state);
    lua_pushvalue(state, source + 1);
    both_tables ? lua_pushvalue(state, source + 2) : lua_pushnil(state);
    lua_rawset(state, both_tables ? source : target);
  }
  for (lua_pushnil(state); lua_next(state, source) != 0;) {
    lua_pushvalue(state, -2);
    lua_insert(state, -2);
    lua_rawset(state, target);
  }
  lua_pop(state, 1);
}

}  // namespace

void set_or_clear(Value& table, const std::string& name, Value value) {
  if (table.set(name, std::move(value)).fields.empty()) table = {};
}

void MemoryView::begin(Memories& memories) {
  memories_ = &memories;
  slots_.clear();
  if (values_ != LUA_NOREF) return;
  lua_newtable(lua_.state());
  values_ = lua_.keep();
}

MemoryView::Slot* MemoryView::find(int memory, const std::string& name) {
  const auto found = std::ranges::find_if(slots_, [&](const Slot& slot) {
    return slot.live && slot.memory == memory && slot.name == name;
  });
  return found == slots_.end() ? nullptr : &*found;
}

void MemoryView::keep_in(Slot& slot) {
  lua_State* state = lua_.state();
  slot.is_table = lua_istable(state, -1);
  lua_.push_kept(values_);
  lua_insert(state, -2);
  lua_rawseti(state, -2, static_cast<int>(&slot - slots_.data()));
  lua_pop(state, 1);
}

void MemoryView::push_slot(const Slot& slot) {
  lua_.push_kept(values_);
  lua_rawgeti(lua_.state(), -1, static_cast<int>(&slot - slots_.data()));
  lua_remove(lua_.state(), -2);
}

Value MemoryView::content(const Slot& slot) {
  push_slot(slot);
  Value value = lua_.to_value(-1);
  lua_pop(lua_.state(), 1);
  return value;
}

const Value& MemoryView::stored(const Slot& slot) const {
  Footprint& footprint = memories_->footprint;
  (slot.memory == ledger_memory ? footprint.uses_ledger : footprint.uses_memory) = true;
  if (slot.memory == shared_memory) return memories_->process[slot.name];
  if (slot.memory == ledger_memory) return memories_->ledger[slot.name];
  return memories_->client[std::to_string(slot.memory)][slot.name];
}

void MemoryView::store(const Slot& slot, Value value) {
  memories_->footprint.uses_ledger |= slot.memory == ledger_memory;
  if (slot.memory == ledger_memory)
    return set_or_clear(memories_->ledger, slot.name, std::move(value));
  journal_.watch_growth(stored(slot), value);
  if (slot.memory == shared_memory)
    return set_or_clear(memories_->process, slot.name, std::move(value));
  const std::string object = std::to_string(slot.memory);
  Value fields = memories_->client[object];
  set_or_clear(fields, slot.name, std::move(value));
  set_or_clear(memories_->client, object, std::move(fields));
}

void MemoryView::push_field(int memory, const std::string& name) {
  Slot* slot = find(memory, name);
  if (slot == nullptr) {
    slot = &slots_.emplace_back(Slot{memory, name});
    lua_.push(journal_.replay_or_record(Recorded::field, [&] { return stored(*slot); }));
    keep_in(*slot);
  }
  push_slot(*slot);
}

void MemoryView::set_field(int memory, const std::string& name) {
  lua_.to_value(-1);  // Refuses what cannot be kept while the line is still the right one.
  Slot* slot = find(memory, name);
  if (slot == nullptr) slot = &slots_.emplace_back(Slot{memory, name});
  slot->written = true;
  keep_in(*slot);
}

void MemoryView::push_tables() {
  lua_newtable(lua_.state());
  int count = 0;
  for (const Slot& slot : slots_) {
    if (!slot.live || !slot.is_table) continue;
    lua_.push(Value::of_items({Value::of_number(slot.memory), Value::of_string(slot.name)}));
    lua_rawseti(lua_.state(), -2, ++count);
    push_slot(slot);
    lua_rawseti(lua_.state(), -2, ++count);
  }
}

void MemoryView::write_back() {
  for (const Slot& slot : slots_) {
    if (slot.live && (slot.written || slot.is_table)) store(slot, content(slot));
  }
}

void MemoryView::update(Slot& slot, const Value& value) {
  slot.live = value.kind == Value::Kind::table;
  if (!slot.live) return;
  push_slot(slot);
  lua_.push(value);
  overwrite(lua_.state());
  lua_pop(lua_.state(), 1);
}

void MemoryView::refresh() {
  for (std::size_t place = 0; place < slots_.size(); ++place) {
    Slot& slot = slots_[place];
    slot.live = slot.live && slot.is_table;
    if (!slot.live) continue;
    const Value number = Value::of_number(static_cast<double>(place));
    if (journal_.replaying()) {
      if (!journal_.comes_next(Recorded::update) || journal_.peek().items[0] != number) continue;
      update(slot, journal_.replay(Recorded::update).items[1]);
    } else if (const Value& value = stored(slot); value != content(slot)) {
      journal_.record(Recorded::update, Value::of_items({number, value}));
      update(slot, value);
    }
  }
}

void track_tasks(Value& client_memory, int task, const Action& action) {
  using Kind = Action::Kind;
  if (action.kind != Kind::finish && action.kind != Kind::start_task &&
      action.kind != Kind::stop_task) {
    return;
  }
  Value tasks = client_memory[task_counts];
  if (action.kind == Kind::finish && task == 0) {
    set_or_clear(client_memory, "done", Value::of_bool(true));
  } else {
    const std::string name = std::to_string(action.kind == Kind::finish ? task : action.task);
    const double count = tasks[name].number.constant + (action.kind == Kind::start_task ? 1 : -1);
    const bool running = action.kind != Kind::stop_task && count > 0;
    set_or_clear(tasks, name, running ? Value::of_number(count) : Value());
    set_or_clear(client_memory, task_counts, tasks);
  }
  if (tasks.is_nil() && client_memory["done"].truthy()) client_memory = {};
}

}  // namespace locksim::program
