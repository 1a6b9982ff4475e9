#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/scenario/scenario.hpp"

// Every field, fault and property, declared once. The parser, the JSON Schema, `locksim list` and
// the manual's tables are made from these.

namespace locksim {

inline constexpr int most_clients = 1000;
inline constexpr int most_keys = 8;
inline constexpr int most_fault_entries = 32;
inline constexpr std::int64_t largest_count = 1'000'000'000;

enum class FieldType { duration, range, integer, number, rate, flag, choice, text, names };

struct Field {
  std::string name;
  FieldType type = FieldType::text;
  /// The default, as a user would write it. If it is empty, `if_absent` says what happens instead;
  /// if both are, the field is required.
  std::string fallback;
  std::string if_absent;
  std::string help;
  /// For a choice. For an integer: a word that stands for `unlimited`.
  std::vector<std::string> options;
  /// Bounds on an integer, on a duration in ms, on a rate in percent, or on the number of names.
  std::int64_t least = 0;
  std::int64_t most = sim::longest_duration;
  /// The deployments that it bears on; all, if empty.
  std::vector<DeploymentKind> only_for;

  [[nodiscard]] bool required() const { return fallback.empty() && if_absent.empty(); }
};

/// The fields of one JSON object. The top level has no name.
struct Section {
  std::string name;
  std::string help;
  std::vector<Field> fields;
};

struct DeploymentType {
  std::string name;
  std::string help;
};

/// Kinds of actor, as bits.
enum Actors : unsigned {
  client_actors = 1U,
  redis_actors = 2U,
  replicated_actors = 4U,  ///< Redis servers of a deployment with failover.
  other_servers = 8U,      ///< ZooKeeper, etcd, SQL and the workload's database.
};

struct FaultType {
  FaultKind kind = FaultKind::pause;
  std::string name;
  std::string help;
  unsigned can_strike = 0;
  unsigned strikes_by_default = 0;
  std::vector<Field> fields;  ///< Besides common_fault_fields().
  /// The fields that bound its size: a larger value allows every run that a smaller one does.
  std::vector<std::string> size_fields;
  std::string example = "{}";  ///< Settings that production systems meet, as JSON.
};

// Properties that are asked for by name, or that are `declared` and have their own explanation.
inline constexpr const char* availability_property = "availability";
inline constexpr const char* assertions_property = "assertions";
inline constexpr const char* runs_once_property = "runs-once";

enum class PropertyScope {
  always,
  redis,       ///< Applies on Redis, and cannot be judged elsewhere.
  on_request,  ///< Can always be judged, and applies if a program declares it.
  declared,    ///< Only if a program declares it.
};

struct PropertyType {
  std::string name;
  PropertyKind kind = PropertyKind::declared;
  PropertyScope scope = PropertyScope::always;
  std::string help;
};

/// In the order of DeploymentKind.
const std::vector<DeploymentType>& deployment_types();
const std::vector<Section>& sections();
const Section& section(std::string_view name);
/// Null for an unknown name.
const Field* find_field(const std::vector<Field>& fields, std::string_view name);
const std::vector<Field>& common_fault_fields();
const std::vector<FaultType>& fault_types();
const FaultType& fault_type(FaultKind kind);
/// Its own fields, then the common ones.
std::vector<Field> fault_fields(const FaultType& type);
/// Null for an unknown name.
const FaultType* find_fault_type(std::string_view name);
const std::vector<PropertyType>& property_types();

/// The names that a scenario uses for built-in recipes or workloads, sorted.
std::vector<std::string> builtin_programs(ProgramRole role);
/// "locks/NAME.lua" or "workloads/NAME.lua".
std::string builtin_program_file(ProgramRole role, std::string_view name);
/// The name of a deployment's kind, as in a scenario.
const std::string& deployment_name(DeploymentKind kind);

/// The `name` of each item.
template <typename Items>
std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

}  // namespace locksim
