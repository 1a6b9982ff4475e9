#pragma once

#include <string>
#include <string_view>

namespace locksim::cli {

/// The file, or standard input for "-". Throws InputError if it is longer than `limit` bytes.
std::string read_whole(const std::string& path, std::size_t limit);

/// Writes the file whole or not at all: a failure throws InputError and leaves what was there.
void write_whole(const std::string& path, std::string_view text);

}  // namespace locksim::cli
