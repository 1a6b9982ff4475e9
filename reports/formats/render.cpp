#include "reports/formats/render.hpp"

#include <nlohmann/json.hpp>

#include "reports/diagram/picture.hpp"
#include "reports/formats/dot.hpp"
#include "reports/formats/junit.hpp"
#include "reports/formats/markdown.hpp"
#include "reports/formats/terminal.hpp"
#include "reports/html/page.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

using Json = nlohmann::ordered_json;

std::string render_json(const Json& result, const Options& /*options*/) {
  return result.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

template <std::string (*draw)(const Document&, const Options&)>
std::string from_document(const Json& result, const Options& options) {
  return draw(read_document(result), options);
}

struct Format {
  std::string_view extension;
  std::string (*render)(const Json&, const Options&);
};

constexpr Format formats[] = {
    {".json", render_json},
    {".html", from_document<html::render_html>},
    {".svg", from_document<diagram::render_svg>},
    {".md", from_document<render_markdown>},
    {".dot", from_document<render_dot>},
    {".xml", from_document<render_junit>},
    {".txt", from_document<render_terminal>},
};

}  // namespace

std::vector<std::string> extensions() {
  std::vector<std::string> known;
  for (const Format& format : formats) known.emplace_back(format.extension);
  return known;
}

std::string render(std::string_view extension, const Json& result, const Options& options) {
  for (const Format& format : formats) {
    if (format.extension == extension) return format.render(result, options);
  }
  throw std::invalid_argument("no report has the extension \"" + printable(extension) +
                              "\"; use one of " + join(extensions(), ", "));
}

}  // namespace locksim::reports
