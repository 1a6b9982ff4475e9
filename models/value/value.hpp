#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/value/atoms.hpp"

namespace locksim {

/// Plain data, as Lua and Redis both understand it: what programs remember, send and receive.
/// A Redis reply is nil, a number (integer), a string (bulk), a table of items (array),
/// {ok = text} (status) or {err = text} (error).
struct Value {
  enum class Kind : std::uint8_t { nil, boolean, number, string, table };

  Kind kind = Kind::nil;
  bool flag = false;
  Sum number;                                   ///< Constant, unless it is a time.
  std::string text;                             ///< May hold marks: see atoms.hpp.
  std::vector<Value> items;                     ///< Keys 1, 2, ...
  std::vector<std::pair<Value, Value>> fields;  ///< Other keys, sorted by their masked encoding.

  static Value of_bool(bool flag);
  static Value of_number(Sum number);
  static Value of_string(std::string text);
  static Value of_items(std::vector<Value> items = {});
  static Value status(std::string text);
  static Value error(std::string text);

  [[nodiscard]] bool is_nil() const { return kind == Kind::nil; }
  [[nodiscard]] bool is_error() const { return !(*this)["err"].is_nil(); }
  /// As in Lua: everything but nil and false.
  [[nodiscard]] bool truthy() const { return kind == Kind::boolean ? flag : !is_nil(); }

  /// The field with this name, or nil.
  const Value& operator[](std::string_view name) const;
  /// Sets a field, keeping their order; nil removes it. Makes this value a table.
  Value& set(Value key, Value value);
  Value& set(std::string name, Value value);

  bool operator==(const Value&) const = default;
};

/// A text form in which equal values are equal strings, and marks stay as they are.
std::string encode(const Value& value);
Value decode(std::string_view text);

}  // namespace locksim
