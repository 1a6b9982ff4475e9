#include "reports/html/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "reports/assets.hpp"
#include "reports/html/markup.hpp"
#include "reports/html/trace.hpp"
#include "reports/overview.hpp"
#include "reports/sentences.hpp"
#include "reports/text.hpp"

namespace locksim::reports::html {
namespace {

constexpr std::string_view skeleton = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{}</title>
<style id="diagram-style">
{}</style>
<style>
{}</style>
</head>
<body>
{}
<script>
{}</script>
</body>
</html>
)";

std::string labelled(std::string_view label, std::string_view text) {
  if (text.empty()) return "";
  return element("p", element("b", label) + " " + xml_escape(text)) + "\n";
}

std::string badge(Verdict verdict) {
  return element(fmt::format(R"(span class="badge {}")", name_of(verdict)), name_of(verdict));
}

std::string assumptions(const Result& result) {
  std::string html;
  for (auto& [topic, settings] : group_assumptions(result)) {
    std::stable_partition(settings.begin(), settings.end(),
                          [](const auto& one) { return !one.ends_with('*'); });
    // A topic is never parted from its first setting.
    std::string lead = text_element("i", topic) + " ";
    std::string group;
    for (const std::string& setting : settings) {
      group += " " + element(setting.ends_with('*') ? R"(span class="quiet")" : "span",
                             std::exchange(lead, "") + xml_escape(setting));
    }
    html += element(R"(span class="topic")", group);
  }
  if (html.empty()) return "";
  return element(R"(p class="assumed")", "<b>Assumed</b> (* by default)" + html) + "\n";
}

std::string fixes(const Property& property) {
  if (!property.fixes) return "";
  std::string items;
  for (const std::string& text : fix_texts(*property.fixes)) items += text_element("li", text);
  return "<h3>What would prevent it</h3>" +
         std::string(property.fixes->empty()
                         ? ""
                         : R"(<p class="quiet">Each change was checked again, and holds.</p>)") +
         element("ul", items) + "\n";
}

/// Only web addresses become links: any other scheme could run something.
std::string sources(const Result& result) {
  std::string items;
  for (const std::string& source : result.scenario.sources) {
    const bool web = source.starts_with("https://") || source.starts_with("http://");
    const std::string link = fmt::format(R"(a rel="noreferrer" href="{}")", xml_escape(source));
    items += element("li", text_element(web ? link : "span", source));
  }
  return items.empty() ? "" : element("ul", items);
}

std::string about(const Result& result) {
  if (!result.error.empty()) return element(R"(pre class="error")", xml_escape_lines(result.error));
  return element(
      R"(section class="about")",
      "<h3>The scenario</h3>" + text_element("p", result.scenario.description) + sources(result) +
          labelled("File:", result.file) + text_element("p", effort_text(result.stats)) +
          element("details", "<summary>Every field, with the Lua sources</summary>" +
                                 element("pre", xml_escape_lines(result.scenario.text))));
}

class Page {
 public:
  Page(const Document& document, const Options& options)
      : document_(document),
        options_(options),
        indexed_(document.comparison || document.results.size() != 1) {}

  [[nodiscard]] std::string title() const {
    if (document_.comparison) return "Designs against faults";
    return indexed_ ? totals_text(document_) : document_.results.front().name;
  }

  [[nodiscard]] std::string body() const {
    std::string html = indexed_ ? index() : "";
    for (std::size_t result = 0; result < document_.results.size(); ++result) {
      html += article(result);
    }
    const std::string_view kind = document_.comparison ? "indexed comparison"
                                  : indexed_           ? "indexed"
                                                       : "single";
    const std::string replay = text_element("pre", options_.replay_command);
    return element(fmt::format(R"(main class="{}")", kind), html) +
           element("footer",
                   (replay.empty() ? "" : "<h3>To run it again</h3>" + replay) +
                       text_element(R"(p class="quiet")", "locksim " + document_.version));
  }

 private:
  /// Ids are made of numbers, so no name can break or forge one.
  [[nodiscard]] std::string id_of(std::size_t result, std::string_view property = "") const {
    const std::vector<Property>& properties = document_.results[result].properties;
    const auto found = std::ranges::find(properties, property, &Property::name);
    if (found == properties.end()) return fmt::format("scenario-{}", result + 1);
    return fmt::format("scenario-{}-{}", result + 1, found - properties.begin() + 1);
  }

  [[nodiscard]] std::string cell(std::string opening, const OverviewCell& entry) const {
    const Cell& cell = entry.cell;
    std::string html = xml_escape(cell.text);
    if (cell.result) {
      html = element(fmt::format(R"(a href="#{}")", id_of(*cell.result, entry.property)), html);
    }
    if (cell.verdict) opening += fmt::format(R"( class="{}")", name_of(*cell.verdict));
    return element(opening, html);
  }

  [[nodiscard]] std::string table(const Overview& overview) const {
    if (overview.rows.empty()) return "";
    std::string headings;
    for (const std::string& heading : overview.headings) {
      const std::vector<Result>& results = document_.results;
      const auto design = std::ranges::find(results, heading, &Result::name);
      OverviewCell entry{{.text = heading}};
      if (document_.comparison && design != results.end()) {
        entry.cell.result = design - results.begin();
      }
      headings += cell("th", entry);
    }
    std::string rows;
    for (const std::vector<OverviewCell>& row : overview.rows) {
      std::string cells;
      for (const OverviewCell& entry : row) cells += cell("td", entry);
      rows += element("tr", cells) + "\n";
    }
    return text_element("h3", overview.title) +
           element(R"(div class="scroll")",
                   element(R"(table class="overview")",
                           element("thead", element("tr", headings)) + element("tbody", rows)));
  }

  [[nodiscard]] std::string index() const {
    std::string html = text_element("h1", title());
    if (document_.comparison) {
      html += text_element(
          R"(p class="quiet")",
          std::string(comparison_key) +
              " An underlined cell leads to its trace, and a design to its assumptions.");
      for (const Overview& overview : comparison_overviews(document_)) {
        html += table(overview);
      }
    } else {
      html += table(index_overview(document_));
    }
    return element(R"(section id="index")", html) + "\n";
  }

  [[nodiscard]] std::string section(std::size_t index, const Property& property, bool first) const {
    const Result& result = document_.results[index];
    const std::string id = id_of(index, property.name);
    std::string html =
        element("h2", badge(property.verdict) + " " + text_element("span", property.name) + " " +
                          text_element("small", verdict_notes(property)));
    html += property.headline.empty() ? text_element(R"(p class="summary")", property.summary)
                                      : text_element(R"(p class="headline")", property.headline);
    html += labelled("Cause:", property.cause);
    html += labelled("Could never strike:", join(property.faults_never_struck, ", "));
    if (first) html += assumptions(result);
    html += table(margins_overview(property));
    if (has_story(property)) {
      html += trace_view(property, first && !indexed_ ? "" : id + "-", options_.verbose);
    }
    return element(fmt::format(R"(section id="{}" class="property")", id), html + fixes(property)) +
           "\n";
  }

  [[nodiscard]] std::string article(std::size_t index) const {
    const Result& result = document_.results[index];
    const std::vector<const Property*> properties = by_urgency(result);
    std::string links = indexed_ ? R"(<a href="#index">&larr; all results</a>)" : "";
    std::string sections;
    for (const Property* property : properties) {
      const std::string_view verdict = name_of(property->verdict);
      if (properties.size() > 1) {
        links += text_element(
            fmt::format(R"(a class="{}" href="#{}")", verdict, id_of(index, property->name)),
            fmt::format("{}: {}", property->name, verdict));
      }
      sections += section(index, *property, sections.empty());
    }
    const std::string name = result.name.empty() ? result.file : result.name;
    const std::string header = element("header", text_element("h1", name) + element("nav", links));
    const bool any_pass = std::ranges::any_of(properties, [](const Property* property) {
      return property->verdict != Verdict::violated;
    });
    const std::string untried =
        any_pass ? labelled("Faults not tried:", join(result.faults_not_tried, ", ")) : "";
    return element(fmt::format(R"(article id="{}")", id_of(index)),
                   header + sections + untried + about(result)) +
           "\n";
  }

  const Document& document_;
  const Options& options_;
  bool indexed_;
};

}  // namespace

std::string render_html(const Document& document, const Options& options) {
  const Page page(document, options);
  const auto& assets = report_assets();
  return fmt::format(skeleton, xml_escape(page.title()), assets.at("diagram/diagram.css"),
                     assets.at("html/page.css"), page.body(), assets.at("html/page.js"));
}

}  // namespace locksim::reports::html
