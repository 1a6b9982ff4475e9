#pragma once

#include "models/scenario/scenario.hpp"

// The same scenario with other numbers of clients. A group is *open* if its count is not given.

namespace locksim {

inline constexpr int fewest_in_open_group = 2;

/// A to Z, then AA, AB and on, as a spreadsheet names its columns.
std::string client_name(std::size_t index);

bool has_count(const Scenario& scenario, Count count);
int open_groups(const Scenario& scenario);
/// With this many more clients in each open group. The others keep their names.
Scenario with_more_clients(Scenario scenario, int more);
/// With its open groups grown until it has `total` clients, or as few more as they allow.
Scenario with_clients(const Scenario& scenario, int total);
/// With at most so many clients, if its runs are then runs of the whole scenario too, in which the
/// others never start. Otherwise it is unchanged.
Scenario with_at_most(Scenario scenario, std::size_t clients);
/// With one client for each entry of `groups`, which every fault of its group may strike.
Scenario with_only_clients_of(Scenario scenario, const std::vector<int>& groups);

}  // namespace locksim
