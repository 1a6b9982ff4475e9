#include <algorithm>
#include <map>

#include "sim/arena.hpp"
#include "sim/search.hpp"
#include "sim/state_table.hpp"

namespace locksim::sim {
namespace {

struct Node;

/// Where a zone came from: a transition from an older node (from the start, without one), or two
/// merged zones.
struct Origin {
  const Node* parent = nullptr;
  Transition transition;
  const Origin* older = nullptr;
  const Origin* newer = nullptr;
  const Node* older_node = nullptr;  ///< If it was expanded, and so still has its zone.
};

struct State {
  StateKey key;
  Node* nodes = nullptr;
};

/// A zone of a state. Once expanded it never changes, so that paths can be walked back through it.
struct Node {
  const State* state = nullptr;
  Bound* cells = nullptr;
  std::uint32_t size = 0;
  bool expanded = false;
  bool replaced = false;
  const Origin* origin = nullptr;
  Node* next = nullptr;

  [[nodiscard]] ZoneView zone() const { return {cells, size}; }
};

class ExactSearch {
 public:
  ExactSearch(Model& model, Precision& precision, SearchOptions options, const Limits& limits,
              const std::function<bool(const Path&)>& accept, const StateSet* corridor)
      : model_(model),
        expander_(model, precision),
        options_(options),
        limits_(limits),
        accept_(accept),
        corridor_(corridor) {}

  SearchResult run() {
    expand(nullptr, 0);
    while (result_.stop == Stop::none && !queue_.empty()) {
      const auto level = queue_.extract(queue_.begin());
      result_.cost = level.key().first;
      for (Node* node : level.mapped()) {
        if (node->replaced) continue;
        node->expanded = true;
        expand(node, level.key().second + 1);
        if (result_.stop == Stop::none && ++expansions_ % 16 == 0) check_limits();
        if (result_.stop != Stop::none) break;
      }
    }
    result_.coverage = model_.coverage();
    return result_;
  }

 private:
  void check_limits() {
    const std::size_t bytes = arena_.bytes() + table_.bytes() + model_.cache_bytes();
    result_.stop = passed_limit(limits_, {result_.states, bytes});
  }

  void open(const Node* node) {
    if (node == nullptr) {
      expander_.open_start();
    } else {
      expander_.open(node->state->key.bytes, node->zone());
    }
  }

  void expand(const Node* node, std::uint32_t depth) {
    std::vector<Transition> violations;
    for (open(node); expander_.next();) {
      if (expander_.outcome() == Outcome::going_on) store({node, expander_.transition()}, depth);
      if (expander_.outcome() == Outcome::violation) violations.push_back(expander_.transition());
      if (expander_.failure()) note_failure();
    }
    for (const Transition& transition : violations) {
      if (!accept_(walk_back({node, transition}))) continue;
      result_.stop = Stop::hit;
      return;
    }
  }

  void note_failure() {
    try {
      std::rethrow_exception(expander_.failure());
    } catch (const CapReached& cap) {
      if (result_.cap.empty()) result_.cap = cap.what();
    }
  }

  State& state_of(std::string_view bytes) {
    const StateKey key = StateKey::of(bytes);
    State* state = table_.find(key);
    if (state == nullptr) {
      state =
          arena_.make(State{{{arena_.copy(bytes.data(), bytes.size()), bytes.size()}, key.hash}});
      table_.insert(state);
    }
    return *state;
  }

  [[nodiscard]] Inclusion covering(ZoneView stored, ZoneView zone) const {
    const Inclusion inclusion = compare(stored, zone);
    const bool equal = inclusion.left_contains_right && inclusion.right_contains_left;
    return options_.inclusion || equal ? inclusion : Inclusion{};
  }

  void store(const Origin& transition, std::uint32_t depth) {
    if (corridor_ != nullptr && !corridor_->contains(expander_.snapshot().bytes)) return;
    ZoneView zone = expander_.zone();
    const auto covers = [&](std::string_view bytes) {
      const State* stronger = table_.find(StateKey::of(bytes));
      const Node* node = stronger == nullptr ? nullptr : stronger->nodes;
      while (node != nullptr && !contains(node->zone(), zone)) node = node->next;
      return node != nullptr;
    };
    if (options_.spare_faults && any_with_fault_unused(expander_.snapshot(), scratch_, covers))
      return;
    State& state = state_of(expander_.snapshot().bytes);
    for (const Node* node = state.nodes; node != nullptr; node = node->next) {
      if (covering(node->zone(), zone).left_contains_right) return;
    }
    cells_.assign(zone.cells, zone.cells + zone.area());
    zone.cells = cells_.data();
    const Origin* origin = arena_.make(transition);

    // A replaced node that is still waiting gives its memory and its turn to the new zone.
    Node* reused = nullptr;
    for (Node** link = &state.nodes; *link != nullptr;) {
      Node& node = **link;
      const bool covered = covering(node.zone(), zone).right_contains_left;
      if (!covered && !(options_.merging && union_is_convex(node.zone(), zone))) {
        link = &node.next;
        continue;
      }
      *link = node.next;
      node.replaced = true;
      --result_.states;
      if (!node.expanded) reused = &node;
      if (covered) continue;
      grow_to_hull(cells_.data(), node.zone());
      origin = arena_.make(Origin{
          .older = node.origin, .newer = origin, .older_node = node.expanded ? &node : nullptr});
      link = &state.nodes;
    }

    Node* node = reused;
    if (node == nullptr) {
      node = arena_.make(Node{&state, arena_.allocate<Bound>(zone.area()), zone.size});
      queue_[{expander_.snapshot().cost, depth}].push_back(node);
    }
    std::ranges::copy(cells_, node->cells);
    node->replaced = false;
    node->origin = origin;
    node->next = std::exchange(state.nodes, node);
    ++result_.states;
  }

  // A merged zone has several parents, so the walk carries the part of each zone from which the
  // violation can be reached, and picks a parent whose successor meets that part.
  Path walk_back(const Origin& last) {
    Path path;
    std::vector<Bound> wanted;
    step_back(last, nullptr, false, wanted, path);
    for (const Node* node = last.parent; node != nullptr;) {
      const std::vector<Bound> cells = wanted;
      const ZoneView target{cells.data(), node->size};
      const Origin* origin = find_parent(*node, target, false, wanted, path);
      if (origin == nullptr) origin = find_parent(*node, target, true, wanted, path);
      if (origin == nullptr) return {};
      node = origin->parent;
    }
    std::ranges::reverse(path);
    return path;
  }

  const Origin* find_parent(const Node& node, ZoneView target, bool loosely,
                            std::vector<Bound>& wanted, Path& path) {
    for (std::vector<const Origin*> candidates{node.origin}; !candidates.empty();) {
      const Origin* origin = candidates.back();
      candidates.pop_back();
      if (origin->older != nullptr) {
        // A zone that grew with each turn of a loop has as many parents, most of them too early.
        const Node* older = loosely ? nullptr : origin->older_node;
        candidates.push_back(origin->newer);
        if (older == nullptr || may_meet(older->zone(), target))
          candidates.push_back(origin->older);
      } else if (step_back(*origin, &target, loosely, wanted, path)) {
        return origin;
      }
    }
    return nullptr;
  }

  bool step_back(const Origin& origin, const ZoneView* target, bool loosely,
                 std::vector<Bound>& wanted, Path& path) {
    PathStep step{origin.transition.event};
    open(origin.parent);
    expander_.repeat(origin.transition, step.transcript);
    if (!expander_.narrow_origin(target, loosely, wanted)) return false;
    path.push_back(std::move(step));
    return true;
  }

  Model& model_;
  Expander expander_;
  SearchOptions options_;
  const Limits& limits_;
  const std::function<bool(const Path&)>& accept_;
  const StateSet* corridor_;

  Arena arena_;
  StateTable<State> table_;
  std::map<Rank, std::vector<Node*>> queue_;
  std::vector<Bound> cells_;
  std::string scratch_;
  std::uint64_t expansions_ = 0;
  SearchResult result_;
};

}  // namespace

SearchResult search_exactly(Model& model, Precision& precision, SearchOptions options,
                            const Limits& limits, const std::function<bool(const Path&)>& accept,
                            const StateSet* corridor) {
  return ExactSearch(model, precision, options, limits, accept, corridor).run();
}

}  // namespace locksim::sim
