#include "models/encoding/decision_cache.hpp"

#include <algorithm>

#include "models/errors.hpp"
#include "sim/time.hpp"

namespace locksim::world {

const Output* DecisionCache::recall(Evaluation& evaluation) {
  const std::span<const std::uint32_t> words = evaluation.key();
  const auto key =
      sim::StateKey::of({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
  Root* root = roots_.find(key);
  if (root == nullptr) {
    const std::string_view bytes(arena_.copy(key.bytes.data(), key.bytes.size()), key.bytes.size());
    root = arena_.make(Root{{bytes, key.hash}, new_node()});
    roots_.insert(root);
    bytes_ += sizeof(Root) + bytes.size();
  }
  try {
    for (node_ = root->node; node_->query;) descend(evaluation.answer(*node_->query));
  } catch (const InputError&) {
    return nullptr;  // The code then asks for itself, and the refusal names its line.
  } catch (const sim::CapReached&) {
    return nullptr;
  }
  return node_->output.get();
}

const Output& DecisionCache::remember(const Evaluation& evaluation,
                                      std::unique_ptr<Output> output) {
  auto answer = evaluation.answers().end() - std::ssize(evaluation.new_queries());
  for (const Query& query : evaluation.new_queries()) {
    node_->query = query;
    descend(*answer++);
  }
  constexpr std::size_t typical_output = 400;
  bytes_ += typical_output + evaluation.key().size_bytes();
  return *(node_->output = std::move(output));
}

void DecisionCache::descend(int answer) {
  const auto known = std::ranges::find(node_->next, answer, &std::pair<int, Node*>::first);
  node_ = known != node_->next.end() ? known->second
                                     : node_->next.emplace_back(answer, new_node()).second;
}

DecisionCache::Node* DecisionCache::new_node() {
  bytes_ += sizeof(Node);
  return &nodes_.emplace_back();
}

}  // namespace locksim::world
