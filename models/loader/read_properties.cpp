#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/loader/parts.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

using Names = std::vector<std::string>;

bool is_among(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

struct PropertyNames {
  Names known;
  Names judged;  ///< Those that can be judged in this scenario.
  Names applying;
};

PropertyNames property_names(const std::vector<ResolvedProgram>& programs,
                             const Scenario& scenario) {
  const bool on_redis = scenario.deployment.is_redis();
  const bool sends_to_redis = std::ranges::any_of(scenario.files, [](const auto& file) {
    return file.second.find("redis") != std::string::npos;
  });
  Names declared;
  for (const ResolvedProgram& program : programs) {
    std::ranges::copy(program.declaration.properties, std::back_inserter(declared));
  }
  PropertyNames names;
  const auto add = [&](const std::string& name, PropertyScope scope) {
    if (is_among(names.known, name)) return;
    const bool applies = scope == PropertyScope::redis
                             ? on_redis && sends_to_redis
                             : scope == PropertyScope::always || is_among(declared, name);
    names.known.push_back(name);
    if (applies) names.applying.push_back(name);
    if (applies || scope == PropertyScope::on_request ||
        (scope == PropertyScope::redis && on_redis))
      names.judged.push_back(name);
  };
  for (const PropertyType& type : property_types()) add(type.name, type.scope);
  for (const std::string& name : declared) add(name, PropertyScope::declared);
  return names;
}

std::string why_not_judged(const std::string& name, const PropertyNames& names) {
  return fmt::format(
      "{} cannot be judged with this recipe, workload and deployment. Change them, or check one "
      "of: {}.",
      in_quotes(name), fmt::join(names.judged, ", "));
}

}  // namespace

void read_properties(Reader& top, const std::vector<ResolvedProgram>& programs,
                     LoadedScenario& loaded) {
  Scenario& scenario = loaded.scenario;
  const PropertyNames names = property_names(programs, scenario);
  loaded.applicable_properties = names.applying;

  Reader expect = top.open("expect");
  Names expected;
  for (const std::string& name : names.known) {
    expect.declare_field({.name = name,
                          .type = FieldType::choice,
                          .fallback = "holds",
                          .options = {"holds", "violated"}});
    if (expect.given(name) != nullptr) expected.push_back(name);
  }
  expect.reject_unknown({}, "property");

  const Node* listed = top.given("properties");
  scenario.properties =
      top.names("properties", expected.empty() ? names.applying : expected, names.known);
  for (const std::string& name : scenario.properties) {
    if (!programs.empty() && !is_among(names.judged, name)) {
      if (listed != nullptr) {
        top.complain("properties", why_not_judged(name, names));
      } else {
        expect.complain(name, why_not_judged(name, names));
      }
    }
    scenario.expect_violation[name] = expect.text(name) == "violated";
  }
  for (const std::string& name : expected) {
    const bool is_valid = expect.peek(name).has_value();
    if (is_valid && listed != nullptr && !listed->is_override() &&
        !is_among(scenario.properties, name)) {
      expect.complain(name, "this would never be checked. Add it to properties, or remove it.");
    }
  }
  adopt(top, "expect", std::move(expect.resolved()));
}

}  // namespace locksim
