#include "reports/formats/screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "reports/text.hpp"

namespace locksim::reports {
namespace {

constexpr int narrowest_screen = 40;
constexpr int narrowest_text = 24;
constexpr int gutter = 2;

/// Breaks after a clause where it can, since a row of a trace is a list of them.
std::vector<std::string> pack(const std::vector<std::string>& phrases, std::string_view between,
                              int width) {
  std::vector<std::string> lines;
  for (const std::string& phrase : phrases) {
    if (!lines.empty() &&
        display_width(lines.back()) + display_width(between) + display_width(phrase) <= width) {
      lines.back().append(between).append(phrase);
    } else {
      std::ranges::move(wrap(phrase, width), std::back_inserter(lines));
    }
  }
  return lines;
}

std::vector<std::string> clauses(std::string_view text) {
  std::vector<std::string> found;
  for (std::size_t end = text.find("; "); end != std::string_view::npos; end = text.find("; ")) {
    found.emplace_back(text.substr(0, end + 1));
    text.remove_prefix(end + 2);
  }
  found.emplace_back(text);
  return found;
}

}  // namespace

Screen::Screen(const Options& options)
    : colour_(options.colour), width_(std::max(options.width, narrowest_screen)) {}

void Screen::line(const std::vector<Span>& spans) {
  constexpr std::array codes{"", "1", "2", "1;31", "32", "33"};
  for (const auto& [text, ink] : spans) {
    const std::string shown = printable(text);
    const std::size_t end = shown.find_last_not_of(' ') + 1;
    text_ += !colour_ || ink == Ink::plain || end == 0
                 ? shown
                 : fmt::format("\x1b[{}m{}\x1b[0m{}", codes.at(static_cast<std::size_t>(ink)),
                               shown.substr(0, end), shown.substr(end));
  }
  text_.erase(text_.find_last_not_of(' ') + 1);
  text_ += '\n';
}

void Screen::blank() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

void Screen::hang(const Span& lead, const std::vector<std::string>& lines, Ink ink) {
  const Span indent{pad("", display_width(lead.text))};
  for (const std::string& text : lines) line({&text == lines.data() ? lead : indent, {text, ink}});
}

void Screen::paragraph(const Span& lead, std::string_view text, Ink ink) {
  if (!text.empty()) phrases(lead, {std::string(text)}, "", ink);
}

void Screen::phrases(const Span& lead, const std::vector<std::string>& phrases,
                     std::string_view between, Ink ink) {
  hang(lead, pack(phrases, between, std::max(width_ - display_width(lead.text), narrowest_text)),
       ink);
}

void Screen::table(const std::vector<std::vector<Span>>& rows, std::size_t elastic) {
  std::vector<int> widths(elastic + 1);
  for (const auto& row : rows) {
    if (row.size() == 1) continue;
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], display_width(row[column].text));
    }
  }
  const int others = std::accumulate(widths.begin(), widths.end(), -widths[elastic]) +
                     gutter * (static_cast<int>(widths.size()) - 1);
  widths[elastic] = std::min(widths[elastic], std::max(width_ - others, narrowest_text));

  for (const auto& row : rows) {
    if (row.size() <= elastic) {
      paragraph({pad("", widths[0] + gutter)}, row[0].text, row[0].ink);
      continue;
    }
    const std::vector<std::string> lines = pack(clauses(row[elastic].text), " ", widths[elastic]);
    for (std::size_t index = 0; index < lines.size(); ++index) {
      std::vector<Span> spans = row;
      for (std::size_t column = 0; column < row.size(); ++column) {
        std::string& text = spans[column].text;
        if (index > 0) text.clear();
        text = pad(column == elastic ? lines[index] : text, widths[column] + gutter);
      }
      line(spans);
    }
  }
}

}  // namespace locksim::reports
