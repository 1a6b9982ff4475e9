#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

// A scenario as it was written, before any field is understood.

namespace locksim {

/// Where something was written: on a line of the file, or in an option.
struct Place {
  int line = 0;
  std::string option;  ///< "--set lock.ttl=20s"
};

/// A JSON value that knows its place. Numbers and flags keep their spelling.
struct Node {
  enum class Kind { null, text, literal, list, object };

  Kind kind = Kind::null;
  std::string key;  ///< Its name in the object that holds it.
  std::string text;
  Place place;
  std::vector<Node> children;

  [[nodiscard]] bool is_scalar() const { return kind == Kind::text || kind == Kind::literal; }
  [[nodiscard]] bool is_override() const { return !place.option.empty(); }
  /// Null if there is no such member.
  [[nodiscard]] const Node* find(std::string_view name) const;
  /// The entries of a list, or else this node alone.
  [[nodiscard]] std::vector<const Node*> entries() const;
  /// The member, added as an empty object if it is missing.
  Node& member(std::string_view name);
  void erase(std::string_view name);
};

/// Collects a scenario's mistakes, so that one run reports them all.
class Mistakes {
 public:
  explicit Mistakes(std::string origin) : origin_(std::move(origin)) {}

  /// Throws once there are too many to be of use.
  void add(const Place& place, std::string_view field, std::string_view complaint);
  /// Throws InputError with a line for each mistake, in the file's order.
  [[noreturn]] void raise() const;
  [[nodiscard]] std::size_t count() const { return lines_.size(); }

 private:
  std::string origin_;
  std::vector<std::pair<int, std::string>> lines_;
};

/// "lock" and "ttl" give "lock.ttl".
std::string field_path(std::string_view parent, std::string_view name);

/// Reads JSON with comments. With an `option`, that is the place of every value. Reading goes on
/// past a repeated key; any other mistake raises.
Node parse_document(std::string_view text, Mistakes& mistakes, const std::string& option = "");

/// Applies "path=value". `option` is what messages call it.
void apply_override(Node& root, std::string_view assignment, const std::string& option,
                    Mistakes& mistakes);

/// Removes a field that may be absent. Its path is as in an override.
void remove_field(Node& root, std::string_view field);

/// For the nodes that locksim makes itself, whose literals are valid JSON.
nlohmann::ordered_json to_json_value(const Node& node);

}  // namespace locksim
