#include "sim/thread_pool.hpp"

#include <utility>

namespace locksim::sim {

ThreadPool::~ThreadPool() {
  job_ = nullptr;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::run(const std::function<void(int)>& job) {
  for (int number = static_cast<int>(threads_.size()) + 1; number < size_; ++number) {
    threads_.emplace_back([this, number] { serve(number); });
  }
  job_ = &job;
  busy_ = size_ - 1;
  ++round_;
  round_.notify_all();
  attempt(0);
  for (int busy = busy_; busy != 0; busy = busy_) busy_.wait(busy);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(int number) {
  for (int done = 0;; ++done) {
    round_.wait(done);
    if (job_ == nullptr) return;
    attempt(number);
    --busy_;
    busy_.notify_one();
  }
}

void ThreadPool::attempt(int number) {
  try {
    (*job_)(number);
  } catch (...) {
    const std::scoped_lock lock(failure_mutex_);
    if (!failure_) failure_ = std::current_exception();
  }
}

}  // namespace locksim::sim
