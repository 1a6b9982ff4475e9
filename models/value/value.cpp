#include "models/value/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "models/errors.hpp"

namespace locksim {
namespace {

void write_text(std::string& out, char tag, std::string_view text) {
  out += tag;
  out += fmt::format_int(text.size()).c_str();
  out += ':';
  out += text;
}

void write(std::string& out, const Value& value) {
  switch (value.kind) {
    case Value::Kind::nil:
      out += '_';
      return;
    case Value::Kind::boolean:
      out += value.flag ? 'T' : 'F';
      return;
    case Value::Kind::number:
      return write_text(out, 'n', to_text(value.number));
    case Value::Kind::string:
      return write_text(out, 's', value.text);
    case Value::Kind::table:
      out += '{';
      for (const Value& item : value.items) write(out, item);
      out += '|';
      for (const auto& [key, field] : value.fields) {
        write(out, key);
        write(out, field);
      }
      out += '}';
  }
}

std::string_view read_text(std::string_view& in) {
  std::size_t length = 0;
  const char* colon = std::from_chars(in.data(), in.data() + in.size(), length).ptr;
  const std::string_view text = in.substr(colon - in.data() + 1, length);
  in.remove_prefix(text.data() + text.size() - in.data());
  return text;
}

Sum read_number(std::string_view text) {
  if (auto time = as_time(text)) return *time;
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

Value read(std::string_view& in) {
  const char tag = in.at(0);
  in.remove_prefix(1);
  if (tag == '_') return {};
  if (tag == 'T' || tag == 'F') return Value::of_bool(tag == 'T');
  if (tag == 'n') return Value::of_number(read_number(read_text(in)));
  if (tag == 's') return Value::of_string(std::string(read_text(in)));
  Value table = Value::of_items();
  while (in.at(0) != '|') table.items.push_back(read(in));
  in.remove_prefix(1);
  while (in.at(0) != '}') {
    Value key = read(in);
    table.fields.emplace_back(std::move(key), read(in));
  }
  in.remove_prefix(1);
  return table;
}

}  // namespace

Value Value::of_bool(bool flag) { return {.kind = Kind::boolean, .flag = flag}; }
Value Value::of_number(Sum number) { return {.kind = Kind::number, .number = std::move(number)}; }
Value Value::of_string(std::string text) { return {.kind = Kind::string, .text = std::move(text)}; }
Value Value::of_items(std::vector<Value> items) {
  return {.kind = Kind::table, .items = std::move(items)};
}
Value Value::status(std::string text) { return Value().set("ok", of_string(std::move(text))); }
Value Value::error(std::string text) { return Value().set("err", of_string(std::move(text))); }

const Value& Value::operator[](std::string_view name) const {
  static const Value nil;
  for (const auto& [key, value] : fields) {
    if (key.kind == Kind::string && key.text == name) return value;
  }
  return nil;
}

Value& Value::set(Value key, Value value) {
  kind = Kind::table;
  const auto same = std::ranges::find(fields, key, &std::pair<Value, Value>::first);
  if (same != fields.end()) {
    if (value.is_nil()) {
      fields.erase(same);
    } else {
      same->second = std::move(value);
    }
  } else if (!value.is_nil()) {
    const auto place =
        std::ranges::upper_bound(fields, masked(encode(key)), {},
                                 [](const auto& field) { return masked(encode(field.first)); });
    fields.emplace(place, std::move(key), std::move(value));
  }
  return *this;
}

Value& Value::set(std::string name, Value value) {
  return set(of_string(std::move(name)), std::move(value));
}

std::string encode(const Value& value) {
  std::string out;
  write(out, value);
  return out;
}

Value decode(std::string_view text) { return read(text); }

}  // namespace locksim
