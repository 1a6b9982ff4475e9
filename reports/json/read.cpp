#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "models/scenario/catalog.hpp"
#include "reports/json/json.hpp"
#include "reports/json/members.hpp"
#include "reports/json/place.hpp"
#include "reports/json/schedule.hpp"
#include "reports/json/validate.hpp"

namespace locksim::reports {
namespace {

using Json = nlohmann::ordered_json;

/// Reads one JSON value into a field of any type.
class Reader {
 public:
  template <class T>
  using Access = T;

  Reader(const Json& json, json::Place place, int format)
      : json_(json), place_(std::move(place)), format_(format) {}

  template <class T>
  void read(T& value) {
    if constexpr (std::is_enum_v<T>) {
      read_enumerator(value);
    } else if constexpr (std::is_integral_v<T>) {
      read_integer(value);
    } else {
      place_.require(json_.is_object(), "an object");
      json::members(*this, value);
    }
  }

  void read(SavedScenario& scenario) {
    place_.require(json_.is_object(), "an object");
    scenario.text = json_.dump(2, ' ', false, Json::error_handler_t::replace);
    member("description", scenario.description);
    member("sources", scenario.sources);
  }

  void required(const char* name, auto& field) const { at(name).read(field); }

  void member(const char* name, auto& field, bool /*written*/ = true) const {
    if (json_.contains(name) && !json_[name].is_null()) required(name, field);
  }

  void unless_empty(const char* name, auto& field) const { member(name, field); }
  void whole_or_not(const char* name, auto& field) const { member(name, field); }

  void count_or_any(const char* name, int& field) const {
    const bool is_any = at(name).json_ == "any";
    if (!is_any) member(name, field);
    at(name).place_.require(field >= 0 && field <= most_clients, "\"any\" or a number of clients");
    if (is_any) field = any_number;
  }

  void part(const char* name, auto& field) {
    if (json_.contains(name)) read(field);
  }

 private:
  [[nodiscard]] Reader at(const std::string& name) const {
    static const Json absent;
    return {json_.contains(name) ? json_[name] : absent, place_.member(name), format_};
  }

  template <class T>
  void read_enumerator(T& value) {
    std::vector<std::string> names;
    for (int number = 0; !name_of(static_cast<T>(number)).empty(); ++number) {
      value = static_cast<T>(number);
      if (json_ == names.emplace_back(name_of(value))) return;
    }
    place_.require(false, "one of " + join(names, ", "));
  }

  template <class T>
  void read_integer(T& value) {
    const bool fits = json_.is_number_unsigned() ? std::in_range<T>(json_.get<std::uint64_t>())
                                                 : json_.is_number_integer() &&
                                                       std::in_range<T>(json_.get<std::int64_t>());
    place_.require(fits, std::is_signed_v<T> ? "a whole number" : "a whole number from 0");
    value = json_.get<T>();
  }

  void read(bool& flag) {
    place_.require(json_.is_boolean(), "true or false");
    flag = json_.get<bool>();
  }

  void read(double& number) {
    place_.require(json_.is_number(), "a number");
    number = json_.get<double>();
  }

  void read(std::string& text) {
    place_.require(json_.is_string(), "a string");
    text = json_.get<std::string>();
  }

  template <class T>
  void read(std::optional<T>& value) {
    read(value.emplace());
  }

  template <class T>
  void read(std::vector<T>& items) {
    place_.require(json_.is_array(), "a list");
    items.resize(json_.size());
    for (std::size_t i = 0; i < items.size(); ++i)
      Reader(json_[i], place_.item(i), format_).read(items[i]);
  }

  template <json::Keyed T>
  void read(std::vector<T>& items) {
    place_.require(json_.is_object(), "an object");
    for (const auto& entry : json_.items()) {
      json::key_of(items.emplace_back()) = entry.key();
      at(entry.key()).read(items.back());
    }
  }

  void read(sim::Schedule& schedule) { schedule = json::read_schedule(json_, format_, place_); }

  void read(Value& reply) {
    if (json_.is_boolean()) reply = Value::of_bool(json_.get<bool>());
    if (json_.is_number()) reply = Value::of_number(json_.get<double>());
    if (json_.is_string()) reply = Value::of_string(json_.get<std::string>());
    if (json_.is_structured()) reply = Value::of_items();
    if (json_.is_array()) read(reply.items);
    if (!json_.is_object()) return;
    for (const auto& entry : json_.items()) {
      Value field;
      at(entry.key()).read(field);
      reply.set(entry.key(), std::move(field));
    }
  }

  const Json& json_;
  json::Place place_;
  int format_;
};

}  // namespace

Document read_document(const Json& json) {
  json::Place{}.require(json.is_object(), "an object");
  int format = 0;
  Reader(json, {}, format).required("format", format);
  json::Place{"format"}.require(format >= oldest_result_format && format <= result_format,
                                "one that this version reads");
  Document document;
  Reader(json, {}, format).read(document);
  json::validate(document);
  return document;
}

SavedScenario read_saved_scenario(const Json& json) {
  SavedScenario scenario;
  Reader(json, {"scenario"}, result_format).read(scenario);
  return scenario;
}

}  // namespace locksim::reports
