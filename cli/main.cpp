#include "cli/command.hpp"

int main(int argc, char** argv) { return locksim::cli::run(argc, argv); }
