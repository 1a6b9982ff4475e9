#pragma once

#include "models/world/terms/evaluation.hpp"
#include "sim/state_table.hpp"

namespace locksim::world {

/// Keeps each function as a decision tree over its queries, for each key. So Lua and the Redis
/// model run a few hundred times in a search of millions of steps.
class DecisionCache final : public OutputCache {
 public:
  const Output* recall(Evaluation& evaluation) override;
  const Output& remember(const Evaluation& evaluation, std::unique_ptr<Output> output) override;
  [[nodiscard]] std::size_t bytes() const override { return bytes_; }

 private:
  struct Node {
    std::optional<Query> query;
    boost::container::small_vector<std::pair<int, Node*>, 2> next;
    std::unique_ptr<Output> output;
  };
  struct Root {
    sim::StateKey key;
    Node* node = nullptr;
  };

  Node* new_node();
  void descend(int answer);

  sim::StateTable<Root> roots_;
  std::deque<Node> nodes_;
  sim::Arena arena_;
  std::size_t bytes_ = 0;
  Node* node_ = nullptr;  ///< Where the last `recall` ended.
};

}  // namespace locksim::world
