#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/loader/document.hpp"
#include "models/loader/load.hpp"
#include "models/scenario/catalog.hpp"

namespace locksim {

/// A field that was read, and the value in force.
struct Reading {
  Assumption assumption;
  std::string name;  ///< The last part of its path.
  std::optional<TimeField> time;
};

/// What reading a scenario's fields leaves behind.
struct ReadLog {
  Mistakes mistakes;
  std::vector<Reading> readings;
};

/// Reads one JSON object by its declared fields, and builds its resolved form. A bad value is
/// logged and read as absent, so that the rest can still be checked.
class Reader {
 public:
  /// `node` is null for an object that was left out; `around` is then the place of its mistakes.
  Reader(ReadLog& log, const Node* node, std::string path, std::vector<Field> fields,
         const Place& around = {});

  /// A reader for a member that is itself a section.
  [[nodiscard]] Reader open(const std::string& name) const;
  void declare_field(Field field) { fields_.push_back(std::move(field)); }
  /// Logs each member that is neither a field nor among `others`.
  void reject_unknown(std::vector<std::string> others = {}, std::string_view what = "field") const;

  /// The member as it was written, or null.
  [[nodiscard]] const Node* given(std::string_view name) const;
  /// The given value, parsed, with no default and no record.
  [[nodiscard]] std::optional<Setting> peek(const std::string& name) const;
  /// The value in force: the given one, else `derived`, else the field's default.
  std::optional<Setting> read(const std::string& name, const std::optional<Setting>& derived = {});

  // The same, with zero or an empty value for none.
  Millis duration(const std::string& name, const std::optional<Setting>& derived = {});
  int integer(const std::string& name, const std::optional<Setting>& derived = {});
  std::string text(const std::string& name, const std::optional<Setting>& derived = {});
  std::optional<Range> range(const std::string& name, const std::optional<Setting>& derived = {});
  /// The index of the option.
  int choice(const std::string& name, const std::optional<Setting>& derived = {});

  /// A list, or one name alone. With `valid` names, each must be one of them, and is spelled so.
  std::vector<std::string> names(const std::string& name,
                                 const std::vector<std::string>& derived = {},
                                 const std::vector<std::string>& valid = {});

  /// Logs a mistake at the member if it was given, else at the object.
  void complain(std::string_view name, std::string_view complaint) const;

  [[nodiscard]] const std::string& path() const { return path_; }
  void set_path(std::string path) { path_ = std::move(path); }
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] ReadLog& log() const { return log_; }
  /// The fields that were read, with their values in force.
  Node& resolved() { return resolved_; }

 private:
  [[nodiscard]] const Field& field(std::string_view name) const;
  [[nodiscard]] std::optional<Setting> parse(const Field& declared, const Node& node) const;
  [[nodiscard]] std::vector<std::string> given_names(const Field& declared, const Node& node) const;
  void record(const Field& declared, const std::optional<Setting>& value);

  ReadLog& log_;
  const Node* node_;
  std::string path_;
  std::vector<Field> fields_;
  Place place_;
  bool malformed_ = false;
  Node resolved_{.kind = Node::Kind::object};
};

}  // namespace locksim
