#pragma once

#include <string>
#include <string_view>

#include "reports/diagram/geometry.hpp"

// SVG elements. Their looks are in diagram.css, by class.

namespace locksim::reports::diagram {

std::string svg_rect(const Box& box, std::string_view classes, int radius = 0);
std::string svg_line(Point from, Point to, std::string_view classes);
/// `baseline` is where the text starts, unless a class centres it or ends it there.
std::string svg_text(Point baseline, std::string_view text, std::string_view classes);
std::string svg_moved(Point by, std::string_view content);
/// `title` is what a screen reader says for the picture.
std::string svg_root(int width, int height, std::string_view title, std::string_view content);

}  // namespace locksim::reports::diagram
