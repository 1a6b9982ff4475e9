#include "analysis/subject.hpp"

#include "analysis/version.hpp"

namespace locksim::analysis {

Json result_of(const Subject& subject) {
  Json result{{"name", subject.name}, {"file", subject.file}};
  if (!subject.sound()) {
    result["error"] = subject.error;
    if (subject.error_is_internal) result["internal"] = true;
    return result;
  }
  result.update(subject.loaded.value().result_members());
  result["properties"] = subject.properties;
  Json& stats = result["stats"];
  stats["states"] = subject.effort.states;
  if (subject.effort.runs > 0) {
    stats["runs"] = subject.effort.runs;
    stats["events"] = subject.effort.events;
  }
  const auto micros = std::chrono::duration_cast<std::chrono::microseconds>(subject.spent);
  stats["seconds"] = static_cast<double>(micros.count()) / 1e6;
  return result;
}

Json document_of(const std::string& command, const std::vector<Subject>& subjects) {
  Json document{{"format", result_format}, {"locksim", version}, {"command", command}};
  Json& results = document["results"] = Json::array();
  for (const Subject& subject : subjects) results.push_back(result_of(subject));
  return document;
}

}  // namespace locksim::analysis
