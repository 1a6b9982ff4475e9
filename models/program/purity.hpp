#pragma once

#include <set>
#include <string>
#include <vector>

#include "models/lua/sandbox.hpp"

namespace locksim::program {

/// Finds state that a user's file keeps in its own locals or tables. All clients and all branches
/// of a search would share it. `remember` and `verify` belong inside Sandbox::run.
class Purity {
 public:
  explicit Purity(lua::Sandbox& lua) : lua_(lua) {}

  void watch(const std::string& file, int reference) { roots_.emplace_back(file, reference); }
  void remember() { baseline_ = survey(); }
  /// Throws InputError if anything that the watched values reach has changed.
  void verify();

 private:
  struct Cell {
    std::string place;  ///< The function or the file through which it was reached.
    std::string name;
    std::string content;
    bool operator==(const Cell&) const = default;
  };

  std::vector<Cell> survey();
  void visit(const std::string& place, const std::string& name, std::vector<Cell>& cells);

  lua::Sandbox& lua_;
  std::vector<std::pair<std::string, int>> roots_;
  std::vector<Cell> baseline_;
  std::set<const void*> seen_;
  int depth_ = 0;
};

}  // namespace locksim::program
