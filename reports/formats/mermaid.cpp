#include "reports/formats/mermaid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/row_text.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

/// Mermaid refuses a diagram of more than 50,000 characters.
constexpr std::size_t most_characters = 45'000;
constexpr int widest_label = 120;
constexpr int line_width = 40;

std::string mermaid_text(std::string_view text) {
  constexpr std::string_view markup = "#;:<>&\"`$%\\{}";
  std::vector<std::string> lines;
  for (const std::string& line : wrap(truncate(text, widest_label), line_width)) {
    lines.emplace_back();
    for (const char character : line) {
      lines.back() += markup.find(character) == std::string_view::npos
                          ? std::string(1, character)
                          : fmt::format("#{};", static_cast<int>(character));
    }
  }
  const std::string escaped = join(lines, "<br/>");
  return escaped.find_first_not_of(' ') == std::string::npos ? "-" : escaped;
}

class Diagram {
 public:
  explicit Diagram(const Property& property)
      : property_(property), trace_(property.trace), journeys_(trace_) {}

  [[nodiscard]] std::string participants() const {
    std::string text;
    for (const Actor& actor : property_.actors) {
      text += fmt::format("  participant {} as {}\n", id(actor.name), mermaid_text(actor.name));
    }
    return text;
  }

  /// Across these actors, or across all if there are none.
  [[nodiscard]] std::string note(const std::vector<std::string>& actors,
                                 std::string_view text) const {
    std::vector<std::size_t> places;
    for (const std::string& actor : actors) {
      if (!actor.empty()) places.push_back(place(actor));
    }
    if (places.empty()) places = {0, property_.actors.size() - 1};
    const auto [left, right] = std::ranges::minmax(places);
    return fmt::format("  Note over p{}{}: {}\n", left,
                       left == right ? "" : fmt::format(",p{}", right), mermaid_text(text));
  }

  [[nodiscard]] std::string draw(const Row& row) const {
    const std::string gap = row.gap.empty() ? "" : note({}, row.gap);
    if (row.summary) return gap + note({}, row.text);
    const std::string timed = fmt::format("{} {}", time_text(row.at), row.text);
    if (row.mark == Mark::violation) {
      return gap + "  rect rgba(220, 40, 40, 0.25)\n" + note(property_.violation->actors, timed) +
             "  end\n";
    }
    std::vector<std::string> actors;
    std::vector<std::size_t> inner;
    std::vector<std::string> effects;
    for (const std::size_t index : row.steps) {
      const TraceStep& step = trace_[index];
      if (step.kind != trace_[row.anchor].kind && step.actor != trace_[row.anchor].actor) continue;
      actors.push_back(step.actor);
      if (step.actor != trace_[row.anchor].actor) continue;
      if (step.message && !step.effect.empty()) effects.push_back(step.effect);
      if (step.kind == RecordKind::hold || step.kind == RecordKind::delay ||
          step.kind == RecordKind::refuse || step.kind == RecordKind::timeout ||
          (!step.message && step.kind != RecordKind::attempt && step.kind != RecordKind::finish &&
           step.kind != RecordKind::releasing &&
           (step.kind != RecordKind::start || !step.detail.empty()))) {
        inner.push_back(index);
      }
    }
    if (!inner.empty()) effects.push_back(time_text(row.at) + " " + steps_text(property_, inner));
    std::string text = arrows(row) + (effects.empty() ? "" : note(actors, join(effects, "; ")));
    if (row.mark == Mark::fault && !text.empty())
      text = "  rect rgba(230, 170, 0, 0.25)\n" + text + "  end\n";
    return gap + text;
  }

 private:
  [[nodiscard]] std::size_t place(const std::string& actor) const {
    return std::ranges::find(property_.actors, actor, &Actor::name) - property_.actors.begin();
  }
  [[nodiscard]] std::string id(const std::string& actor) const {
    return fmt::format("p{}", place(actor));
  }

  /// A message is drawn where it arrives. Equal messages of a broadcast share one arrow.
  [[nodiscard]] std::string arrows(const Row& row) const {
    struct Arrow {
      const TraceStep* sent;
      const TraceStep* arrived;
      std::vector<std::string> servers;
    };
    std::vector<Arrow> found;
    for (const std::size_t index : row.steps) {
      const TraceStep& step = trace_[index];
      const auto origin = journeys_.origin(index);
      if (!origin || step.kind == RecordKind::hold || step.kind == RecordKind::delay) continue;
      const TraceStep& sent = trace_[*origin];
      if (sent.actor.empty() || sent.peer.empty()) continue;
      auto arrow = std::ranges::find_if(found, [&](const Arrow& other) {
        return other.sent->brief == sent.brief && other.sent->kind == sent.kind &&
               other.arrived->kind == step.kind &&
               (sent.kind == RecordKind::send ? other.sent->actor == sent.actor
                                              : other.sent->peer == sent.peer);
      });
      if (arrow == found.end()) arrow = found.insert(arrow, Arrow{});
      arrow->sent = &sent;
      arrow->arrived = &step;
      arrow->servers.push_back(sent.kind == RecordKind::send ? sent.peer : sent.actor);
    }
    std::string text;
    for (const auto& [sent, arrived, servers] : found) {
      const bool request = sent->kind == RecordKind::send;
      std::string label = fmt::format("{} {}", time_text(arrived->at), sent->brief);
      if (servers.size() > 1)
        label += fmt::format(" ({} {})", request ? "to" : "from", actor_list(property_, servers));
      if (arrived->at - sent->at > property_.usual_delay)
        label += fmt::format(" (sent at {})", time_text(sent->at));
      if (arrived->kind == RecordKind::drop) label += " is lost";
      text += fmt::format("  {}{}{}{}: {}\n", id(sent->actor), request ? "-" : "--",
                          arrived->kind == RecordKind::drop ? "x" : ">>", id(sent->peer),
                          mermaid_text(label));
    }
    return text;
  }

  const Property& property_;
  const std::vector<TraceStep>& trace_;
  Journeys journeys_;
};

}  // namespace

std::string mermaid_diagram(const Property& property, const std::vector<Row>& rows) {
  if (property.actors.empty()) return "sequenceDiagram\n";
  const Diagram diagram(property);
  const std::string head = "sequenceDiagram\n" + diagram.participants();
  std::string body;
  for (std::size_t left = rows.size(); left > 0; --left) {
    const std::string drawn = diagram.draw(rows[left - 1]);
    if (head.size() + body.size() + drawn.size() > most_characters) {
      return head + diagram.note({}, count_text(left, "earlier row") + " left out") + body;
    }
    body.insert(0, drawn);
  }
  return head + body;
}

}  // namespace locksim::reports
