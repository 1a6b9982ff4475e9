#include "sim/simulate.hpp"

#include <fmt/format.h>

#include <map>

#include "sim/random_run.hpp"
#include "sim/thread_pool.hpp"

namespace locksim::sim {
namespace {

constexpr std::uint64_t events_between_checks = 20'000;
// A model is replaced once its caches pass this, so that memory stays flat over any number of runs.
constexpr std::size_t most_cache_bytes = std::size_t{128} << 20U;
// A run that outlasts its first turn waits until the short ones are done, so that one which never
// ends hides none of their violations.
constexpr std::uint64_t first_turn_events_per_actor = 20'000;
constexpr std::uint64_t most_events = 4'000'000;
// Once this many runs have used all those events, the other long ones are taken to be endless too.
constexpr std::uint64_t most_endless_runs = 3;

class Simulator {
 public:
  Simulator(const ModelFactory& factory, std::uint64_t first_seed, std::uint64_t runs,
            const Limits& limits)
      : factory_(factory), first_seed_(first_seed), limits_(limits), end_(runs) {}

  Simulation run() {
    ThreadPool(end_ < 1000 ? 1 : limits_.threads).run([this](int number) { work(number); });
    if (result_.stop == Stop::none) finish_long_runs();
    if (failure_) std::rethrow_exception(failure_);
    result_.runs = result_.stop == Stop::hit ? end_ + 1 : done_.load();
    result_.cut_runs = cut_.size();
    if (!cut_.empty()) result_.cap = cut_.begin()->second;
    return std::move(result_);
  }

 private:
  void work(int number) {
    std::unique_ptr<Model> model = factory_();
    const std::uint64_t turn = first_turn_events_per_actor * model->actors();
    // Short runs are claimed many at a time, so that threads seldom meet.
    for (std::uint64_t batch = 1; !stopped_;) {
      const std::uint64_t first = claimed_.fetch_add(batch);
      if (first >= end_) break;
      RandomRun runner(*model);
      std::uint64_t events = 0;
      std::uint64_t index = first;
      for (; index < first + batch && index < end_.load(std::memory_order_relaxed); ++index) {
        attempt(runner, index, turn);
        events += runner.events();
      }
      done_ += index - first;
      batch = std::clamp<std::uint64_t>(batch * events_between_checks / (events + 1), 1, 2 * batch);
      take_stock(model, events, number == 0);
    }
  }

  void finish_long_runs() {
    std::ranges::sort(long_runs_);
    const std::vector<std::uint64_t> waiting = std::exchange(long_runs_, {});
    std::unique_ptr<Model> model = waiting.empty() ? nullptr : factory_();
    for (const std::uint64_t index : waiting) {
      if (result_.stop != Stop::none) return;
      if (long_runs_.size() >= most_endless_runs) {
        long_runs_.push_back(index);
        continue;
      }
      RandomRun runner(*model);
      attempt(runner, index, most_events);
      take_stock(model, runner.events(), true);
    }
    for (const std::uint64_t index : long_runs_) {
      cut_[index] = fmt::format("the run of seed {} had not ended after {} million events",
                                first_seed_ + index, most_events / 1'000'000);
    }
  }

  void attempt(RandomRun& runner, std::uint64_t index, std::uint64_t events) {
    try {
      const RunEnd end = runner.run(first_seed_ + index, events);
      if (end == RunEnd::violation) note_hit(runner, index, nullptr);
      if (end != RunEnd::unfinished) return;
      const std::scoped_lock lock(mutex_);
      long_runs_.push_back(index);
    } catch (const CapReached& cap) {
      const std::scoped_lock lock(mutex_);
      cut_[index] = cap.what();
    } catch (const std::runtime_error&) {
      note_hit(runner, index, std::current_exception());
    }
  }

  void note_hit(RandomRun& runner, std::uint64_t index, const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex_);
    if (index >= end_) return;
    end_ = index;
    failure_ = failure;
    result_.stop = Stop::hit;
    result_.seed = first_seed_ + index;
    if (!failure) runner.run(result_.seed, UINT64_MAX, &result_.schedule);
  }

  void take_stock(std::unique_ptr<Model>& model, std::uint64_t events, bool checks_limits) {
    const std::scoped_lock lock(mutex_);
    result_.events += events;
    result_.coverage |= model->coverage();
    if (model->cache_bytes() > most_cache_bytes) model = factory_();
    if (!checks_limits || result_.stop != Stop::none) return;
    result_.stop = passed_limit(limits_, {done_, model->cache_bytes()});
    stopped_ = result_.stop != Stop::none;
  }

  const ModelFactory& factory_;
  std::uint64_t first_seed_;
  const Limits& limits_;
  std::atomic<std::uint64_t> end_;  ///< Runs from this one on are not needed.
  std::atomic<std::uint64_t> claimed_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  std::vector<std::uint64_t> long_runs_;
  std::map<std::uint64_t, std::string> cut_;  ///< Why, for each run.
  std::exception_ptr failure_;
  Simulation result_;
};

}  // namespace

Simulation simulate(const ModelFactory& factory, std::uint64_t first_seed, std::uint64_t runs,
                    const Limits& limits) {
  return Simulator(factory, first_seed, runs, limits).run();
}

}  // namespace locksim::sim
