#pragma once

#include "models/properties/monitor.hpp"

namespace locksim::world {

struct PropertyType {
  Interests interests;
  std::unique_ptr<Monitor> (*watch)(World& world, const std::string& name);
};

template <class Kind>
std::unique_ptr<Monitor> make_monitor(World& world, const std::string& /*name*/) {
  return std::make_unique<Kind>(world);
}

const PropertyType& property_type(PropertyKind kind);

// Each is in the file of its name.
extern const PropertyType mutual_exclusion;
extern const PropertyType lease_exclusion;
extern const PropertyType owner_release;
extern const PropertyType availability;
extern const PropertyType fencing_order;
extern const PropertyType fifo_order;
extern const PropertyType declared_property;

}  // namespace locksim::world
