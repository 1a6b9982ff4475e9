#pragma once

#include "models/service/service.hpp"

// A Claimant as the value that travels with a request.

namespace locksim {

inline Value claimant_value(const Claimant& claimant) {
  Value own = Value::of_items();
  for (const std::string& claim : claimant.own) own.items.push_back(Value::of_string(claim));
  Value value = Value::of_items({Value::of_string(claimant.attempt), std::move(own)});
  for (const auto& [key, claim] : claimant.places) {
    value.items.push_back(Value::of_items({Value::of_string(key), Value::of_string(claim)}));
  }
  return value;
}

/// Nil is a request from a client that has no claim.
inline Claimant read_claimant(const Value& value) {
  if (value.is_nil()) return {};
  Claimant claimant{.attempt = value.items[0].text};
  for (const Value& claim : value.items[1].items) claimant.own.push_back(claim.text);
  for (auto place = value.items.begin() + 2; place != value.items.end(); ++place) {
    claimant.places.push_back({place->items[0].text, place->items[1].text});
  }
  return claimant;
}

}  // namespace locksim
