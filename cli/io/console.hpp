#pragma once

#include <atomic>
#include <cstdio>
#include <string_view>

namespace locksim::cli {

/// Writes to standard output. A closed pipe is not an error: reports are still written, and the
/// exit status still tells the verdict. Any other failure throws InputError.
void print(std::string_view text);

/// Writes a message and a newline to standard error, with control characters made harmless.
void complain(std::string_view message);

/// Whether the stream is a terminal that takes escape sequences.
bool is_terminal(std::FILE* stream);

/// In columns; 80 for what is not a terminal.
int terminal_width(std::FILE* stream);

/// Whether standard output is a terminal and NO_COLOR is not set.
bool wants_colour();

/// From the first call on, Ctrl-C and SIGTERM set the flag instead of ending the process.
const std::atomic<bool>& catch_interrupts();

}  // namespace locksim::cli
