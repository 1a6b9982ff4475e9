#pragma once

#include <chrono>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "models/loader/load.hpp"

namespace locksim::analysis {

using Json = nlohmann::ordered_json;

struct Effort {
  std::uint64_t states = 0;
  std::uint64_t runs = 0;
  std::uint64_t events = 0;
};

/// One scenario on its way to becoming one of a document's `results`.
struct Subject {
  std::string name;
  std::string file;
  std::optional<LoadedScenario> loaded;  ///< Empty only with an error.
  std::string error;
  bool error_is_internal = false;
  Json properties = Json::object();
  Effort effort;
  std::chrono::steady_clock::duration spent{};

  [[nodiscard]] bool sound() const { return error.empty(); }
};

Json result_of(const Subject& subject);

/// A whole document, in the format of docs/results.md.
Json document_of(const std::string& command, const std::vector<Subject>& subjects);

}  // namespace locksim::analysis
