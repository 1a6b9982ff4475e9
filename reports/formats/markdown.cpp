#include "reports/formats/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "reports/formats/mermaid.hpp"
#include "reports/overview.hpp"
#include "reports/rows.hpp"
#include "reports/sentences.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

using Cells = std::vector<std::string>;

std::string escape(std::string_view text) {
  constexpr std::string_view markup = "\\`*_[]<>|&~$#";
  const std::string shown = printable(text);
  // At the start of a line, these would begin a list or underline a heading.
  const std::size_t opener = shown.find_first_not_of(" 0123456789");
  std::string escaped;
  for (std::size_t at = 0; at < shown.size(); ++at) {
    const bool opens_block = at == opener &&
                             std::string_view("-+=.)").find(shown[at]) != std::string_view::npos &&
                             (shown[at] != '.' || shown[at + 1] == ' ') && shown.size() > 1;
    if (opens_block || markup.find(shown[at]) != std::string_view::npos) escaped += '\\';
    escaped += shown[at];
  }
  return escaped;
}

std::string verdict_word(Verdict verdict) {
  return verdict == Verdict::holds ? "holds" : fmt::format("**{}**", name_of(verdict));
}

class Markdown {
 public:
  explicit Markdown(const Options& options) : options_(options) {}

  std::string render(const Document& document) && {
    if (document.comparison) {
      comparison(document);
      for (const Result& result : document.results) {
        if (!result.error.empty()) scenario(result, 2, false);
      }
    } else if (document.results.size() == 1 || document.command == AnalysisKind::margins) {
      for (const Result& result : document.results) scenario(result, 1, true);
    } else {
      suite(document);
    }
    if (has_trace(document) && !options_.replay_command.empty()) {
      block("Replay:");
      code("sh", printable(options_.replay_command));
    }
    return join(blocks_, "\n\n") + "\n";
  }

 private:
  void block(std::string markdown) { blocks_.push_back(std::move(markdown)); }

  void paragraph(std::string_view lead, std::string_view text) {
    if (!text.empty()) block((lead.empty() ? "" : fmt::format("**{}** ", lead)) + escape(text));
  }

  void heading(int level, const std::string& markdown) {
    block(std::string(level, '#') + " " + markdown);
  }

  void code(std::string_view language, const std::string& text) {
    std::string fence = "```";
    while (text.find(fence) != std::string::npos) fence += '`';
    block(
        fmt::format("{0}{1}\n{2}{3}{0}", fence, language, text, text.ends_with('\n') ? "" : "\n"));
  }

  /// The cells are Markdown. Columns are padded, so that the source reads as a table too.
  void table(std::vector<Cells> rows) {
    constexpr int widest_padding = 60;
    std::vector<int> widths(rows.front().size(), 3);
    for (const Cells& row : rows) {
      for (std::size_t column = 0; column < row.size(); ++column) {
        widths[column] = std::clamp(display_width(row[column]), widths[column], widest_padding);
      }
    }
    Cells& rule = *rows.emplace(rows.begin() + 1);
    for (const int width : widths) rule.emplace_back(width, '-');
    std::vector<std::string> lines;
    for (Cells& row : rows) {
      for (std::size_t column = 0; column < row.size(); ++column)
        row[column] = pad(row[column], widths[column]);
      lines.push_back("| " + join(row, " | ") + " |");
    }
    block(join(lines, "\n"));
  }

  void assumptions(const Result& result) {
    std::vector<std::string> lines;
    for (const auto& [topic, settings] : group_assumptions(result)) {
      lines.push_back("- " + escape(topic + ": " + join(settings, ", ")));
    }
    if (!lines.empty()) block("**Assumed** (\\* by default):\n\n" + join(lines, "\n"));
  }

  void trace(const Property& property) {
    if (property.trace.empty()) return;
    const std::vector<Row> rows = fold_trace(property, options_.verbose);
    code("mermaid",
         mermaid_diagram(property, options_.verbose ? fold_trace(property, false) : rows));
    block("<details><summary>Step by step</summary>");
    std::vector<Cells> cells{{"#", "time (s)", "who", "event", "keys", "trusts"}};
    std::size_t number = 0;
    for (const Row& row : rows) {
      if (!row.gap.empty()) cells.push_back({"", "", "", "*" + escape(row.gap) + "*", "", ""});
      const char* mark = row.mark == Mark::fault ? " !" : row.mark == Mark::violation ? " X" : "";
      cells.push_back({std::to_string(++number) + mark, time_text(row.at), escape(row.who),
                       escape(row.text), escape(row.keys), escape(row.trusts)});
    }
    table(std::move(cells));
    paragraph("", join(legend(property, rows), "; ") + ".");
    block("</details>");
  }

  void margins(const Property& property) {
    if (property.margins_found().empty()) return;
    std::vector<Cells> cells{{"What varies", "Margin"}};
    for (const Margin& margin : property.margins_found())
      cells.push_back({escape(margin.field), escape(margin_text(margin))});
    table(std::move(cells));
  }

  void fixes(const Property& property) {
    if (!property.fixes) return;
    std::vector<std::string> lines;
    for (const std::string& text : fix_texts(*property.fixes)) lines.push_back("- " + escape(text));
    block("**What would prevent it** (each checked again):\n\n" + join(lines, "\n"));
  }

  void scenario(const Result& result, int level, bool in_full) {
    heading(level, escape(result.name.empty() ? result.file : result.name));
    if (!result.error.empty()) {
      std::vector<std::string> lines = split(result.error, '\n');
      for (std::string& line : lines) line = printable(line);
      return code("text", join(lines, "\n"));
    }
    paragraph("", result.scenario.description);
    bool assumed = false;
    for (const Property* property : by_urgency(result)) {
      if (!in_full && property->verdict == property->expected) continue;
      heading(level + 1, fmt::format("{}: {}{}", escape(property->name), name_of(property->verdict),
                                     escape(verdict_notes(*property))));
      paragraph("", property->headline.empty() ? property->summary : property->headline);
      paragraph("Cause:", property->cause);
      paragraph("Could never strike:", join(property->faults_never_struck, ", "));
      if (!std::exchange(assumed, true)) assumptions(result);
      margins(*property);
      trace(*property);
      fixes(*property);
    }
    paragraph("Faults not tried:", join(result.faults_not_tried, ", "));
    paragraph("", effort_text(result.stats));
  }

  void suite(const Document& document) {
    heading(1, escape(totals_text(document)));
    std::vector<Cells> cells{{"Scenario", "Property", "Verdict", "Expected"}};
    for (const Result& result : document.results) {
      const std::string name = escape(result.file.empty() ? result.name : result.file);
      if (!result.error.empty()) cells.push_back({name, "", "**error**", ""});
      for (const Property& property : result.properties) {
        cells.push_back({name, escape(property.name), verdict_word(property.verdict),
                         property.verdict == property.expected ? "yes" : "**no**"});
      }
    }
    table(std::move(cells));
    for (const Result& result : document.results) {
      Tally tally;
      tally.add(result);
      if (options_.verbose || tally.surprising + tally.inconclusive + tally.unreadable > 0) {
        scenario(result, 2, options_.verbose);
      }
    }
  }

  void comparison(const Document& document) {
    const Comparison& comparison = *document.comparison;
    heading(1, "Designs against faults");
    for (const std::string& property : compared_properties(comparison)) {
      heading(2, escape(property));
      std::vector<Cells> cells{{"Design"}};
      for (const std::string& column : comparison.columns) cells.front().push_back(escape(column));
      std::vector<std::string> reasons;
      for (const ComparisonRow& row : comparison.rows) {
        if (row.property != property) continue;
        cells.push_back({escape(row.design)});
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
          const Cell& cell = row.cells[column];
          cells.back().push_back(escape(cell_text(cell)));
          if (const Property* evidence = evidence_for(document, row, cell)) {
            reasons.push_back(
                "- " + escape(fmt::format("{}, {}: {}", row.design, comparison.columns[column],
                                          outcome_text(*evidence))));
          }
        }
      }
      table(std::move(cells));
      if (!reasons.empty())
        block("<details><summary>How each breaks</summary>\n\n" + join(reasons, "\n") +
              "\n\n</details>");
    }
  }

  const Options& options_;
  std::vector<std::string> blocks_;
};

}  // namespace

std::string render_markdown(const Document& document, const Options& options) {
  return Markdown(options).render(document);
}

}  // namespace locksim::reports
