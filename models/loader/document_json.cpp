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

struct SyntaxError {
  std::size_t end = 0;  ///< Just past the character that the parser stopped at.
  std::string message;
};

/// Receives the JSON parser's events. The stream's position gives each value its line.
class NodeBuilder {
 public:
  NodeBuilder(const std::string& text, Mistakes& mistakes, std::string option)
      : text_(text), stream_(text), mistakes_(mistakes), option_(std::move(option)) {}

  /// Empty after a syntax error.
  std::optional<Node> build() {
    using nlohmann::ordered_json;
    const bool parsed = ordered_json::sax_parse(stream_, this, ordered_json::input_format_t::json,
                                                /*strict=*/true, /*ignore_comments=*/true);
    return parsed ? std::optional(std::move(root_)) : std::nullopt;
  }

  [[nodiscard]] const SyntaxError& error() const { return error_; }
  [[nodiscard]] bool in_list() const {
    return !open_.empty() && open_.back().kind == Node::Kind::list;
  }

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

  bool parse_error(std::size_t end, const std::string& token, const std::exception& error) {
    error_ = {end, error.what()};
    // The message quotes the user's text, which must not be taken for the parser's own words.
    const std::string quoted = "last read: '" + token + "'";
    const std::size_t place = error_.message.find(quoted);
    if (place != std::string::npos) error_.message.erase(place, quoted.size());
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

  const std::string& text_;
  std::istringstream stream_;
  Mistakes& mistakes_;
  std::string option_;
  Node root_;
  std::vector<Node> open_;
  std::vector<std::set<std::string>> keys_seen_;
  std::string key_;
  std::optional<Place> key_place_;
  SyntaxError error_;
  std::size_t values_ = 0;
  std::size_t counted_ = 0;
  int line_ = 1;
};

/// The parser's message, in a user's terms.
std::string explain_syntax(const SyntaxError& error, std::string_view text) {
  const auto says = [&](std::string_view words) {
    return error.message.find(words) != std::string::npos;
  };
  if (trimmed(text).empty()) return "there is no scenario here. `locksim init` writes a starter.";
  if (says("UTF-8")) return "this is not UTF-8 text. Save the file as UTF-8.";
  if (says("missing closing '*/'")) return "a comment is never closed. End it with */.";
  if (says("control character") || says("missing closing quote")) {
    return R"(a string is not closed, or holds a tab. End it on its line, and write \n or \t in it.)";
  }
  if (says("backslash"))
    return R"(a backslash starts no valid escape. Write \\ for one, or / in a path.)";
  if (says("unexpected end of input")) return "the text ends early. Close each { and [.";
  const std::size_t last = std::min(error.end, text.size()) - 1;
  const std::size_t line_start = last == 0 ? 0 : text.rfind('\n', last - 1) + 1;
  const std::string line =
      in_quotes(trimmed(text.substr(line_start, text.find('\n', last) - line_start)));
  if (line.starts_with("\"```")) return "this is a Markdown fence. Remove the lines with ```.";
  if (says("expected end of input"))
    return fmt::format("there is more after the closing brace, in {}. Remove it.", line);
  if (says("number overflow")) return fmt::format("a number in {} is too large.", line);
  if (says("invalid literal") || says("invalid number") || says("invalid comment")) {
    return fmt::format(
        R"({} is not JSON. Put names and durations in straight double quotes, as in "ttl": "30s", and start comments with //.)",
        line);
  }
  if (says("expected ':'")) return fmt::format("a colon is missing after a name in {}.", line);
  if (says("expected '}'") || says("expected ']'")) {
    return fmt::format("a comma or a closing bracket is missing in or before {}.", line);
  }
  return fmt::format(
      R"({} is not JSON. Write each field as "name": value, with commas between fields.)", line);
}

/// The index of the comma, if the error is a comma before a closing bracket.
std::optional<std::size_t> trailing_comma(const NodeBuilder& builder, std::string_view text) {
  const SyntaxError& error = builder.error();
  const std::string_view sign =
      builder.in_list() ? "unexpected ']'; expected '['" : "unexpected '}'; expected string";
  const std::size_t comma = text.rfind(',', error.end - 1);
  if (error.message.find(sign) == std::string::npos || comma == std::string::npos)
    return std::nullopt;
  return comma;
}

}  // namespace

Node parse_document(std::string_view text, Mistakes& mistakes, const std::string& option) {
  constexpr int most_repairs = 20;
  if (text.find('\0') != std::string_view::npos) {
    mistakes.add({0, option}, "",
                 "this is not UTF-8 text; it may be UTF-16. Save the file as UTF-8.");
    mistakes.raise();
  }
  std::string repaired(text);
  for (int repairs = 0; repairs < most_repairs; ++repairs) {
    NodeBuilder builder(repaired, mistakes, option);
    if (std::optional<Node> root = builder.build()) return std::move(*root);
    const std::optional<std::size_t> comma = trailing_comma(builder, repaired);
    if (!comma) {
      mistakes.add(builder.place_before(builder.error().end), builder.path(),
                   explain_syntax(builder.error(), repaired));
      break;
    }
    repaired[*comma] = ' ';
    // The nearest comma may be in a comment. Then the error stays, and the next one is tried.
    NodeBuilder retry(repaired, mistakes, option);
    if (retry.build() || retry.error().end != builder.error().end) {
      mistakes.add(builder.place_before(*comma + 1), builder.path(),
                   "JSON allows no comma after the last entry. Remove the trailing comma.");
    } else if (repairs + 1 == most_repairs) {
      mistakes.add(builder.place_before(builder.error().end), builder.path(),
                   explain_syntax(builder.error(), repaired));
    }
  }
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
