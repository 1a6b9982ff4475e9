#include <array>
#include <map>

#include "sim/arena.hpp"
#include "sim/search.hpp"
#include "sim/state_table.hpp"
#include "sim/thread_pool.hpp"

namespace locksim::sim {
namespace {

struct Hull;

/// A list of the hulls whose successors have made one grow.
struct Parent {
  const Hull* hull = nullptr;
  const Parent* next = nullptr;
};

struct Hull {
  StateKey key;
  const Parent* parents = nullptr;
  Bound* cells = nullptr;
  std::uint32_t size = 0;
  std::uint16_t expansions = 0;
  bool waiting = false;
  bool widened = false;

  [[nodiscard]] ZoneView zone() const { return {cells, size}; }
};

// A hull that has grown this often after being expanded is taken to be in a loop.
constexpr int expansions_before_widening = 12;
// One that still grows after this many is creeping, and the exact search takes over.
constexpr int most_expansions = 1000;
constexpr std::size_t chunk = 16;

class SpinLock {
 public:
  void lock() {
    while (held_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_ = false;
};

struct alignas(64) Shard {
  SpinLock lock;
  StateTable<Hull> table;
};

struct alignas(64) Worker {
  std::unique_ptr<Model> own_model;
  Model* model = nullptr;
  std::optional<Expander> expander;
  Arena arena;
  std::vector<Bound> cells;
  std::string scratch;
  const Hull* expanding = nullptr;
  const Hull* hit = nullptr;
  std::vector<std::pair<std::uint32_t, Hull*>> found;
  std::uint64_t new_states = 0;
  std::size_t bytes_reported = 0;
};

void add_ancestors(const Hull& last, StateSet& states) {
  for (std::vector<const Hull*> waiting{&last}; !waiting.empty();) {
    const Hull& hull = *waiting.back();
    waiting.pop_back();
    if (!states.emplace(hull.key.bytes).second) continue;
    for (const Parent* parent = hull.parents; parent != nullptr; parent = parent->next) {
      if (parent->hull != nullptr) waiting.push_back(parent->hull);
    }
  }
}

class HullSearch {
 public:
  HullSearch(Model& model, const ModelFactory& factory, Precision& precision, SearchOptions options,
             const Limits& limits)
      : factory_(factory),
        precision_(precision),
        options_(options),
        limits_(limits),
        workers_(limits.threads),
        pool_(limits.threads) {
    workers_[0].model = &model;
    workers_[0].expander.emplace(model, precision);
  }

  SearchResult run() {
    workers_[0].expander->open_start();
    store_successors(workers_[0]);
    Rank rank;
    for (queue_found(0); stop_ == Stop::none && !queue_.empty(); queue_found(rank.second + 1)) {
      rank = queue_.begin()->first;
      level_ = std::move(queue_.begin()->second);
      queue_.erase(queue_.begin());
      taken_ = 0;
      if (limits_.threads > 1 && states_ > options_.states_before_threads &&
          level_.size() > chunk) {
        pool_.run([this](int number) { work(number); });
      } else {
        work(0);
      }
    }
    SearchResult result{.stop = stop_, .states = states_, .cost = rank.first, .widened = widened_};
    for (const Worker& worker : workers_) {
      if (worker.model != nullptr) result.coverage |= worker.model->coverage();
      if (worker.hit != nullptr) add_ancestors(*worker.hit, result.corridor);
    }
    return result;
  }

 private:
  void queue_found(std::uint32_t depth) {
    for (Worker& worker : workers_) {
      for (const auto& [cost, hull] : worker.found) queue_[{cost, depth}].push_back(hull);
      worker.found.clear();
      report(worker);
    }
  }

  void report(Worker& worker) {
    if (worker.model == nullptr) return;
    constexpr std::size_t table_bytes_per_state = 32;
    const std::size_t bytes = worker.arena.bytes() + worker.model->cache_bytes();
    bytes_ += bytes - std::exchange(worker.bytes_reported, bytes) +
              worker.new_states * table_bytes_per_state;
    states_ += std::exchange(worker.new_states, 0);
  }

  void work(int number) {
    Worker& worker = workers_[number];
    if (worker.model == nullptr) {
      worker.own_model = factory_();
      worker.model = worker.own_model.get();
      worker.expander.emplace(*worker.model, precision_);
    }
    for (std::size_t first = 0;
         stop_ == Stop::none && (first = taken_.fetch_add(chunk)) < level_.size();) {
      const std::size_t end = std::min(first + chunk, level_.size());
      for (std::size_t i = first; i < end; ++i) __builtin_prefetch(level_[i]);
      for (std::size_t i = first; i < end; ++i) expand(*level_[i], worker);
      report(worker);
      if (number != 0) continue;
      const Stop stop = passed_limit(limits_, {states_, bytes_});
      if (stop != Stop::none && stop_ == Stop::none) stop_ = stop;
    }
  }

  Shard& shard_of(const StateKey& key) { return shards_[(key.hash >> 8U) % shards_.size()]; }

  void expand(Hull& hull, Worker& worker) {
    bool widened = false;
    {
      const std::scoped_lock lock(shard_of(hull.key).lock);
      hull.waiting = false;
      widened = hull.widened;
      if (++hull.expansions == most_expansions) stop_ = Stop::hit;
      worker.cells.assign(hull.cells, hull.cells + hull.zone().area());
    }
    worker.expanding = &hull;
    worker.expander->open(hull.key.bytes, {worker.cells.data(), hull.size}, !widened);
    store_successors(worker);
  }

  void store_successors(Worker& worker) {
    Expander& expander = *worker.expander;
    while (expander.next()) {
      if (expander.outcome() == Outcome::going_on) {
        store(expander.snapshot(), expander.zone(), worker);
      } else if (expander.outcome() == Outcome::violation || expander.failure()) {
        stop_ = Stop::hit;
        if (worker.hit == nullptr) worker.hit = worker.expanding;
      }
    }
  }

  void store(const Snapshot& snapshot, ZoneView zone, Worker& worker) {
    const auto covers = [&](std::string_view bytes) {
      const StateKey stronger = StateKey::of(bytes);
      const std::scoped_lock lock(shard_of(stronger).lock);
      const Hull* hull = shard_of(stronger).table.find(stronger);
      return hull != nullptr && contains(hull->zone(), zone);
    };
    const StateKey key = StateKey::of(snapshot.bytes);
    Shard& shard = shard_of(key);
    std::unique_lock lock(shard.lock);
    Hull* hull = shard.table.find(key);
    // Most successors are known already, so only a new state is worth a second look-up.
    if (hull == nullptr && options_.spare_faults && snapshot.fault_counts > 0) {
      lock.unlock();
      if (any_with_fault_unused(snapshot, worker.scratch, covers)) return;
      lock.lock();
      hull = shard.table.find(key);
    }
    if (hull == nullptr) {
      hull = worker.arena.make(Hull{.key = key, .size = zone.size});
      hull->key.bytes = {worker.arena.copy(key.bytes.data(), key.bytes.size()), key.bytes.size()};
      hull->cells = worker.arena.copy(zone.cells, zone.area());
      shard.table.insert(hull);
      ++worker.new_states;
    } else {
      if (contains(hull->zone(), zone)) return;
      if (options_.widening && hull->expansions >= expansions_before_widening) {
        widen(hull->cells, zone);
        widened_ = hull->widened = true;
      }
      grow_to_hull(hull->cells, zone);
    }
    if (hull->parents == nullptr || hull->parents->hull != worker.expanding) {
      hull->parents = worker.arena.make(Parent{worker.expanding, hull->parents});
    }
    if (!std::exchange(hull->waiting, true)) worker.found.emplace_back(snapshot.cost, hull);
  }

  const ModelFactory& factory_;
  Precision& precision_;
  SearchOptions options_;
  const Limits& limits_;

  std::array<Shard, 256> shards_;
  std::vector<Worker> workers_;
  std::map<Rank, std::vector<Hull*>> queue_;
  std::vector<Hull*> level_;
  std::atomic<std::size_t> taken_ = 0;
  std::atomic<std::uint64_t> states_ = 0;
  std::atomic<std::size_t> bytes_ = 0;
  std::atomic<Stop> stop_ = Stop::none;
  std::atomic<bool> widened_ = false;
  ThreadPool pool_;
};

}  // namespace

SearchResult search_hulls(Model& model, const ModelFactory& factory, Precision& precision,
                          SearchOptions options, const Limits& limits) {
  return HullSearch(model, factory, precision, options, limits).run();
}

}  // namespace locksim::sim
