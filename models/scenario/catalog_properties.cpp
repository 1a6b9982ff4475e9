#include <algorithm>

#include "models/scenario/catalog.hpp"

namespace locksim {

const std::vector<PropertyType>& property_types() {
  using enum PropertyScope;
  static const std::vector<PropertyType> types{
      {"mutual-exclusion", PropertyKind::mutual_exclusion, always,
       "No two clients are in the critical section at once, unless both are readers"},
      {"lease-exclusion", PropertyKind::lease_exclusion, always,
       "The same, counting a holder only until the end of the lease that it was given"},
      {"owner-release", PropertyKind::owner_release, redis,
       "No client removes, overwrites or re-times another's live grant"},
      {availability_property, PropertyKind::availability, always,
       "After recover_within of quiet, nobody is still waiting and a new client gets the lock"},
      {"fencing-order", PropertyKind::fencing_order, declared,
       "Each fencing token is higher than those issued before it"},
      {"fifo-order", PropertyKind::fifo_order, on_request,
       "The lock goes to live waiters in the order in which the server queued them"},
      {"no-oversell", PropertyKind::declared, declared, "Sales never exceed the stock"},
      {"no-lost-update", PropertyKind::declared, declared, "The stock falls by one for each sale"},
      {runs_once_property, PropertyKind::declared, declared, "A scheduled job runs only once"},
      {assertions_property, PropertyKind::declared, on_request,
       "No assert in a recipe or a workload fails"},
  };
  return types;
}

PropertyKind kind_of_property(std::string_view name) {
  const auto type = std::ranges::find(property_types(), name, &PropertyType::name);
  return type == property_types().end() ? PropertyKind::declared : type->kind;
}

}  // namespace locksim
