#include "reports/diagram/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <numeric>

#include "reports/assets.hpp"
#include "reports/diagram/draw.hpp"
#include "reports/diagram/layout.hpp"
#include "reports/diagram/svg.hpp"
#include "reports/overview.hpp"
#include "reports/sentences.hpp"
#include "reports/text.hpp"

namespace locksim::reports::diagram {
namespace {

struct Font {
  std::string_view classes;
  int size;
  bool bold;
};

constexpr Font heading{"heading", 20, true};
constexpr Font strong{"strong", 14, true};
constexpr Font prose{"prose", 14, false};
constexpr Font aside{"quiet", label_size, false};

constexpr int margin = 12;
constexpr int cell_padding = 8;

/// A picture that grows downwards.
class Sheet {
 public:
  void skip(int height) { height_ += height; }

  void paragraph(std::string_view text, const Font& font, std::string_view colour = "") {
    if (text.empty()) return;
    height_ += 3 + write({margin, height_}, usual_width - 2 * margin, text, font, colour);
  }

  void add(const Drawing& drawing) {
    content_ += svg_moved({0, height_}, drawing.content);
    width_ = std::max(width_, drawing.width);
    height_ += drawing.height;
  }

  void add(const Overview& table) {
    if (table.rows.empty()) return;
    paragraph(table.title, strong);
    std::vector<OverviewCell> headings;
    for (const std::string& text : table.headings) headings.push_back({{.text = text}});
    const std::vector<int> widths = column_widths(table);
    add_row(headings, widths, aside);
    for (const std::vector<OverviewCell>& row : table.rows)
      add_row(row, widths, {"", label_size, false});
    skip(14);
  }

  [[nodiscard]] std::string finish(std::string_view title) const {
    const std::string style =
        fmt::format("<style>\n{}</style>\n", report_assets().at("diagram/diagram.css"));
    return svg_root(width_, height_ + margin, title, style + content_);
  }

 private:
  /// Returns the height that the text took.
  int write(Point corner, int width, std::string_view text, const Font& font,
            std::string_view colour) {
    int y = corner.y;
    for (const std::string& line : wrap_to_pixels(text, width, font.size, font.bold)) {
      content_ +=
          svg_text({corner.x, y + font.size}, line, fmt::format("{} {}", font.classes, colour));
      y += font.size * 4 / 3;
    }
    content_ += '\n';
    return y - corner.y;
  }

  /// The widest columns give way until the table fits, but never become unreadable.
  static std::vector<int> column_widths(const Overview& table) {
    constexpr int narrowest = 96;
    std::vector<int> widths;
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
      int width = text_width(table.headings[column]);
      for (const auto& row : table.rows) width = std::max(width, text_width(row[column].cell.text));
      widths.push_back(std::min(width + 2 * cell_padding, usual_width));
    }
    while (std::accumulate(widths.begin(), widths.end(), 2 * margin) > usual_width) {
      int& widest = *std::ranges::max_element(widths);
      if (widest <= narrowest) break;
      --widest;
    }
    return widths;
  }

  void add_row(const std::vector<OverviewCell>& row, const std::vector<int>& widths,
               const Font& font) {
    std::vector<std::pair<Box, Verdict>> tints;
    int x = margin;
    int height = 0;
    for (std::size_t column = 0; column < row.size(); x += widths[column++]) {
      const Cell& cell = row[column].cell;
      height =
          std::max(height, write({x + cell_padding, height_ + 5}, widths[column] - 2 * cell_padding,
                                 cell.text, font, cell.verdict ? name_of(*cell.verdict) : ""));
      if (cell.verdict)
        tints.push_back({{x + 1, height_ + 1, x + widths[column] - 1}, *cell.verdict});
    }
    height_ += height + 10;
    for (auto& [box, verdict] : tints) {
      box.bottom = height_ - 1;
      content_ += svg_rect(box, fmt::format("tint {}", name_of(verdict)));
    }
    content_ += svg_line({margin, height_}, {x, height_}, "rule");
    width_ = std::max(width_, x + margin);
  }

  std::string content_;
  int width_ = usual_width;
  int height_ = margin;
};

void add_verdict(Sheet& sheet, const Property& property) {
  const std::string_view verdict = name_of(property.verdict);
  sheet.paragraph(fmt::format("{} {}", boost::to_upper_copy(std::string(verdict)), property.name),
                  strong, verdict);
}

void add_assumptions(Sheet& sheet, const Result& result) {
  std::vector<std::string> groups;
  for (const auto& [topic, settings] : group_assumptions(result)) {
    groups.push_back(fmt::format("{}: {}", topic, join(settings, ", ")));
  }
  if (!groups.empty()) sheet.paragraph("Assumed (* by default). " + join(groups, "; "), aside);
}

void add_story(Sheet& sheet, const Result& result, const Property& property) {
  add_verdict(sheet, property);
  sheet.paragraph(property.headline.empty() ? property.summary : property.headline, heading);
  sheet.paragraph(property.cause, prose);
  sheet.skip(6);
  sheet.add(draw_trace(property));
  sheet.skip(6);
  sheet.paragraph(result.name, aside);
  add_assumptions(sheet, result);
}

void add_verdicts(Sheet& sheet, const Result& result) {
  sheet.paragraph(result.name, heading);
  for (const std::string& line : split(result.error, '\n'))
    sheet.paragraph(line, prose, "violated");
  for (const Property* property : by_urgency(result)) {
    sheet.skip(8);
    add_verdict(sheet, *property);
    sheet.paragraph(outcome_text(*property), prose);
    sheet.add(margins_overview(*property));
  }
  sheet.skip(8);
  add_assumptions(sheet, result);
  if (!result.faults_not_tried.empty()) {
    sheet.paragraph("Faults not tried: " + join(result.faults_not_tried, ", "), aside);
  }
  sheet.skip(8);
}

}  // namespace

std::string render_svg(const Document& document, const Options& /*options*/) {
  Sheet sheet;
  if (document.comparison) {
    constexpr std::string_view title = "Designs against faults";
    sheet.paragraph(title, heading);
    sheet.paragraph(comparison_key, aside);
    sheet.skip(6);
    for (const Overview& table : comparison_overviews(document)) sheet.add(table);
    return sheet.finish(title);
  }
  if (document.command == AnalysisKind::margins) {
    for (const Result& result : document.results) add_verdicts(sheet, result);
    return sheet.finish("Margins");
  }
  if (document.results.size() != 1) {
    sheet.paragraph(totals_text(document), heading);
    sheet.add(index_overview(document));
    return sheet.finish(totals_text(document));
  }
  const Result& result = document.results.front();
  for (const Property* property : by_urgency(result)) {
    if (!has_story(*property)) continue;
    add_story(sheet, result, *property);
    return sheet.finish(outcome_text(*property));
  }
  add_verdicts(sheet, result);
  return sheet.finish(result.name);
}

}  // namespace locksim::reports::diagram
