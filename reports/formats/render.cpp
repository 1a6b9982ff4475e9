#include "reports/formats/render.hpp"

#include <stdexcept>

#include "reports/diagram/picture.hpp"
#include "reports/formats/dot.hpp"
#include "reports/formats/junit.hpp"
#include "reports/formats/markdown.hpp"
#include "reports/formats/terminal.hpp"
#include "reports/html/page.hpp"
#include "reports/json/json.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

std::string render_json(const Document& document, const Options& /*options*/) {
  return write_document(document);
}

struct Format {
  std::string_view extension;
  std::string (*render)(const Document&, const Options&);
};

constexpr Format formats[] = {
    {".json", render_json},    {".html", html::render_html}, {".svg", diagram::render_svg},
    {".md", render_markdown},  {".dot", render_dot},         {".xml", render_junit},
    {".txt", render_terminal},
};

}  // namespace

std::vector<std::string> extensions() {
  std::vector<std::string> known;
  for (const Format& format : formats) known.emplace_back(format.extension);
  return known;
}

std::string render(std::string_view extension, const Document& document, const Options& options) {
  for (const Format& format : formats) {
    if (format.extension == extension) return format.render(document, options);
  }
  throw std::invalid_argument("no report has the extension \"" + printable(extension) +
                              "\"; use one of " + join(extensions(), ", "));
}

}  // namespace locksim::reports
