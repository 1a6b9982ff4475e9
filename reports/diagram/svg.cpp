#include "reports/diagram/svg.hpp"

#include <fmt/format.h>

#include "reports/text.hpp"

namespace locksim::reports::diagram {

std::string svg_rect(const Box& box, std::string_view classes, int radius) {
  return fmt::format(R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}"{}/>)", classes,
                     box.left, box.top, box.width(), box.height(),
                     radius == 0 ? "" : fmt::format(R"( rx="{}")", radius));
}

std::string svg_line(Point from, Point to, std::string_view classes) {
  return fmt::format(R"(<path class="{}" d="M{} {}L{} {}"/>)", classes, from.x, from.y, to.x, to.y);
}

std::string svg_text(Point baseline, std::string_view text, std::string_view classes) {
  if (text.empty()) return "";
  return fmt::format(R"(<text class="{}" x="{}" y="{}">{}</text>)", classes, baseline.x, baseline.y,
                     xml_escape(text));
}

std::string svg_moved(Point by, std::string_view content) {
  return fmt::format("<g transform=\"translate({} {})\">{}</g>\n", by.x, by.y, content);
}

std::string svg_root(int width, int height, std::string_view title, std::string_view content) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="diagram" role="img" aria-label="{2}" )"
      R"(width="{0}" height="{1}" viewBox="0 0 {0} {1}">{3}{4}{5}</svg>)"
      "\n",
      width, height, xml_escape(title), '\n', svg_rect({0, 0, width, height}, "paper"), content);
}

}  // namespace locksim::reports::diagram
