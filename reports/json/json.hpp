#pragma once

#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

#include "reports/result.hpp"

// A result document to and from JSON. members.hpp lists what is written and read.

namespace locksim::reports {

/// The `format` that this version writes, and the oldest that it reads.
inline constexpr int result_format = 2;
inline constexpr int oldest_result_format = 1;

/// The document is not a result. The text names the member.
struct BadResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Indented, with a final newline.
std::string write_document(const Document& document);

/// Checks all that result.hpp promises, but not how deep the JSON is nested. Throws BadResult.
Document read_document(const nlohmann::ordered_json& json);

/// A document from anyone. Throws InputError, with `origin` as the place.
Document parse_result(std::string_view text, const std::string& origin);

/// Throws BadResult.
SavedScenario read_saved_scenario(const nlohmann::ordered_json& json);

}  // namespace locksim::reports
