#include "reports/html/markup.hpp"

#include <fmt/core.h>

#include "reports/text.hpp"

namespace locksim::reports::html {

std::string element(std::string_view opening, std::string_view content) {
  return fmt::format("<{}>{}</{}>", opening, content, opening.substr(0, opening.find(' ')));
}

std::string text_element(std::string_view opening, std::string_view text) {
  return text.empty() ? "" : element(opening, xml_escape(text));
}

}  // namespace locksim::reports::html
