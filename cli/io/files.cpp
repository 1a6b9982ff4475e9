#include "cli/io/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "models/errors.hpp"

namespace locksim::cli {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_and_close(int descriptor, std::string_view text) {
  std::error_code error;
  while (!text.empty() && !error) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0) {
      error = last_error();
    } else {
      text.remove_prefix(static_cast<std::size_t>(written));
    }
  }
  if (close(descriptor) != 0 && !error) error = last_error();
  return error;
}

std::error_code replace(const fs::path& target, std::string_view text) {
  const fs::path draft = target.parent_path() / fmt::format(".locksim-{}.part", getpid());
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return last_error();
  std::error_code ignored;
  const fs::file_status old = fs::status(target, ignored);
  if (fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  std::error_code error = write_and_close(descriptor, text);
  if (!error) fs::rename(draft, target, error);
  if (error) fs::remove(draft, ignored);
  return error;
}

}  // namespace

std::string read_whole(const std::string& path, std::size_t limit) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  std::error_code error = descriptor < 0 ? last_error() : std::error_code();
  std::string text;
  std::array<char, 1 << 16> block{};
  while (!error && text.size() <= limit) {
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count < 0) error = last_error();
    if (count <= 0) break;
    text.append(block.data(), static_cast<std::size_t>(count));
  }
  if (descriptor >= 0) close(descriptor);
  if (error) throw InputError(fmt::format("{}: cannot read: {}", path, error.message()));
  if (text.size() > limit) {
    throw InputError(fmt::format("{}: longer than the limit of {} MiB", path, limit >> 20));
  }
  return text;
}

void write_whole(const std::string& path, std::string_view text) {
  std::error_code error;
  if (fs::is_other(fs::status(path, error))) {
    // A device or a named pipe is written to, never replaced.
    const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    error = descriptor < 0 ? last_error() : write_and_close(descriptor, text);
  } else {
    const fs::path target = fs::weakly_canonical(path, error);
    if (!error) error = replace(target, text);
  }
  if (error) throw InputError(fmt::format("{}: cannot write: {}", path, error.message()));
}

}  // namespace locksim::cli
