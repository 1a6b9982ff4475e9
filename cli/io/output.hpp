#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reports/result.hpp"

namespace locksim::cli {

/// Where a finished document goes: standard output, and each report file.
class Output {
 public:
  /// Throws InputError for a file whose extension names no format.
  Output(std::vector<std::string> files, bool json, bool verbose);

  /// Throws InputError if a report would replace this file.
  void protect(const std::filesystem::path& input) const;

  /// Whether a report has a place for "What would prevent it".
  [[nodiscard]] bool shows_fixes() const;

  /// Tries every destination, and returns whether all were written. `invocation` is a command
  /// that makes the document again.
  [[nodiscard]] bool publish(const reports::Document& document,
                             const std::string& invocation) const;

 private:
  std::vector<std::string> files_;
  bool json_;
  bool verbose_;
};

}  // namespace locksim::cli
