#pragma once

#include <string>
#include <vector>

#include "models/value/oracle.hpp"

namespace locksim {

/// An order for things that nothing promises an order for: their indices, as the oracle picks.
/// Things with equal names are not told apart, and answers of zero keep them as they are.
/// A search must try every order, so if `searching`, too many things throw sim::CapReached.
std::vector<std::size_t> pick_order(const std::vector<std::string>& names, Oracle& oracle,
                                    bool searching);

}  // namespace locksim
