#include "analysis/confirm/system.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>

#include "models/errors.hpp"

namespace locksim::confirm {
namespace {

constexpr std::chrono::seconds patience{5};
const std::atomic<bool>* stop_flag = nullptr;

bool poll_for_input(int descriptor, int millis) {
  pollfd watched{.fd = descriptor, .events = POLLIN};
  return poll(&watched, 1, millis) > 0;
}

}  // namespace

void stop_waiting_on(const std::atomic<bool>& flag) { stop_flag = &flag; }

void wait_until(std::string_view what, const std::function<bool()>& done, int descriptor) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (true) {
    if (stop_flag != nullptr && *stop_flag) throw Interrupted();
    const bool last_try = std::chrono::steady_clock::now() > deadline;
    if (done()) return;
    if (last_try) {
      throw ServerTrouble(
          fmt::format("gave up after {} s of waiting for {}", patience.count(), what));
    }
    poll_for_input(descriptor, 1);
  }
}

int checked(int result, const char* call) {
  if (result >= 0) return result;
  throw ServerTrouble(fmt::format("{} failed: {}", call, std::generic_category().message(errno)));
}

bool is_readable(int descriptor) { return poll_for_input(descriptor, 0); }

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

Descriptor memory_file(std::string_view content) {
  Descriptor file(checked(memfd_create("locksim", MFD_CLOEXEC), "memfd_create"));
  checked(static_cast<int>(write(file.get(), content.data(), content.size())), "write");
  return file;
}

PrivateFolder::PrivateFolder() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "locksim-XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr) {
    throw InputError(
        fmt::format("cannot make a temporary folder: {}. Set TMPDIR to one that you can write to.",
                    error ? error.message() : std::generic_category().message(errno)));
  }
  path_ = std::filesystem::absolute(name);
  handle_ = Descriptor(open(name.c_str(), O_PATH | O_CLOEXEC));
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path PrivateFolder::short_path() const {
  return fmt::format("/proc/self/fd/{}", handle_.get());
}

}  // namespace locksim::confirm
