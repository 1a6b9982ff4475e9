#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "reports/json/json.hpp"
#include "sim/text/input_error.hpp"

namespace locksim::reports {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t deepest_nesting = 64;
constexpr int most_members = 1000;
constexpr std::size_t most_values = 4'000'000;

/// Copying JSON recurses, adding a member takes time in proportion to the object's size, and a
/// value of two bytes takes fifty in memory. So the shape is bounded before anything is built.
bool has_modest_shape(std::string_view text) {
  std::vector<int> members;
  std::size_t values = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted) {
      if (letter == '\\') ++i;
    } else if (letter == '{' || letter == '[') {
      members.push_back(0);
      if (members.size() > deepest_nesting || ++values > most_values) return false;
    } else if (!members.empty()) {
      if (letter == '}' || letter == ']') members.pop_back();
      if (letter == ':' && ++members.back() > most_members) return false;
      if (letter == ',' && ++values > most_values) return false;
    }
  }
  return true;
}

}  // namespace

Document parse_result(std::string_view text, const std::string& origin) {
  const auto refusal = [&origin](const std::string& why) {
    return InputError(fmt::format(
        "{}: not a locksim result: {}. `locksim check SCENARIO -o result.json` saves one.", origin,
        why));
  };
  if (!has_modest_shape(text)) throw refusal("it is nested too deeply, or has too many members");
  const Json document = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (document.is_discarded()) throw refusal("it is not plain JSON, or is cut short");
  if (!document.contains("format")) throw refusal("it has no \"format\"");
  if (document["format"] < oldest_result_format || document["format"] > result_format) {
    throw InputError(fmt::format(
        "{}: this locksim reads only results up to format {}. Use the version that wrote it.",
        origin, result_format));
  }
  try {
    return read_document(document);
  } catch (const BadResult& error) {
    throw refusal(error.what());
  }
}

}  // namespace locksim::reports
