#include "cli/commands/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "cli/io/machine.hpp"
#include "models/errors.hpp"
#include "models/scenario/catalog.hpp"
#include "reports/text.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::cli {
namespace {

constexpr int most_threads = 1024;
constexpr std::uint64_t most_shards = 100'000;
constexpr const char* default_time_limit = "5m";

std::optional<std::uint64_t> parse_whole(std::string_view text) {
  std::string digits(trimmed(text));
  std::erase(digits, '_');
  std::uint64_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto parsed = std::from_chars(digits.data(), end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return number;
}

template <typename Parse>
auto parse_option(const std::string& option, const std::string& text, const Parse& parse) {
  try {
    return parse(text);
  } catch (const InputError& error) {
    throw InputError(option + ": " + error.what());
  }
}

}  // namespace

std::vector<Option> with_report_options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{"--output", "FILE", "Also write a report: .json .html .md .svg .dot .xml", true, "-o"},
       {"--json", "", "Print the result as JSON, and nothing else"},
       {"--verbose", "", "Show every step of a trace", false, "-v"},
       {"--fixes", "", "Look for what would prevent each violation"},
       {"--threads", "N", "Threads to use (default: every core)"},
       {"--time-limit", "TIME",
        fmt::format("Time for each scenario (default: {})", default_time_limit)},
       {"--memory-limit", "SIZE", "Memory for all searches (default: half of it)"}});
  return own;
}

std::vector<Option> with_scenario_options(std::vector<Option> own) {
  own.insert(own.end(), {{"--set", "FIELD=VALUE", "Override or add a field; repeatable", true},
                         {"--property", "NAME", "Only this property; repeatable", true, "",
                          names_of(property_types())},
                         {"--shard", "K/N", "Do part K of N; `combine` joins the parts"}});
  return with_report_options(std::move(own));
}

Option fault_option() {
  return {"--fault", "NAME", "Only this fault; repeatable", true, "", names_of(fault_types())};
}

Operands scenario_operands() {
  return {Arity::one_or_more, "PATH", "Scenarios, folders of them, or - for standard input"};
}

std::uint64_t whole_number(const Arguments& arguments, const std::string& option,
                           std::uint64_t fallback, std::uint64_t least, std::uint64_t most) {
  const auto text = arguments.value(option);
  if (!text) return fallback;
  const auto number = parse_whole(*text);
  if (number && *number >= least && *number <= most) return *number;
  throw InputError(fmt::format("{}: {} is not a whole number from {} to {}.", option,
                               in_quotes(*text), least, most));
}

std::size_t parse_size(std::string_view text) {
  static const std::map<std::string, double, std::less<>> units{
      {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},     {"tb", 1e12},
      {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40},
      {"k", 0x1p10},   {"m", 0x1p20},   {"g", 0x1p30},   {"t", 0x1p40}};
  const std::string size = lowered(trimmed(text));
  double number = 0;
  const auto parsed = std::from_chars(size.data(), size.data() + size.size(), number);
  const auto unit = units.find(trimmed(parsed.ptr));
  const double bytes = parsed.ec == std::errc() && unit != units.end() ? number * unit->second : 0;
  if (bytes >= 1 && bytes < 0x1p60) return static_cast<std::size_t>(bytes);
  throw InputError(in_quotes(text) + " is not a size. Write a number and a unit, such as 2GiB.");
}

analysis::Resources resources_from(const Arguments& arguments) {
  analysis::Resources resources;
  resources.threads =
      static_cast<int>(whole_number(arguments, "--threads", usable_cores(), 1, most_threads));
  const std::string time = arguments.value("--time-limit").value_or(default_time_limit);
  resources.time_limit =
      std::chrono::milliseconds(parse_option("--time-limit", time, parse_duration));
  if (resources.time_limit.count() == 0) {
    throw InputError("--time-limit: 0 leaves no time to search. The longest limit is 24h.");
  }
  // The other half is for tables as they grow, and for whatever else is running.
  const auto memory = arguments.value("--memory-limit");
  resources.memory_bytes =
      memory ? parse_option("--memory-limit", *memory, parse_size) : usable_memory() / 2;
  return resources;
}

std::optional<reports::Shard> shard_from(const Arguments& arguments) {
  const auto text = arguments.value("--shard");
  if (!text) return std::nullopt;
  const std::size_t slash = text->find('/');
  const std::uint64_t index = parse_whole(text->substr(0, slash)).value_or(0);
  const std::uint64_t count =
      slash == std::string::npos ? 0 : parse_whole(text->substr(slash + 1)).value_or(0);
  if (index < 1 || index > count || count > most_shards) {
    throw InputError(fmt::format("--shard: {} is not K/N with 1 <= K <= N <= {}, such as 2/8.",
                                 in_quotes(*text), most_shards));
  }
  return reports::Shard{index, count};
}

std::vector<std::string> faults_from(const Arguments& arguments) {
  const std::vector<std::string> known = names_of(fault_types());
  std::vector<std::string> faults;
  for (const std::string& given : arguments.values("--fault")) {
    const auto fault = std::ranges::find_if(
        known, [&given](const std::string& name) { return same_name(name, given); });
    if (fault == known.end()) {
      throw InputError(fmt::format("--fault: {} is not a fault. {}", in_quotes(given),
                                   suggestion(given, known)));
    }
    faults.push_back(*fault);
  }
  return faults;
}

std::string invocation_of(const std::string& command, const Arguments& arguments) {
  std::string line = "locksim " + command;
  for (const std::string& operand : arguments.operands) line += " " + reports::shell_word(operand);
  Arguments telling = arguments;
  for (const Option& option : with_report_options({{"--shard"}}))
    telling.options.erase(option.name);
  for (const auto& [option, values] : telling.options) {
    for (const std::string& value : values) line += " " + option + " " + reports::shell_word(value);
  }
  return line;
}

}  // namespace locksim::cli
