#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/jobs.hpp"
#include "analysis/shards/shards.hpp"
#include "cli/commands/command.hpp"

// The options that several commands share. The readers throw InputError.

namespace locksim::cli {

/// A command's own options, then those for reports and limits.
std::vector<Option> with_report_options(std::vector<Option> own);
/// A command's own options, then those for scenarios, shards, reports and limits.
std::vector<Option> with_scenario_options(std::vector<Option> own);

Option fault_option();
Operands scenario_operands();

std::uint64_t whole_number(const Arguments& arguments, const std::string& option,
                           std::uint64_t fallback, std::uint64_t least, std::uint64_t most);
/// "2GiB", "500 MB", "1.5g".
std::size_t parse_size(std::string_view text);

analysis::Resources resources_from(const Arguments& arguments);
std::optional<reports::Shard> shard_from(const Arguments& arguments);
/// The faults' names as the catalog spells them.
std::vector<std::string> faults_from(const Arguments& arguments);

/// The command line without the options that cannot change a verdict.
std::string invocation_of(const std::string& command, const Arguments& arguments);

}  // namespace locksim::cli
