#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/options.hpp"

namespace locksim::reports {

enum class Ink { plain, bold, faint, red, green, yellow };

struct Span {
  std::string text;
  Ink ink = Ink::plain;
};

/// Text for a terminal. Everything passes through `printable`, so the only escapes are its colours.
class Screen {
 public:
  explicit Screen(const Options& options);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] const std::string& text() const { return text_; }

  void line(const std::vector<Span>& spans);
  /// One blank line, unless one is there.
  void blank();
  /// Wrapped, and hanging under the end of `lead`.
  void paragraph(const Span& lead, std::string_view text, Ink ink = Ink::plain);
  /// The same, but broken only between phrases where they fit.
  void phrases(const Span& lead, const std::vector<std::string>& phrases, std::string_view between,
               Ink ink = Ink::plain);
  /// Columns as wide as their content. The one at `elastic` wraps if the table is too wide.
  /// A row of one cell is a line of its own, which starts under the second column.
  void table(const std::vector<std::vector<Span>>& rows, std::size_t elastic);

 private:
  void hang(const Span& lead, const std::vector<std::string>& lines, Ink ink);

  bool colour_;
  int width_;
  std::string text_;
};

}  // namespace locksim::reports
