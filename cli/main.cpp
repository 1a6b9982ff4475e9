#include "cli/run.hpp"

int main(int argc, char** argv) { return locksim::cli::run(argc, argv); }
