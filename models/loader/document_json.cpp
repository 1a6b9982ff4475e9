#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "models/loader/document.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

constexpr std::size_t deepest_nesting = 16;
constexpr std::size_t most_json_values = 20'000;

/// Receives the JSON parser's events. The stream's position gives each value its line.
class NodeBuilder {
 public:
  NodeBuilder(std::string_view text, Mistakes& mistakes, std::string option)
      : text_(text), stream_(std::string(text)), mistakes_(mistakes), option_(std::move(option)) {}

  /// Empty after a syntax error.
  std::optional<Node> build() {
    using nlohmann::ordered_json;
    const bool parsed = ordered_json::sax_parse(stream_, this, ordered_json::input_format_t::json,
                                                /*strict=*/true, /*ignore_comments=*/true);
    return parsed ? std::optional(std::move(root_)) : std::nullopt;
  }

  /// After a syntax error: just past the character that the parser stopped at.
  [[nodiscard]] std::size_t error_end() const { return error_end_; }
  [[nodiscard]] bool root_closed() const {
    return open_.empty() && root_.kind == Node::Kind::object;
  }
  [[nodiscard]] bool awaits_value() const { return key_place_.has_value(); }

  /// The objects and lists that are open, as a field's path.
  [[nodiscard]] std::string path() const {
    std::string result;
    for (std::size_t i = 1; i < open_.size(); ++i) {
      const Node& parent = open_[i - 1];
      result = field_path(result, parent.kind == Node::Kind::list
                                      ? std::to_string(parent.children.size())
                                      : open_[i].key);
    }
    return result;
  }

  /// The place of the character before `end`.
  Place place_before(std::size_t end) {
    const std::size_t last = std::min(end, text_.size()) - (end > 0 && !text_.empty() ? 1 : 0);
    for (; counted_ < last; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    for (; counted_ > last; --counted_) line_ -= text_[counted_ - 1] == '\n' ? 1 : 0;
    return {option_.empty() ? line_ : 0, option_};
  }

  bool null() { return add(start(Node::Kind::null)); }
  bool boolean(bool flag) { return literal(flag ? "true" : "false"); }
  bool number_integer(std::int64_t number) { return literal(std::to_string(number)); }
  bool number_unsigned(std::uint64_t number) { return literal(std::to_string(number)); }
  bool number_float(double /*number*/, const std::string& spelling) { return literal(spelling); }
  bool string(std::string& text) { return add(start(Node::Kind::text, std::move(text))); }
  static bool binary(nlohmann::ordered_json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Node::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Node::Kind::list); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    key_place_ = here();
    if (!keys_seen_.back().insert(name).second) {
      mistakes_.add(*key_place_, field_path(path(), name),
                    path() == "faults"
                        ? "this fault is given twice. Give it once, with a list of settings."
                        : "this key is given twice. Keep one of the two.");
    }
    key_ = std::move(name);
    return true;
  }

  bool parse_error(std::size_t end, const std::string& /*token*/, const std::exception& /*error*/) {
    error_end_ = end;
    return false;
  }

 private:
  Place here() {
    const auto position = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    return place_before(static_cast<std::size_t>(position));
  }

  Node start(Node::Kind kind, std::string text = "") {
    if (++values_ > most_json_values) {
      mistakes_.add(
          here(), "",
          fmt::format("there are more than {} values, which is the limit.", most_json_values));
      mistakes_.raise();
    }
    Node node{kind, std::exchange(key_, ""), std::move(text), key_place_ ? *key_place_ : here()};
    key_place_.reset();
    return node;
  }

  bool literal(std::string spelling) {
    return add(start(Node::Kind::literal, std::move(spelling)));
  }

  bool add(Node node) {
    (open_.empty() ? root_ : open_.back().children.emplace_back()) = std::move(node);
    return true;
  }

  bool open(Node::Kind kind) {
    if (open_.size() == deepest_nesting) {
      mistakes_.add(
          here(), "",
          fmt::format("values are nested more than {} deep, which is the limit.", deepest_nesting));
      mistakes_.raise();
    }
    open_.push_back(start(kind));
    keys_seen_.emplace_back();
    return true;
  }

  bool close() {
    Node node = std::move(open_.back());
    open_.pop_back();
    keys_seen_.pop_back();
    return add(std::move(node));
  }

  std::string_view text_;
  std::istringstream stream_;
  Mistakes& mistakes_;
  std::string option_;
  Node root_;
  std::vector<Node> open_;
  std::vector<std::set<std::string>> keys_seen_;
  std::string key_;
  std::optional<Place> key_place_;
  std::size_t error_end_ = 0;
  std::size_t values_ = 0;
  std::size_t counted_ = 0;
  int line_ = 1;
};

/// What surrounds a place in JSON text that is valid up to there.
struct Surroundings {
  bool in_string = false;
  bool in_comment = false;
  std::size_t previous =
      0;  ///< The last character before it that is no space, comment or open string.
};

Surroundings surroundings_of(std::string_view text, std::size_t place) {
  Surroundings around;
  for (std::size_t at = 0; at < place; ++at) {
    if (around.in_string) {
      around.in_string = text[at] != '"';
      if (!around.in_string) around.previous = at;
      if (text[at] == '\\') ++at;
    } else if (text.substr(at, 2) == "//") {
      at = std::min(text.find('\n', at), place);
    } else if (text.substr(at, 2) == "/*") {
      at = std::min(text.find("*/", at + 2), place) + 1;
      around.in_comment = at > place;
    } else if (text[at] == '"') {
      around.in_string = true;
    } else if (!trimmed(text.substr(at, 1)).empty()) {
      around.previous = at;
    }
  }
  return around;
}

struct SyntaxError {
  std::size_t end = 0;  ///< Just past the character to point at.
  std::string message;
};

/// Judges by the text where the parser stopped, since the parser's own wording may change.
SyntaxError explain_syntax(const NodeBuilder& builder, std::string_view text) {
  const std::size_t end = builder.error_end();
  if (trimmed(text).empty())
    return {end, "there is no scenario here. `locksim init` writes a starter."};
  if (!is_utf8(text)) return {end, "this is not UTF-8 text. Save the file as UTF-8."};
  const std::size_t stop = std::min(end - 1, text.size());
  const char found = stop < text.size() ? text[stop] : '\0';
  const Surroundings around = surroundings_of(text, stop);
  if (around.in_comment) return {end, "a comment is never closed. End it with */."};
  if (around.in_string && found != '"') {
    return {
        end,
        R"(a string is not closed, or holds a tab or a lone backslash. End it on its line, and write \n, \t or \\ in it.)"};
  }
  if (found == '\0') return {end, "the text ends early. Close each { and [."};
  const std::size_t line_start = stop == 0 ? 0 : text.rfind('\n', stop - 1) + 1;
  const std::string line =
      in_quotes(trimmed(text.substr(line_start, text.find('\n', stop) - line_start)));
  if (line.starts_with("\"```"))
    return {end, "this is a Markdown fence. Remove the lines with ```."};
  if (builder.root_closed())
    return {end, "there is more after the closing brace, in " + line + ". Remove it."};
  const char previous = text[around.previous];
  if (previous == ',' && (found == '}' || found == ']')) {
    return {around.previous + 1,
            "JSON allows no comma after the last entry. Remove the trailing comma."};
  }
  if (builder.awaits_value() && previous == '"')
    return {end, "a colon is missing after a name in " + line + "."};
  if (previous != ':' && std::string_view("\"{}[]").find(found) != std::string_view::npos) {
    return {end, "a comma or a closing bracket is missing in or before " + line + "."};
  }
  return {
      end,
      line +
          R"( is not JSON. Write each field as in "ttl": "30s", with straight double quotes and commas between fields, and start comments with //.)"};
}

}  // namespace

Node parse_document(std::string_view text, Mistakes& mistakes, const std::string& option) {
  if (text.find('\0') != std::string_view::npos) {
    mistakes.add({0, option}, "",
                 "this is not UTF-8 text; it may be UTF-16. Save the file as UTF-8.");
    mistakes.raise();
  }
  NodeBuilder builder(text, mistakes, option);
  if (std::optional<Node> root = builder.build()) return std::move(*root);
  const SyntaxError error = explain_syntax(builder, text);
  mistakes.add(builder.place_before(error.end), builder.path(), error.message);
  mistakes.raise();
}

nlohmann::ordered_json to_json_value(const Node& node) {
  using nlohmann::ordered_json;
  if (node.kind == Node::Kind::text) return node.text;
  if (node.kind == Node::Kind::literal) return ordered_json::parse(node.text);
  const bool is_list = node.kind == Node::Kind::list;
  ordered_json json = is_list ? ordered_json::array() : ordered_json::object();
  for (const Node& child : node.children) {
    (is_list ? json.emplace_back() : json[child.key]) = to_json_value(child);
  }
  return json;
}

}  // namespace locksim
