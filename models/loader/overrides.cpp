#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "models/loader/document.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

constexpr std::size_t longest_override_path = 8;

bool is_index(std::string_view part) {
  return !part.empty() && part.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Whether `part` names this entry of a list, by its index or as a group's name.
bool names_entry(std::string_view part, const Node& entry, std::size_t index) {
  const Node* name = entry.find("name");
  return part == std::to_string(index) || (name != nullptr && trimmed(name->text) == part);
}

class Override {
 public:
  Override(Node value, Mistakes& mistakes) : value_(std::move(value)), mistakes_(mistakes) {}

  void apply(Node& node, std::span<const std::string> path, int depth) {
    if (path.empty()) {
      std::string key = std::move(node.key);
      node = value_;
      node.key = std::move(key);
    } else if (node.kind == Node::Kind::list) {
      apply_to_list(node, path, depth);
    } else if (node.kind != Node::Kind::object) {
      complain(fmt::format("{} holds one value, and has no field {}.", in_quotes(node.key),
                           in_quotes(path.front())));
    } else if (depth > 0 && stands_for_list(node, path)) {
      Node only = std::exchange(node, {Node::Kind::list, node.key, "", node.place});
      if (!only.children.empty() || only.place.option != value_.place.option) {
        node.children.push_back(std::move(only));
      }
      apply_to_list(node, path, depth);
    } else {
      apply_to_object(node, path, depth);
    }
  }

 private:
  [[nodiscard]] bool removes() const { return value_.kind == Node::Kind::null; }
  void complain(std::string_view complaint) { mistakes_.add(value_.place, "", complaint); }

  /// One group of clients, or one fault's settings, can be addressed as a list of one.
  static bool stands_for_list(const Node& node, std::span<const std::string> path) {
    return is_index(path.front()) || (path.size() > 1 && names_entry(path.front(), node, 0));
  }

  void apply_to_object(Node& node, std::span<const std::string> path, int depth) {
    const bool exists = node.find(path.front()) != nullptr;
    if (removes() && !exists) {
      std::vector<std::string> present;
      for (const Node& child : node.children) present.push_back(child.key);
      complain(fmt::format("there is no {} to remove. {}", in_quotes(path.front()),
                           suggestion(path.front(), present)));
    } else if (removes() && path.size() == 1) {
      node.erase(path.front());
    } else {
      Node& child = node.member(path.front());
      if (!exists) child.place = value_.place;
      apply(child, path.subspan(1), depth + 1);
    }
  }

  void apply_to_list(Node& list, std::span<const std::string> path, int depth) {
    std::vector<Node>& entries = list.children;
    if (!removes() && (entries.empty() || path.front() == std::to_string(entries.size()))) {
      entries.push_back({.kind = Node::Kind::object, .place = value_.place});
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (!names_entry(path.front(), entries[i], i)) continue;
      if (removes() && path.size() == 1) {
        entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(i));
      } else {
        apply(entries[i], path.subspan(1), depth + 1);
      }
      return;
    }
    if (is_index(path.front())) {
      complain(fmt::format("{} has no entry {}. Entries count from 0, and the next one is {}.",
                           in_quotes(list.key), in_quotes(path.front()), entries.size()));
      return;
    }
    for (Node& entry : entries) apply(entry, path, depth + 1);
  }

  Node value_;
  Mistakes& mistakes_;
};

/// "faults.pause[1].max" is "faults.pause.1.max".
std::vector<std::string> override_path(std::string_view text) {
  std::string dotted(trimmed(text));
  std::ranges::replace(dotted, '[', '.');
  std::erase(dotted, ']');
  return split(dotted, '.');
}

void remove_below(Node& node, std::span<const std::string> path) {
  if (node.kind == Node::Kind::list) {
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      if (names_entry(path.front(), node.children[i], i) && path.size() > 1) {
        return remove_below(node.children[i], path.subspan(1));
      }
    }
    for (Node& entry : node.children) remove_below(entry, path);
  } else if (path.size() == 1) {
    node.erase(path.front());
  } else if (node.find(path.front()) != nullptr) {
    remove_below(node.member(path.front()), path.subspan(1));
  }
}

}  // namespace

void remove_field(Node& root, std::string_view field) { remove_below(root, override_path(field)); }

void apply_override(Node& root, std::string_view assignment, const std::string& option,
                    Mistakes& mistakes) {
  const Place place{0, option};
  const std::size_t equals = assignment.find('=');
  const std::vector<std::string> path = override_path(assignment.substr(0, equals));
  if (equals == std::string_view::npos || std::ranges::count(path, "") > 0 ||
      path.size() > longest_override_path) {
    mistakes.add(place, "", "this is not FIELD=VALUE. Write it like lock.ttl=20s.");
    return;
  }
  if (!is_utf8(assignment)) {
    mistakes.add(place, "", "this is not UTF-8 text.");
    return;
  }
  const std::string_view text = trimmed(assignment.substr(equals + 1));
  const bool is_json = text == "null" || text.find_first_of("{[\"") == 0;
  Node value = is_json ? parse_document(text, mistakes, option)
                       : Node{Node::Kind::text, "", std::string(text), place};
  Override(std::move(value), mistakes).apply(root, path, 0);
}

}  // namespace locksim
