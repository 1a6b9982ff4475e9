#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/result.hpp"

// The words of a row, for rows.cpp.

namespace locksim::reports {

/// A reply, or the end of waiting for one.
bool settles_request(const TraceStep& step);

/// Finds the other steps of a message's journey.
class Journeys {
 public:
  explicit Journeys(const std::vector<TraceStep>& trace);

  /// The step that sent the message which this step handles.
  [[nodiscard]] std::optional<std::size_t> origin(std::size_t step) const;
  /// For a request's execution or its reply's arrival: the first send of the same broadcast.
  [[nodiscard]] std::optional<std::size_t> broadcast(std::size_t step) const;

 private:
  const std::vector<TraceStep>& trace_;
  std::map<std::int64_t, std::size_t> origins_;
  std::map<std::size_t, std::size_t> broadcasts_;
};

/// In the order of the property's actors: "r1-r3,r5".
std::string actor_list(const Property& property, const std::vector<std::string>& names);

/// What one actor does in these steps, as one line: "gets OK; enters the critical section".
std::string steps_text(const Property& property, const std::vector<std::size_t>& steps);

}  // namespace locksim::reports
