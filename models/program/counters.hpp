#pragma once

#include <map>
#include <set>

#include "models/value/oracle.hpp"
#include "models/value/value.hpp"

namespace locksim {

bool is_forgotten_count(const Sum& number);

/// Finds the arguments and fields in which programs count their tries, and forgets their values.
/// A forgotten counter may be any whole number, so each test of it goes both ways. That only adds
/// runs: "may try again, or give up" covers every limit.
class Counters {
 public:
  /// Replaces `value` by an unknown number, if a counter is kept in this place. The place of an
  /// argument starts with its object's number and a colon.
  void blur(Value& value, const std::string& place, Oracle& oracle);
  void blur_fields(Value& table, const std::string& owner, Oracle& oracle);

  bool includes_database = false;

  /// A program's results that were cached before this grew are too exact.
  [[nodiscard]] std::size_t found() const { return forgotten_.size(); }
  /// Whether any is a recipe's or a workload's own.
  [[nodiscard]] bool has_found_in_programs() const;
  /// Finds no more, so that threads can share it.
  void freeze() { frozen_ = true; }

 private:
  bool is_counter(const std::string& place, double value);

  std::map<std::string, std::set<double>> values_;
  std::set<std::string> forgotten_;
  bool frozen_ = false;
};

}  // namespace locksim
