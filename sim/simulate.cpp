#include "sim/simulate.hpp"

#include "sim/crew.hpp"
#include "sim/random_run.hpp"

namespace locksim::sim {
namespace {

constexpr std::uint64_t events_between_checks = 20'000;
// A model is replaced once its caches pass this, so that memory stays flat over any number of runs.
constexpr std::size_t most_cache_bytes = std::size_t{128} << 20U;

class Simulator {
 public:
  Simulator(const ModelFactory& factory, std::uint64_t first_seed, std::uint64_t runs,
            const Limits& limits)
      : factory_(factory), first_seed_(first_seed), limits_(limits), end_(runs) {}

  Simulation run() {
    const int threads = end_ < 1000 ? 1 : limits_.threads;
    Crew(threads).run([this](int number) { work(number); });
    if (failure_) std::rethrow_exception(failure_);
    result_.runs = result_.stop == Stop::hit ? end_ + 1 : done_.load();
    return std::move(result_);
  }

 private:
  void work(int number) {
    std::unique_ptr<Model> model = factory_();
    // Short runs are claimed many at a time, so that threads seldom meet.
    for (std::uint64_t batch = 1; !stopped_;) {
      const std::uint64_t first = claimed_.fetch_add(batch);
      if (first >= end_) break;
      const std::uint64_t events = run_batch(*model, first, first + batch);
      batch = std::clamp<std::uint64_t>(batch * events_between_checks / (events + 1), 1, 2 * batch);
      const std::scoped_lock lock(mutex_);
      result_.events += events;
      result_.coverage |= model->coverage();
      if (model->cache_bytes() > most_cache_bytes) model = factory_();
      if (number != 0 || result_.stop != Stop::none) continue;
      result_.stop = passed_limit(limits_, {done_, end_ - done_, model->cache_bytes()});
      stopped_ = result_.stop != Stop::none;
    }
  }

  std::uint64_t run_batch(Model& model, std::uint64_t first, std::uint64_t end) {
    RandomRun runner(model);
    std::uint64_t events = 0;
    std::uint64_t index = first;
    for (; index < end && index < end_.load(std::memory_order_relaxed); ++index) {
      try {
        if (runner.run(first_seed_ + index)) note_hit(runner, index, nullptr);
      } catch (const std::runtime_error&) {
        note_hit(runner, index, std::current_exception());
      }
      events += runner.events();
    }
    done_ += index - first;
    return events;
  }

  void note_hit(RandomRun& runner, std::uint64_t index, const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex_);
    if (index >= end_) return;
    end_ = index;
    failure_ = failure;
    result_.stop = Stop::hit;
    result_.seed = first_seed_ + index;
    if (!failure) runner.run(result_.seed, &result_.schedule);
  }

  const ModelFactory& factory_;
  std::uint64_t first_seed_;
  const Limits& limits_;
  std::atomic<std::uint64_t> end_;  ///< Runs from this one on are not needed.
  std::atomic<std::uint64_t> claimed_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  std::exception_ptr failure_;
  Simulation result_;
};

}  // namespace

Simulation simulate(const ModelFactory& factory, std::uint64_t first_seed, std::uint64_t runs,
                    const Limits& limits) {
  return Simulator(factory, first_seed, runs, limits).run();
}

}  // namespace locksim::sim
