#include "cli/io/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>
#include <system_error>

#include "models/errors.hpp"
#include "sim/text/text.hpp"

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
  std::string text;
  for (const std::string& line : split(message, '\n')) {
    text += printable(line) + '\n';
  }
  std::fputs(text.c_str(), stderr);
}

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) == 1 && environment("TERM") != "dumb";
}

int terminal_width(std::FILE* stream) {
  winsize size{};
  const bool known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : 80;
}

bool wants_colour() { return is_terminal(stdout) && environment("NO_COLOR").empty(); }

const std::atomic<bool>& catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, [](int) { interrupted = true; });
  }
  return interrupted;
}

}  // namespace locksim::cli
