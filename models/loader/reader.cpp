#include "models/loader/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/errors.hpp"
#include "models/loader/setting.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

template <typename Type>
Type value_or_zero(const std::optional<Setting>& value) {
  return value ? std::get<Type>(*value) : Type{};
}

/// For a field that was put in the wrong object: where it belongs.
std::optional<std::string> home_of_field(std::string_view name) {
  for (const Section& candidate : sections()) {
    if (name == "name" || name == "kind") continue;
    if (find_field(candidate.fields, name) == nullptr) continue;
    return candidate.name.empty() ? "It belongs at the top level."
                                  : fmt::format("It belongs in \"{}\".", candidate.name);
  }
  if (find_fault_type(name) != nullptr) return R"(It belongs in "faults".)";
  return std::nullopt;
}

/// The valid name that is spelled the same, or failing that, nearly so.
const std::string* valid_spelling(const std::string& name, const std::vector<std::string>& valid) {
  auto found = std::ranges::find(valid, name);
  if (found == valid.end()) {
    found = std::ranges::find_if(valid,
                                 [&](const std::string& other) { return same_name(other, name); });
  }
  return found == valid.end() ? nullptr : &*found;
}

}  // namespace

Reader::Reader(ReadLog& log, const Node* node, std::string path, std::vector<Field> fields,
               const Place& around)
    : log_(log),
      node_(node),
      path_(std::move(path)),
      fields_(std::move(fields)),
      place_(node != nullptr ? node->place : around) {
  if (node_ == nullptr || node_->kind == Node::Kind::object) return;
  malformed_ = true;
  const std::string example =
      fields_.empty()
          ? "{ }"
          : fmt::format("{{ \"{}\": {} }}", fields_.front().name, example_value(fields_.front()));
  log_.mistakes.add(place_, path_, fmt::format("this must be an object, such as {}.", example));
}

Reader Reader::open(const std::string& name) const {
  return {log_, given(name), field_path(path_, name), section(name).fields, place_};
}

void Reader::reject_unknown(std::vector<std::string> others, std::string_view what) const {
  if (node_ == nullptr || malformed_) return;
  std::vector<std::string> valid = names_of(fields_);
  std::ranges::move(others, std::back_inserter(valid));
  for (const Node& member : node_->children) {
    if (std::ranges::count(valid, member.key) > 0) continue;
    const std::string remedy = home_of_field(member.key).value_or(suggestion(member.key, valid));
    complain(member.key, fmt::format("unknown {}. {}", what, remedy));
  }
}

const Node* Reader::given(std::string_view name) const {
  return node_ != nullptr ? node_->find(name) : nullptr;
}

void Reader::complain(std::string_view name, std::string_view complaint) const {
  const Node* member = given(name);
  log_.mistakes.add(member != nullptr ? member->place : place_,
                    name.empty() ? path_ : field_path(path_, name), complaint);
}

const Field& Reader::field(std::string_view name) const {
  const Field* declared = find_field(fields_, name);
  if (declared == nullptr) throw std::logic_error(fmt::format("{} is not declared", name));
  return *declared;
}

std::optional<Setting> Reader::parse(const Field& declared, const Node& node) const {
  if (!node.is_scalar()) {
    complain(declared.name,
             fmt::format("this must be one value, such as {}.{}", example_value(declared),
                         declared.required() ? "" : " Leave the field out for its default."));
    return std::nullopt;
  }
  try {
    return parse_setting(declared, node.text);
  } catch (const InputError& error) {
    complain(declared.name, error.what());
    return std::nullopt;
  }
}

std::optional<Setting> Reader::peek(const std::string& name) const {
  const Node* node = given(name);
  return node != nullptr ? parse(field(name), *node) : std::nullopt;
}

std::optional<Setting> Reader::read(const std::string& name,
                                    const std::optional<Setting>& derived) {
  const Field& declared = field(name);
  std::optional<Setting> value = peek(name);
  if (!value && (derived || !declared.fallback.empty())) {
    try {
      value =
          parse_setting(declared, derived ? format_setting(declared, *derived) : declared.fallback);
    } catch (const InputError& error) {
      complain(name, fmt::format("its default cannot be used here: {}", error.what()));
    }
  } else if (given(name) == nullptr && declared.required() && !malformed_) {
    complain(name, fmt::format("this is required. {}: add, say, \"{}\": {}.", declared.help, name,
                               example_value(declared)));
  }
  record(declared, value);
  return value;
}

void Reader::record(const Field& declared, const std::optional<Setting>& value) {
  const std::string path = field_path(path_, declared.name);
  const std::string spelling = value ? format_setting(declared, *value) : declared.if_absent;
  Reading& reading = log_.readings.emplace_back(
      Reading{{path, spelling, given(declared.name) == nullptr}, declared.name});
  if (!value) return;
  if (declared.type == FieldType::range) {
    reading.time = {path, std::get<Range>(*value), true};
  } else if (declared.type == FieldType::duration) {
    const auto length = static_cast<Millis>(std::get<double>(*value));
    reading.time = {path, {length, length}, false};
  }
  const bool is_literal = declared.type == FieldType::flag || declared.type == FieldType::number ||
                          (declared.type == FieldType::integer && std::get<double>(*value) >= 0);
  resolved_.member(declared.name) = {is_literal ? Node::Kind::literal : Node::Kind::text,
                                     declared.name, spelling};
}

Millis Reader::duration(const std::string& name, const std::optional<Setting>& derived) {
  return static_cast<Millis>(value_or_zero<double>(read(name, derived)));
}

int Reader::integer(const std::string& name, const std::optional<Setting>& derived) {
  return static_cast<int>(value_or_zero<double>(read(name, derived)));
}

std::string Reader::text(const std::string& name, const std::optional<Setting>& derived) {
  return value_or_zero<std::string>(read(name, derived));
}

std::optional<Range> Reader::range(const std::string& name, const std::optional<Setting>& derived) {
  const std::optional<Setting> value = read(name, derived);
  return value ? std::optional(std::get<Range>(*value)) : std::nullopt;
}

int Reader::choice(const std::string& name, const std::optional<Setting>& derived) {
  const std::vector<std::string>& options = field(name).options;
  const auto found = std::ranges::find(options, text(name, derived));
  return found == options.end() ? 0 : static_cast<int>(found - options.begin());
}

std::vector<std::string> Reader::given_names(const Field& declared, const Node& node) const {
  std::vector<std::string> list;
  if (node.is_scalar() && node.is_override()) {
    list = split(node.text, ',');
  } else {
    for (const Node* entry : node.entries()) list.push_back(entry->is_scalar() ? entry->text : "");
  }
  for (std::string& name : list) name = std::string(trimmed(name));
  if (std::ranges::count(list, "") > 0) {
    complain(declared.name,
             fmt::format("this must be a list of names, such as {}.", example_value(declared)));
  } else if (std::ssize(list) < declared.least) {
    complain(declared.name, "this list is empty. Add to it, or leave the field out.");
  } else if (std::ssize(list) > declared.most) {
    complain(declared.name,
             fmt::format("this list has {} entries. The limit is {}.", list.size(), declared.most));
  } else {
    return list;
  }
  return {};
}

std::vector<std::string> Reader::names(const std::string& name,
                                       const std::vector<std::string>& derived,
                                       const std::vector<std::string>& valid) {
  const Field& declared = field(name);
  const Node* node = given(name);
  std::vector<std::string> list;
  if (node == nullptr) {
    list = declared.fallback.empty() ? derived : std::vector{declared.fallback};
  } else {
    for (const std::string& entry : given_names(declared, *node)) {
      const std::string* spelling = valid.empty() ? &entry : valid_spelling(entry, valid);
      if (spelling == nullptr) {
        complain(name,
                 fmt::format("{} is unknown. {}", in_quotes(entry), suggestion(entry, valid)));
      } else if (std::ranges::count(list, *spelling) == 0) {
        list.push_back(*spelling);
      } else if (valid.empty()) {
        complain(name, fmt::format("{} is listed twice. Keep one of the two.", in_quotes(entry)));
      }
    }
  }
  log_.readings.push_back(
      {{field_path(path_, name), fmt::format("{}", fmt::join(list, ", ")), node == nullptr}, name});
  if (!list.empty()) {
    Node& entries = resolved_.member(name);
    entries.kind = Node::Kind::list;
    for (const std::string& entry : list) entries.children.push_back({Node::Kind::text, "", entry});
  }
  return list;
}

}  // namespace locksim
