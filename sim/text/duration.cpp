#include "sim/text/duration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

constexpr Millis second_ms = 1000;
constexpr Millis minute_ms = 60 * second_ms;
constexpr Millis hour_ms = 60 * minute_ms;
constexpr std::int64_t billion = 1'000'000'000;

struct TimeUnit {
  std::string_view spellings;
  Millis size;
};

constexpr std::array time_units{
    TimeUnit{"ms msec msecs millis millisecond milliseconds", 1},
    TimeUnit{"s sec secs second seconds", second_ms},
    TimeUnit{"m min mins minute minutes", minute_ms},
    TimeUnit{"h hr hrs hour hours", hour_ms},
    TimeUnit{"d day days", 24 * hour_ms},
};

/// A decimal number, kept as digits so that "0.1s" is exactly 100 ms.
struct Decimal {
  std::int64_t whole = 0;  ///< Stops at ten billion, which is past every limit.
  std::int64_t billionths = 0;
  bool finer = false;  ///< It has digits beyond the billionths.

  /// Empty if the product is not a whole number. `factor` is at most a day in milliseconds.
  [[nodiscard]] std::optional<std::int64_t> times(std::int64_t factor) const {
    if (finer || billionths * factor % billion != 0) return std::nullopt;
    return whole * factor + billionths * factor / billion;
  }
};

std::string_view take_while(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

/// Takes a number, and the spaces after it, off the front of `text`.
std::optional<Decimal> take_decimal(std::string_view& text) {
  constexpr std::string_view digits = "0123456789";
  const std::string_view whole = take_while(text, digits);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_while(text, digits);
  }
  if (whole.empty() && fraction.empty()) return std::nullopt;
  text = trimmed(text);
  Decimal number;
  for (const char digit : whole) {
    number.whole = std::min(number.whole * 10 + (digit - '0'), 10 * billion);
  }
  std::int64_t place = billion;
  for (const char digit : fraction) {
    place /= 10;
    number.billionths += (digit - '0') * place;
    number.finer |= place == 0 && digit != '0';
  }
  return number;
}

std::optional<Millis> time_unit_size(std::string_view name) {
  for (const TimeUnit& unit : time_units) {
    if (std::ranges::count(split(unit.spellings, ' '), name) > 0) return unit.size;
  }
  return std::nullopt;
}

[[noreturn]] void refuse_text(std::string_view text, std::string_view complaint) {
  throw InputError(fmt::format("{} {}", in_quotes(text), complaint));
}

}  // namespace

Millis parse_duration(std::string_view text) {
  constexpr std::string_view not_a_duration =
      R"(is not a duration. Write it like "250ms", "1.5s", "2m" or "1h".)";
  const std::string spelling = lowered(trimmed(text));
  if (spelling.starts_with('-')) refuse_text(text, "is negative. Use 0 or more.");
  if (spelling.find("..") != std::string::npos) {
    refuse_text(text, R"(is a range. Give one duration here, such as "5s".)");
  }
  std::string_view rest = spelling;
  Millis total = 0;
  // "1m30s" adds up. Units must shrink, so that "1s 5s" is not taken for six seconds.
  Millis previous_unit = sim::forever;
  do {
    const std::optional<Decimal> number = take_decimal(rest);
    if (!number) refuse_text(text, not_a_duration);
    if (rest.empty() && previous_unit == sim::forever) {
      if (number->times(1) == 0) return 0;
      refuse_text(text, fmt::format("has no unit. Did you mean {} or {}?",
                                    in_quotes(spelling + "ms"), in_quotes(spelling + "s")));
    }
    const auto unit = time_unit_size(take_while(rest, "abcdefghijklmnopqrstuvwxyz"));
    if (!unit || *unit >= previous_unit) refuse_text(text, not_a_duration);
    const std::optional<Millis> part = number->times(*unit);
    if (!part)
      refuse_text(text, "has a fraction of a millisecond. Round it to whole milliseconds.");
    total += *part;
    if (total > sim::longest_duration) {
      refuse_text(text, fmt::format("is too long. The limit is {}.",
                                    format_duration(sim::longest_duration)));
    }
    previous_unit = *unit;
    rest = trimmed(rest);
  } while (!rest.empty());
  return total;
}

Range parse_range(std::string_view text) {
  constexpr std::string_view not_a_range = R"(is not a range. Write it like "1ms..50ms".)";
  text = trimmed(text);
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) {
    if (text.find_first_of("-~", 1) != std::string_view::npos) refuse_text(text, not_a_range);
    const Millis duration = parse_duration(text);
    return {duration, duration};
  }
  const std::string_view low = trimmed(text.substr(0, dots));
  const std::string_view high = trimmed(text.substr(dots + 2));
  if (low.empty() || high.empty() || text.rfind("..") != dots) refuse_text(text, not_a_range);
  const Range range{parse_duration(low), parse_duration(high)};
  if (range.min > range.max) {
    refuse_text(text, fmt::format("is reversed. Put the shorter end first: \"{}\".",
                                  format_range({range.max, range.min})));
  }
  return range;
}

double parse_rate(std::string_view text) {
  constexpr std::int64_t steps_per_percent = 1'000'000;
  std::string_view rest = trimmed(text);
  const std::optional<Decimal> number = take_decimal(rest);
  const bool is_zero = number && rest.empty() && number->times(1) == 0;
  const bool per_million = lowered(rest) == "ppm";
  if (!number || (rest != "%" && !per_million && !is_zero)) {
    refuse_text(text, R"(is not a rate. Write it like "1%" or "200ppm".)");
  }
  const auto steps = number->times(per_million ? steps_per_percent / 10'000 : steps_per_percent);
  if (!steps) refuse_text(text, "is too fine. Round it to a millionth of a percent.");
  return static_cast<double>(*steps) / (100.0 * steps_per_percent);
}

std::int64_t parse_count(std::string_view text) {
  std::string_view rest = trimmed(text);
  if (rest.starts_with('-')) refuse_text(text, "is negative.");
  const std::optional<Decimal> number = take_decimal(rest);
  const std::optional<std::int64_t> count = number ? number->times(1) : std::nullopt;
  if (!count || !rest.empty()) refuse_text(text, "is not a whole number.");
  return *count;
}

std::string format_duration(Millis duration) {
  if (duration == 0) return "0";
  if (duration < second_ms) return fmt::format("{}ms", duration);
  if (duration % hour_ms == 0) return fmt::format("{}h", duration / hour_ms);
  if (duration % minute_ms == 0) return fmt::format("{}m", duration / minute_ms);
  return fmt::format("{}s", static_cast<double>(duration) / second_ms);
}

std::string format_range(Range range) {
  if (range.min == range.max) return format_duration(range.min);
  return format_duration(range.min) + ".." + format_duration(range.max);
}

std::string format_rate(double rate) {
  std::string percent = fmt::format("{:.6f}", rate * 100);
  percent.erase(percent.find_last_not_of('0') + 1);
  if (percent.ends_with('.')) percent.pop_back();
  return percent + "%";
}

std::string time_text(Millis millis) {
  const Millis size = std::abs(millis);
  return fmt::format("{}{}.{:03}", millis < 0 ? "-" : "", size / 1000, size % 1000);
}

std::string duration_text(Millis millis) {
  constexpr Millis minute = 60'000;
  constexpr Millis hour = 60 * minute;
  const Millis size = std::abs(millis);
  if (size < 1000) return fmt::format("{} ms", millis);
  if (size % hour == 0) return fmt::format("{} h", millis / hour);
  if (size > minute && size % minute == 0) return fmt::format("{} min", millis / minute);
  if (size % 1000 == 0) return fmt::format("{} s", millis / 1000);
  return time_text(millis) + " s";
}

}  // namespace locksim
