#pragma once

#include <fmt/format.h>

#include <string>

#include "reports/json/json.hpp"
#include "sim/text/text.hpp"

namespace locksim::reports::json {

/// A place in a document, for messages: "results[0].name".
struct Place {
  std::string path;

  [[nodiscard]] Place member(const std::string& name) const {
    return {path.empty() ? name : path + "." + name};
  }
  [[nodiscard]] Place item(std::size_t index) const { return {fmt::format("{}[{}]", path, index)}; }

  void require(bool condition, std::string_view what) const {
    if (condition) return;
    throw BadResult(
        fmt::format("{} must be {}", path.empty() ? "a result" : printable(path), what));
  }
};

}  // namespace locksim::reports::json
