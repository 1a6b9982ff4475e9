#include "models/redis/expiry.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>

namespace locksim::redis {

std::optional<ExpiryUnit> expiry_unit(std::string_view option) {
  if (option == "EX") return in_seconds;
  if (option == "PX") return in_millis;
  if (option == "EXAT") return at_second;
  if (option == "PXAT") return at_milli;
  return std::nullopt;
}

namespace {

ErrorReply invalid_expiry(const Words& words) {
  return {fmt::format("ERR invalid expire time in '{}' command",
                      boost::to_lower_copy(words[0], std::locale::classic()))};
}

}  // namespace

Sum due_time(Call& call, const Words& words, const Sum& amount, ExpiryUnit unit) {
  const Sum millis = amount * unit.millis;
  // Redis keeps a deadline in 64 bits.
  if (std::abs(millis.constant + (unit.absolute ? 0 : wall_epoch)) >= 0x1p63)
    throw invalid_expiry(words);
  return unit.absolute ? millis - call.host.clock_offset() : call.host.now() + millis;
}

Sum positive_due_time(Call& call, const Words& words, const std::string& amount, ExpiryUnit unit) {
  const Sum number = to_integer(amount);
  // A reading of a wall clock is far above zero, and need not be asked about.
  const bool is_reading = unit.absolute && number.instant_weight() > 0;
  if (!is_reading && call.host.at_most(number, 0)) throw invalid_expiry(words);
  return due_time(call, words, number, unit);
}

void expire_at(Call& call, Key& key, const Sum& due) {
  if (call.host.at_most(due, call.host.now())) {
    key.elements.clear();
  } else {
    call.set_expiry(key, due);
  }
  call.changed(key);
}

bool make_persistent(Call& call, Key& key) {
  if (key.timer.empty()) return false;
  call.set_expiry(key, std::nullopt);
  call.changed(key);
  return true;
}

}  // namespace locksim::redis
