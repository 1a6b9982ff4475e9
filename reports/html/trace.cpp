#include "reports/html/trace.hpp"

#include <fmt/format.h>

#include <utility>

#include "reports/diagram/draw.hpp"
#include "reports/diagram/svg.hpp"
#include "reports/html/markup.hpp"
#include "reports/html/state.hpp"
#include "reports/rows.hpp"
#include "reports/sentences.hpp"
#include "reports/text.hpp"

namespace locksim::reports::html {
namespace {

constexpr std::size_t opening_rows = 100;

/// Hidden until the script that works them runs.
constexpr std::string_view controls = R"(<div class="controls" hidden>
<button data-action="back" aria-label="Previous step">&larr;</button>
<button data-action="forward" aria-label="Next step">&rarr;</button>
<output aria-live="polite">Step with the arrow keys, or click a mark or a row.</output>
<button data-action="violation">Jump to violation</button>
<button data-action="save">Save SVG</button>
</div>
)";

std::string figure(const Property& property, const diagram::Drawing& drawing) {
  // A wide picture shrinks a little to fit. Past that its text would be too small, so it scrolls.
  const std::string picture = element(
      fmt::format(R"(div style="min-width:{}px")", drawing.width * 4 / 5),
      diagram::svg_root(drawing.width, drawing.height, outcome_text(property), drawing.content));
  return element("figure", element(R"(div class="scroll")", picture) + std::string(controls));
}

std::string note_row(std::string_view text) {
  if (text.empty()) return "";
  return element(R"(tr class="gap")", "<td></td>" + text_element(R"(td colspan="5")", text)) + "\n";
}

std::string cells(const Row& row, std::size_t number, const std::string& id) {
  const std::string_view mark = row.mark == Mark::fault       ? " !"
                                : row.mark == Mark::violation ? " X"
                                                              : "";
  std::string html =
      element("td", element(fmt::format(R"(a href="#{}")", id), std::to_string(number)) +
                        std::string(mark));
  for (const std::string& text : {time_text(row.at), row.who, row.text, row.keys, row.trusts}) {
    html += element("td", xml_escape(text));
  }
  return html;
}

/// A row carries only the states that it changes, as `data-state-<actor's index>`.
std::string changes(const std::vector<std::string>& before, const std::vector<std::string>& after) {
  std::string attributes;
  for (std::size_t actor = 0; actor < after.size(); ++actor) {
    if (!before.empty() && before[actor] == after[actor]) continue;
    attributes += fmt::format(R"( data-state-{}="{}")", actor, xml_escape_lines(after[actor]));
  }
  return attributes;
}

std::string panel(const Property& property, const std::vector<std::string>& states) {
  std::string list;
  for (std::size_t actor = 0; actor < states.size(); ++actor) {
    list += text_element("dt", property.actors[actor].name) +
            element("dd", xml_escape_lines(states[actor]));
  }
  return element(R"(aside class="state")", "<h3>State at the end</h3>" + element("dl", list));
}

}  // namespace

std::string trace_view(const Property& property, const std::string& id_prefix, bool verbose) {
  const diagram::Drawing drawing = diagram::draw_trace(property);
  const std::vector<Row> rows = fold_trace(property, verbose);
  StatePanel tracker(property);
  std::vector<std::string> states;
  std::string body;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (index == opening_rows && rows.size() > most_rows) {
      index += rows.size() - most_rows;
      body += note_row(count_text(rows.size() - most_rows, "row") +
                       " left out. The JSON result has every step.");
    }
    const Row& row = rows[index];
    const std::string id = fmt::format("{}step-{}", id_prefix, index + 1);
    const std::vector<std::string> before = std::exchange(states, tracker.after(row.anchor));
    const std::string_view kind = row.mark == Mark::fault       ? "fault"
                                  : row.mark == Mark::violation ? "violation"
                                  : row.causal                  ? "cause"
                                                                : "aside";
    const std::string opening =
        fmt::format(R"(tr id="{}" class="{}" data-steps="{}" data-x="{}"{})", id, kind,
                    fmt::join(row.steps, " "), drawing.step_x[row.anchor], changes(before, states));
    body += note_row(row.gap) + element(opening, cells(row, index + 1, id)) + "\n";
  }
  const std::string table =
      element("table",
              "<thead><tr><th>#</th><th>time (s)</th><th>who</th><th>event</th><th>keys</th>"
              "<th>trusts</th></tr></thead>\n" +
                  element("tbody", body));
  const std::string steps =
      element(R"(div class="steps")",
              table + text_element(R"(p class="quiet")", join(legend(property, rows), " · ")));
  return element(R"(div class="trace")",
                 figure(property, drawing) +
                     element(R"(div class="walk")", steps + panel(property, states))) +
         "\n";
}

}  // namespace locksim::reports::html
