#include "reports/formats/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "reports/formats/screen.hpp"
#include "reports/rows.hpp"
#include "reports/sentences.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

using Table = std::vector<std::vector<Span>>;

constexpr int widest_name = 16;

Ink ink_of(std::optional<Verdict> verdict) {
  if (!verdict) return Ink::plain;
  if (verdict == Verdict::inconclusive) return Ink::yellow;
  return verdict == Verdict::holds ? Ink::green : Ink::red;
}

bool same_run(const Property& one, const Property& other) {
  const auto same = [](const TraceStep& left, const TraceStep& right) {
    return left.at == right.at && left.actor == right.actor && left.kind == right.kind &&
           (left.text == right.text || left.kind == RecordKind::violation);
  };
  return std::ranges::equal(one.trace, other.trace, same);
}

class Terminal {
 public:
  explicit Terminal(const Options& options) : options_(options), screen_(options) {}

  [[nodiscard]] const std::string& text() const { return screen_.text(); }

  void document(const Document& document) {
    if (document.comparison) {
      comparison(*document.comparison);
      for (const Result& result : document.results) error(result);
    } else if (document.command == AnalysisKind::margins) {
      for (const Result& result : document.results) margins(result);
    } else if (document.results.size() == 1) {
      scenario(document.results.front());
    } else {
      suite(document);
    }
    // Never wrapped, so that it can be pasted.
    if (has_trace(document) && !options_.replay_command.empty()) {
      screen_.line({{"Replay: ", Ink::bold}, {options_.replay_command}});
    }
  }

  void property_in_full(const Result& result, const Property& property) {
    verdict(property);
    assumptions(result);
    trace(property);
    fixes(property);
  }

 private:
  void title(const Result& result) {
    screen_.blank();
    screen_.paragraph({}, result.name, Ink::bold);
    if (result.file != result.name && options_.verbose) screen_.line({{result.file, Ink::faint}});
    error(result);
  }

  void error(const Result& result) {
    if (result.error.empty()) return;
    screen_.blank();
    for (const std::string& line : split(result.error, '\n')) screen_.line({{line, Ink::red}});
  }

  void verdict(const Property& property) {
    screen_.line(
        {{boost::to_upper_copy(std::string(name_of(property.verdict))), ink_of(property.verdict)},
         {" " + property.name, Ink::bold},
         {verdict_notes(property)}});
    screen_.paragraph({}, property.headline.empty() ? property.summary : property.headline);
    screen_.paragraph({"Cause: ", Ink::bold}, property.cause);
    screen_.paragraph({"Could never strike: ", Ink::yellow},
                      join(property.faults_never_struck, ", "));
  }

  void assumptions(const Result& result) {
    const std::vector<AssumptionGroup> groups = group_assumptions(result);
    if (groups.empty()) return;
    const bool any_default = std::ranges::any_of(result.assumptions, &Assumption::is_default);
    screen_.line({{any_default ? "Assumed (* by default):" : "Assumed:", Ink::bold}});
    int width = 0;
    for (const AssumptionGroup& group : groups) width = std::max(width, display_width(group.topic));
    for (const auto& [topic, settings] : groups) {
      screen_.phrases({"  " + pad(topic, width + 2)}, settings, " ");
    }
  }

  void trace(const Property& property) {
    if (!has_story(property)) return;
    const std::vector<Row> rows = fold_trace(property, options_.verbose);
    const std::size_t digits = std::to_string(rows.size()).size();
    const std::size_t time_width = std::max<std::size_t>(time_text(rows.back().at).size(), 7);
    Table table{{{fmt::format("{:>{}}  {:>{}}", "#", digits, "time(s)", time_width)},
                 {"who"},
                 {"event"},
                 {"keys"},
                 {"trusts"}}};
    for (Span& heading : table.front()) heading.ink = Ink::bold;
    std::size_t number = 0;
    for (const Row& row : rows) {
      if (!row.gap.empty()) table.push_back({{"~~~ " + row.gap, Ink::faint}});
      Ink ink = row.causal && !row.summary ? Ink::plain : Ink::faint;
      char mark = ' ';
      if (row.mark == Mark::fault) std::tie(ink, mark) = std::pair(Ink::yellow, '!');
      if (row.mark == Mark::violation) std::tie(ink, mark) = std::pair(Ink::red, 'X');
      table.push_back(
          {{fmt::format("{:>{}} {}{:>{}}", ++number, digits, mark, time_text(row.at), time_width),
            ink},
           {truncate(row.who, widest_name), ink},
           {row.text, ink},
           {row.keys},
           {truncate(row.trusts, widest_name)}});
    }
    screen_.blank();
    screen_.table(table, 2);
    screen_.blank();
    screen_.phrases({}, legend(property, rows), "   ", Ink::faint);
  }

  void fixes(const Property& property) {
    if (!property.fixes) return;
    screen_.blank();
    screen_.line({{"What would prevent it (each checked again):", Ink::bold}});
    for (const std::string& text : fix_texts(*property.fixes)) screen_.paragraph({"  - "}, text);
  }

  void coverage(const Result& result) {
    const bool any_pass = std::ranges::any_of(result.properties, [](const Property& property) {
      return property.verdict != Verdict::violated;
    });
    if (any_pass)
      screen_.paragraph({"Faults not tried: ", Ink::bold}, join(result.faults_not_tried, ", "));
    screen_.paragraph({}, effort_text(result.stats));
  }

  /// Violations come first, each with its trace. The verdicts close the report, where a terminal
  /// leaves them in view.
  void scenario(const Result& result) {
    title(result);
    std::vector<const Property*> shown;
    for (const Property& property : result.properties) {
      if (property.verdict != Verdict::violated) continue;
      screen_.blank();
      verdict(property);
      if (shown.empty()) assumptions(result);
      const auto twin = std::ranges::find_if(
          shown, [&](const Property* other) { return same_run(*other, property); });
      if (twin == shown.end()) {
        trace(property);
      } else if (has_story(property)) {
        screen_.paragraph({}, "The trace is the same as for " + (*twin)->name + ".");
      }
      fixes(property);
      shown.push_back(&property);
    }
    for (const Property& property : result.properties) {
      if (property.verdict == Verdict::violated) continue;
      screen_.blank();
      verdict(property);
    }
    screen_.blank();
    if (shown.empty()) assumptions(result);
    coverage(result);
    if (result.properties.size() > 1 && !shown.empty())
      screen_.phrases({"Verdicts: ", Ink::bold}, verdict_list(result), " ");
  }

  static std::vector<std::string> verdict_list(const Result& result) {
    std::vector<std::string> phrases;
    for (const Property& property : result.properties) {
      if (!phrases.empty()) phrases.back() += ",";
      phrases.push_back(fmt::format("{} {}", property.name, name_of(property.verdict)));
    }
    return phrases;
  }

  void suite_line(const Result& result) {
    Tally tally;
    tally.add(result);
    Span status{"ok", Ink::green};
    if (tally.inconclusive > 0) status = {"UNDECIDED", Ink::yellow};
    if (tally.surprising > 0) status = {"SURPRISE", Ink::red};
    if (tally.unreadable > 0) status = {"ERROR", Ink::red};
    status.text = pad(status.text, 10);
    std::vector<std::string> notable;
    for (const Property& property : result.properties) {
      if (property.only_simulated() ||
          (property.verdict == Verdict::holds && !property.surprising()))
        continue;
      notable.push_back(fmt::format("{} {}", property.name, name_of(property.verdict)));
    }
    if (notable.empty() && tally.unbroken > 0) notable.emplace_back("no violation found");
    if (notable.empty() && tally.expected > 0) notable.emplace_back("holds");
    screen_.line({status,
                  {result.file.empty() ? result.name : result.file},
                  {"  " + join(notable, ", "), Ink::faint}});
  }

  void suite(const Document& document) {
    for (const Result& result : document.results) suite_line(result);
    for (const Result& result : document.results) {
      error(result);
      for (const Property& property : result.properties) {
        const bool routine = property.verdict == property.expected || property.only_simulated();
        if (routine && !options_.verbose) continue;
        screen_.blank();
        screen_.line({{result.file.empty() ? result.name : result.file, Ink::bold}});
        if (property.verdict == Verdict::inconclusive) {
          verdict(property);
        } else {
          property_in_full(result, property);
        }
      }
    }
    screen_.blank();
    screen_.paragraph({}, totals_text(document), Ink::bold);
  }

  void margins(const Result& result) {
    title(result);
    assumptions(result);
    for (const Property& property : result.properties) {
      screen_.blank();
      screen_.line({{property.name + ": ", Ink::bold},
                    {std::string(name_of(property.verdict)), ink_of(property.verdict)},
                    {" as written"}});
      if (property.verdict != Verdict::holds) screen_.paragraph({"  "}, outcome_text(property));
      Table table;
      for (const Margin& margin : property.margins_found())
        table.push_back({{"  " + margin.field}, {margin_text(margin)}});
      screen_.table(table, 1);
      if (options_.verbose) trace(property);
      fixes(property);
    }
    screen_.blank();
    screen_.paragraph({}, effort_text(result.stats));
  }

  /// A table for each property, in as many pieces as the screen's width needs.
  void comparison(const Comparison& comparison) {
    for (const std::string& property : compared_properties(comparison)) {
      Table table{{{property, Ink::bold}}};
      for (const std::string& column : comparison.columns) table[0].push_back({column, Ink::bold});
      for (const ComparisonRow& row : comparison.rows) {
        if (row.property != property) continue;
        table.push_back({{row.design}});
        for (const Cell& cell : row.cells)
          table.back().push_back({cell_text(cell), ink_of(cell.verdict)});
      }
      in_pieces(table);
    }
  }

  void in_pieces(const Table& table) {
    const auto width_of = [&](std::size_t column) {
      int width = 0;
      for (const auto& row : table) width = std::max(width, display_width(row[column].text));
      return width;
    };
    const std::size_t columns = table.front().size();
    for (std::size_t first = 1, last = 1; first < columns; first = last) {
      int room =
          screen_.width() - std::min(width_of(0), screen_.width() / 3) - 2 - width_of(last++);
      while (last < columns && (room -= 2 + width_of(last)) >= 0) ++last;
      Table piece;
      for (const auto& row : table) {
        piece.push_back({row.front()});
        for (std::size_t column = first; column < last; ++column)
          piece.back().push_back(row[column]);
      }
      screen_.blank();
      screen_.table(piece, 0);
    }
  }

  const Options& options_;
  Screen screen_;
};

}  // namespace

std::string render_terminal(const Document& document, const Options& options) {
  Terminal terminal(options);
  terminal.document(document);
  return terminal.text();
}

std::string render_property(const Result& result, const Property& property,
                            const Options& options) {
  Terminal terminal(options);
  terminal.property_in_full(result, property);
  return terminal.text();
}

}  // namespace locksim::reports
