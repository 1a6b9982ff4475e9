#include <cmath>
#include <nlohmann/json.hpp>

#include "reports/json/json.hpp"
#include "reports/json/members.hpp"
#include "reports/json/schedule.hpp"

namespace locksim::reports {
namespace {

using Json = nlohmann::ordered_json;

class Writer {
 public:
  template <class T>
  using Access = const T;

  template <class T>
  static Json write(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      return name_of(value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      return value;
    } else {
      Writer writer;
      if constexpr (std::is_same_v<T, Document>) writer.member("format", result_format);
      json::members(writer, value);
      return std::move(writer.object_);
    }
  }

  void required(const char* name, const auto& field) { member(name, field); }

  void member(const char* name, const auto& field, bool written = true) {
    if (written) object_[name] = write(field);
  }

  void unless_empty(const char* name, const auto& field) {
    if constexpr (requires { field.empty(); }) {
      member(name, field, !field.empty());
    } else {
      member(name, field, static_cast<bool>(field));
    }
  }

  void whole_or_not(const char* name, const std::optional<double>& field) {
    if (field) object_[name] = number(*field);
  }

  void count_or_any(const char* name, int field) {
    if (field != 0) object_[name] = field == any_number ? Json("any") : Json(field);
  }

  void part(const char* /*name*/, const auto& field) {
    if (field) json::members(*this, *field);
  }

 private:
  static Json number(double value) {
    const bool whole = value == std::trunc(value) && std::abs(value) < 0x1p63;
    return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
  }

  template <class T>
  static Json write(const std::optional<T>& value) {
    return value ? write(*value) : Json();
  }

  template <class T>
  static Json write(const std::vector<T>& items) {
    Json json = Json::array();
    for (const T& item : items) json.push_back(write(item));
    return json;
  }

  template <json::Keyed T>
  static Json write(const std::vector<T>& items) {
    Json json = Json::object();
    for (const T& item : items) json[json::key_of(item)] = write(item);
    return json;
  }

  static Json write(const sim::Schedule& schedule) { return json::write_schedule(schedule); }
  static Json write(const SavedScenario& scenario) { return Json::parse(scenario.text); }

  static Json write(const Value& reply) {
    if (reply.is_nil()) return nullptr;
    if (reply.kind == Value::Kind::boolean) return reply.flag;
    if (reply.kind == Value::Kind::number) return number(reply.number.constant);
    if (reply.kind == Value::Kind::string) return reply.text;
    if (reply.fields.empty()) return write(reply.items);
    Json json;
    for (const auto& [name, value] : reply.fields) json[name.text] = write(value);
    return json;
  }

  Json object_ = Json::object();
};

}  // namespace

std::string write_document(const Document& document) {
  return Writer::write(document).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace locksim::reports
