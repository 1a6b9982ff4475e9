#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string_view>
#include <utility>

// What real servers need from the operating system. Whatever is made here goes with its owner.

namespace locksim::confirm {

/// A real server did not start, stopped, or did not answer in time.
struct ServerTrouble : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Interrupted : std::exception {};

/// From now on, `wait_until` throws Interrupted once the flag is set.
void stop_waiting_on(const std::atomic<bool>& flag);

/// Tries `done` until it is true. Throws ServerTrouble after a few seconds, in which `what` follows
/// "waiting for". Wakes early when `descriptor` has something to read.
void wait_until(std::string_view what, const std::function<bool()>& done, int descriptor = -1);

/// Gives the result of a system call, or throws ServerTrouble if it is negative.
int checked(int result, const char* call);

bool is_readable(int descriptor);

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

 private:
  int number_;
};

/// A file that exists only in memory.
Descriptor memory_file(std::string_view content);

/// A temporary folder that only this user can enter.
class PrivateFolder {
 public:
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Another name for the folder, short enough for a socket's address wherever TMPDIR is.
  [[nodiscard]] std::filesystem::path short_path() const;

 private:
  std::filesystem::path path_;
  Descriptor handle_;
};

}  // namespace locksim::confirm
