#include "analysis/confirm/server_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <sstream>

#include "analysis/confirm/clock_shim.h"
#include "models/errors.hpp"

// The shim is part of the program, so that an installed locksim needs no other file.
asm(".pushsection .rodata\n"
    "locksim_shim_begin: .incbin \"" LOCKSIM_CLOCK_SHIM
    "\"\n"
    "locksim_shim_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char locksim_shim_begin[], locksim_shim_end[];

namespace locksim::confirm {
namespace {

constexpr int shim_descriptor = LOCKSIM_CLOCK_DESCRIPTOR + 1;
constexpr rlim_t server_memory = rlim_t{1} << 30;

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

/// Above both of the numbers that the child moves it to.
Descriptor out_of_the_way(const Descriptor& file) {
  return Descriptor(checked(fcntl(file.get(), F_DUPFD_CLOEXEC, shim_descriptor + 1), "fcntl"));
}

}  // namespace

std::filesystem::path find_server_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (is_program(name)) return std::filesystem::absolute(name);
  } else {
    const char* path = std::getenv("PATH");
    std::istringstream folders(path == nullptr ? "" : path);
    for (std::string folder; std::getline(folders, folder, ':');) {
      const auto program = std::filesystem::path(folder) / name;
      if (!folder.empty() && is_program(program)) return std::filesystem::absolute(program);
    }
  }
  throw InputError(fmt::format(
      "there is no program '{}' to start. Install Redis 7.0 or later (on Debian and Ubuntu: "
      "`sudo apt install redis-server`), or name a redis-server or valkey-server with --server "
      "PATH.",
      name));
}

ServerProcess::ServerProcess(const std::filesystem::path& program,
                             const std::filesystem::path& folder, const Descriptor& clock) {
  // A write to a server that has died must fail, not end this process.
  std::signal(SIGPIPE, SIG_IGN);
  const Descriptor shim = out_of_the_way(memory_file({locksim_shim_begin, locksim_shim_end}));
  const Descriptor word = out_of_the_way(clock);
  const std::string preload = fmt::format("LD_PRELOAD=/proc/self/fd/{}", shim_descriptor);
  const std::array<const char*, 3> environment{preload.c_str(), "LC_ALL=C", nullptr};
  const rlimit memory{server_memory, server_memory};
  const rlimit no_core{0, 0};

  const pid_t parent = getpid();
  id_ = checked(fork(), "fork");
  // In a group of its own, so that one signal reaches the children that it forks to save.
  setpgid(id_, id_);
  if (id_ != 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent || chdir(folder.c_str()) != 0) _exit(1);
  const int log = open("log", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(word.get(), LOCKSIM_CLOCK_DESCRIPTOR);
  dup2(shim.get(), shim_descriptor);
  setrlimit(RLIMIT_DATA, &memory);
  setrlimit(RLIMIT_CORE, &no_core);
  execle(program.c_str(), program.c_str(), "./redis.conf", nullptr, environment.data());
  _exit(1);
}

ServerProcess::~ServerProcess() {
  kill(-id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool ServerProcess::has_ended() const {
  // It is not reaped here, so its id cannot pass to another process before the destructor's kill.
  siginfo_t info{};
  waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT);
  return info.si_pid != 0;
}

}  // namespace locksim::confirm
