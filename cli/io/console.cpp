#include "cli/io/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>
#include <system_error>

#include "models/errors.hpp"

namespace locksim::cli {
namespace {

std::atomic<bool> interrupted{false};

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

void print(std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (written || errno == EPIPE) return;
  throw InputError("cannot write to standard output: " + std::generic_category().message(errno));
}

void complain(std::string_view message) {
  std::string line;
  for (const char letter : message) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool control = (byte < ' ' && letter != '\n') || byte == 0x7f;
    line += control ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  line += '\n';
  std::fputs(line.c_str(), stderr);
}

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) == 1 && environment("TERM") != "dumb";
}

bool wants_colour() { return is_terminal(stdout) && environment("NO_COLOR").empty(); }

const std::atomic<bool>& catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  return interrupted;
}

}  // namespace locksim::cli
