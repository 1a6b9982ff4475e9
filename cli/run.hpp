#pragma once

namespace locksim::cli {

/// The whole program: arguments in, exit status out.
int run(int argc, const char* const* argv);

}  // namespace locksim::cli
