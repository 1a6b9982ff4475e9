#include "models/loader/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/errors.hpp"
#include "sim/text/text.hpp"

namespace locksim {

const Node* Node::find(std::string_view name) const {
  if (kind != Kind::object) return nullptr;
  const auto found = std::ranges::find(children, name, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

std::vector<const Node*> Node::entries() const {
  if (kind != Kind::list) return {this};
  std::vector<const Node*> all;
  all.reserve(children.size());
  for (const Node& child : children) all.push_back(&child);
  return all;
}

Node& Node::member(std::string_view name) {
  const auto found = std::ranges::find(children, name, &Node::key);
  if (found != children.end()) return *found;
  return children.emplace_back(Node{.kind = Kind::object, .key = std::string(name)});
}

void Node::erase(std::string_view name) {
  std::erase_if(children, [&](const Node& child) { return child.key == name; });
}

void Mistakes::add(const Place& place, std::string_view field, std::string_view complaint) {
  constexpr std::size_t most_mistakes = 50;
  constexpr std::size_t longest_place = 120;
  std::string line = origin_;
  if (!place.option.empty()) {
    line += ": " + place.option.substr(0, longest_place);
  } else if (place.line > 0) {
    line += fmt::format(":{}", place.line);
  }
  if (!field.empty()) line += fmt::format(": {}", field.substr(0, longest_place));
  line = printable(fmt::format("{}: {}", line, complaint));
  // Groups of clients share settings, so one mistake can be met several times.
  if (std::ranges::count(lines_, line, &std::pair<int, std::string>::second) > 0) return;
  lines_.emplace_back(place.line, std::move(line));
  if (lines_.size() == most_mistakes) raise();
}

void Mistakes::raise() const {
  auto lines = lines_;
  std::ranges::stable_sort(lines, {}, &std::pair<int, std::string>::first);
  std::string message;
  for (const auto& line : lines) message += (message.empty() ? "" : "\n") + line.second;
  throw InputError(message);
}

std::string field_path(std::string_view parent, std::string_view name) {
  return parent.empty() ? std::string(name) : fmt::format("{}.{}", parent, name);
}

}  // namespace locksim
