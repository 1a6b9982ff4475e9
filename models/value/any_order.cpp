#include "models/value/any_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace locksim {
namespace {

constexpr double most_orders = 5040;  // Those of seven things.

/// The names as numbers from zero, in the order in which each first comes.
std::vector<std::size_t> kinds_of(const std::vector<std::string>& names) {
  std::map<std::string_view, std::size_t> known;
  std::vector<std::size_t> kinds;
  kinds.reserve(names.size());
  for (const std::string& name : names) {
    kinds.push_back(known.emplace(name, known.size()).first->second);
  }
  return kinds;
}

double count_orders(const std::vector<std::size_t>& kinds) {
  std::map<std::size_t, double> seen;
  double orders = 1;
  double total = 0;
  for (const std::size_t kind : kinds) orders = orders * ++total / ++seen[kind];
  return orders;
}

}  // namespace

std::vector<std::size_t> pick_order(const std::vector<std::string>& names, Oracle& oracle,
                                    bool searching) {
  std::vector<std::size_t> kinds = kinds_of(names);
  const double orders = count_orders(kinds);
  std::vector<std::size_t> picked(names.size());
  std::iota(picked.begin(), picked.end(), 0);
  if (orders == 1) return picked;
  if (orders > most_orders) {
    if (searching) {
      throw sim::CapReached(fmt::format(
          "{} things come in no fixed order, which is too many to try each order. Use a list or a "
          "sorted set",
          names.size()));
    }
    for (std::size_t i = 0; i + 1 < picked.size(); ++i) {
      std::swap(picked[i], picked[i + oracle.choose_order(static_cast<int>(picked.size() - i))]);
    }
    return picked;
  }
  // After the last order, next_permutation starts again from the first.
  std::vector<std::size_t> wanted = kinds;
  for (int steps = oracle.choose_order(static_cast<int>(orders)); steps > 0; --steps) {
    std::ranges::next_permutation(wanted);
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    picked[i] = static_cast<std::size_t>(std::ranges::find(kinds, wanted[i]) - kinds.begin());
    kinds[picked[i]] = names.size();
  }
  return picked;
}

}  // namespace locksim
