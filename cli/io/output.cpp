#include "cli/io/output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/io/console.hpp"
#include "cli/io/files.hpp"
#include "models/errors.hpp"
#include "reports/formats/render.hpp"
#include "reports/text.hpp"
#include "sim/text/text.hpp"

namespace locksim::cli {
namespace {

namespace fs = std::filesystem;

std::string format_of(const std::string& file) {
  return lowered(fs::path(file).extension().string());
}

template <typename Write>
bool succeeds(const Write& write) {
  try {
    write();
    return true;
  } catch (const InputError& error) {
    complain(error.what());
    return false;
  }
}

}  // namespace

Output::Output(std::vector<std::string> files, bool json, bool verbose)
    : files_(std::move(files)), json_(json), verbose_(verbose) {
  const std::vector<std::string> known = reports::extensions();
  for (const std::string& file : files_) {
    if (std::ranges::find(known, format_of(file)) == known.end()) {
      throw InputError(fmt::format("-o {}: the extension picks the format. Use one of {}.", file,
                                   join(known, ", ")));
    }
  }
}

void Output::protect(const fs::path& input) const {
  for (const std::string& file : files_) {
    std::error_code missing;
    if (fs::equivalent(file, input == "-" ? "/dev/stdin" : input, missing)) {
      throw InputError(
          fmt::format("-o {}: that would replace an input. Choose another name.", file));
    }
  }
}

bool Output::shows_fixes() const {
  return std::ranges::any_of(files_, [](const std::string& file) {
    return format_of(file) == ".html" || format_of(file) == ".md";
  });
}

bool Output::publish(const reports::Document& document, const std::string& invocation) const {
  const auto saved = std::ranges::find(files_, ".json", format_of);
  const std::string replay =
      saved == files_.end() ? "" : "locksim replay " + reports::shell_word(*saved);

  const auto& results = document.results;
  const bool only_an_error = results.size() == 1 && !results[0].error.empty();
  if (json_ || only_an_error) {
    for (const auto& result : results) {
      if (!result.error.empty()) complain(result.error);
    }
  }
  bool complete = succeeds([&] {
    if (only_an_error && !json_) return;
    print(reports::render(json_ ? ".json" : ".txt", document,
                          {.colour = wants_colour(),
                           .verbose = verbose_,
                           .width = std::clamp(terminal_width(stdout), 80, 120),
                           .replay_command = replay}));
  });
  for (const std::string& file : files_) {
    const reports::Options options{.verbose = verbose_,
                                   .replay_command = replay.empty() ? invocation : replay};
    complete &=
        succeeds([&] { write_whole(file, reports::render(format_of(file), document, options)); });
  }
  return complete;
}

}  // namespace locksim::cli
