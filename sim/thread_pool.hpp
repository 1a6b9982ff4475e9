#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace locksim::sim {

/// Threads that do round after round of work together. They start with the first round.
class ThreadPool {
 public:
  explicit ThreadPool(int size) : size_(size) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// Calls `job` on every thread, with its number; the caller's is 0. Rethrows what one threw.
  void run(const std::function<void(int)>& job);

 private:
  void serve(int number);
  void attempt(int number);

  int size_;
  std::vector<std::thread> threads_;
  const std::function<void(int)>* job_ = nullptr;
  std::atomic<int> round_ = 0;
  std::atomic<int> busy_ = 0;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

}  // namespace locksim::sim
