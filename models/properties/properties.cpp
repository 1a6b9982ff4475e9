#include "models/properties/properties.hpp"

namespace locksim::world {

const PropertyType& property_type(PropertyKind kind) {
  switch (kind) {
    case PropertyKind::mutual_exclusion:
      return mutual_exclusion;
    case PropertyKind::lease_exclusion:
      return lease_exclusion;
    case PropertyKind::owner_release:
      return owner_release;
    case PropertyKind::availability:
      return availability;
    case PropertyKind::fencing_order:
      return fencing_order;
    case PropertyKind::fifo_order:
      return fifo_order;
    case PropertyKind::declared:
      break;
  }
  return declared_property;
}

}  // namespace locksim::world
