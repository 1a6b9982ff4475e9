#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace locksim::cli {

/// A result document from anyone, checked as far as reports::read_document checks it.
/// Throws InputError, with `origin` as the place.
nlohmann::ordered_json parse_saved_result(std::string_view text, const std::string& origin);

/// The same from a file, or from standard input for "-".
nlohmann::ordered_json read_saved_result(const std::string& path);

}  // namespace locksim::cli
