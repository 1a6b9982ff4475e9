#include "models/loader/setting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/errors.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

const std::string* matching_option(const std::vector<std::string>& options, std::string_view text) {
  const auto found = std::ranges::find_if(
      options, [&](const std::string& option) { return same_name(option, text); });
  return found == options.end() ? nullptr : &*found;
}

double integer_setting(const Field& field, std::string_view text) {
  if (matching_option(field.options, text) != nullptr) return unlimited;
  try {
    const std::int64_t count = parse_count(text);
    if (count < field.least || count > field.most) {
      throw InputError(in_quotes(text) +
                       (count < field.least ? " is too few." : " is past the limit."));
    }
    return static_cast<double>(count);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} Use {}.", error.what(), accepted_values(field)));
  }
}

double duration_setting(const Field& field, std::string_view text) {
  const Millis duration = parse_duration(text);
  if (duration < field.least) {
    throw InputError(fmt::format("{} is too short. Use {} or more.", in_quotes(text),
                                 format_duration(field.least)));
  }
  return static_cast<double>(duration);
}

double rate_setting(const Field& field, std::string_view text) {
  const double rate = parse_rate(text);
  if (rate > static_cast<double>(field.most) / 100) {
    throw InputError(
        fmt::format("{} is past the limit. Use at most {}%.", in_quotes(text), field.most));
  }
  return rate;
}

double number_setting(std::string_view text) {
  text = trimmed(text);
  double number = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data(), end, number);
  if (read.ec != std::errc{} || read.ptr != end || !std::isfinite(number)) {
    throw InputError(in_quotes(text) + " is not a number. Write it like 0.01.");
  }
  return number;
}

bool flag_setting(std::string_view text) {
  if (matching_option({"true", "yes", "on", "1"}, text) != nullptr) return true;
  if (matching_option({"false", "no", "off", "0"}, text) != nullptr) return false;
  throw InputError(in_quotes(text) + " is not a flag. Use true or false.");
}

std::string choice_setting(const Field& field, std::string_view text) {
  if (const std::string* option = matching_option(field.options, text)) return *option;
  throw InputError(
      fmt::format("{} is unknown. {}", in_quotes(text), suggestion(text, field.options)));
}

std::string number_text(const Field& field, double number) {
  if (field.type == FieldType::rate) return format_rate(number);
  if (field.type == FieldType::integer && number == unlimited && !field.options.empty()) {
    return field.options.front();
  }
  const bool is_time = field.type == FieldType::duration || field.type == FieldType::range;
  if (is_time && std::abs(number) < static_cast<double>(sim::forever)) {
    return format_duration(static_cast<Millis>(number));
  }
  return fmt::format("{}", number);
}

}  // namespace

Setting parse_setting(const Field& field, std::string_view text) {
  switch (field.type) {
    case FieldType::duration:
      return duration_setting(field, text);
    case FieldType::range:
      return parse_range(text);
    case FieldType::integer:
      return integer_setting(field, text);
    case FieldType::number:
      return number_setting(text);
    case FieldType::rate:
      return rate_setting(field, text);
    case FieldType::flag:
      return flag_setting(text);
    case FieldType::choice:
      return choice_setting(field, text);
    case FieldType::text:
    case FieldType::names:
      break;
  }
  return std::string(trimmed(text));
}

std::string format_setting(const Field& field, const Setting& value) {
  if (const auto* number = std::get_if<double>(&value)) return number_text(field, *number);
  if (const auto* range = std::get_if<Range>(&value)) return format_range(*range);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  return std::get<std::string>(value);
}

std::string accepted_values(const Field& field) {
  switch (field.type) {
    case FieldType::duration:
      return "duration";
    case FieldType::range:
      return "range";
    case FieldType::integer:
      return fmt::format("{} to {}{}", field.least, field.most,
                         field.options.empty() ? "" : ", or " + field.options.front());
    case FieldType::number:
      return "number";
    case FieldType::rate:
      return "rate";
    case FieldType::flag:
      return "true, false";
    case FieldType::choice:
      return fmt::format("{}", fmt::join(field.options, ", "));
    case FieldType::names:
      return fmt::format("list of up to {}", field.most);
    case FieldType::text:
      break;
  }
  return "text";
}

std::string default_description(const Field& field) {
  if (field.required()) return "required";
  return field.fallback.empty() ? field.if_absent : field.fallback;
}

std::string target_description(const FaultType& type) {
  const auto describe = [](unsigned actors) {
    std::vector<std::string_view> words;
    if ((actors & client_actors) != 0) words.emplace_back("clients");
    if ((actors & other_servers) != 0) {
      words.emplace_back("all servers");
    } else if ((actors & redis_actors) != 0) {
      words.emplace_back("Redis servers");
    } else if ((actors & replicated_actors) != 0) {
      words.emplace_back("Redis servers with failover");
    }
    return fmt::format("{}", fmt::join(words, " and "));
  };
  const unsigned on_request = type.can_strike & ~type.strikes_by_default;
  return describe(type.strikes_by_default) +
         (on_request != 0 ? "; " + describe(on_request) + " if named" : "");
}

std::string example_value(const Field& field) {
  switch (field.type) {
    case FieldType::duration:
      return R"("10s")";
    case FieldType::range:
      return R"("0..5s")";
    case FieldType::integer:
    case FieldType::number:
      return "2";
    case FieldType::rate:
      return R"("1%")";
    case FieldType::flag:
      return "true";
    case FieldType::choice:
      return in_quotes(field.options.empty() ? "" : field.options.front());
    case FieldType::names:
      return R"(["a", "b"])";
    case FieldType::text:
      break;
  }
  return field.name == "recipe" ? R"("set-nx-px")" : R"("text")";
}

}  // namespace locksim
