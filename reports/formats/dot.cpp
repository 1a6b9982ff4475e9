#include "reports/formats/dot.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>
#include <sstream>

#include "reports/rows.hpp"
#include "reports/sentences.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

using Graph = boost::adjacency_list<boost::setS, boost::vecS, boost::bidirectionalS>;

/// One quoted string with a line for each of these, wrapped.
std::string label(const std::vector<std::string>& texts, int width) {
  constexpr int longest_text = 1000;
  std::string joined;
  for (const std::string& text : texts) {
    for (std::string line : wrap(truncate(text, longest_text), width)) {
      boost::replace_all(line, "\\", "\\\\");
      boost::replace_all(line, "\"", "\\\"");
      boost::replace_all(line, "&", "&amp;");
      joined += line + "\\l";
    }
  }
  return '"' + joined + '"';
}

const char* style(const Row& row) {
  if (row.mark == Mark::violation) return R"(, color="#c62828", fillcolor="#ffdad6", penwidth=2)";
  if (row.mark == Mark::fault) return R"(, color="#9a6700", fillcolor="#fff1c2")";
  return row.causal ? "" : R"(, color="#aaaaaa", fontcolor="#777777", style="rounded,dashed")";
}

std::string digraph(const std::vector<std::string>& title, const Property& property, bool verbose) {
  constexpr int title_width = 90;
  constexpr int node_width = 40;
  const std::vector<Row> rows = fold_trace(property, verbose);
  std::vector<std::size_t> row_of(property.trace.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const std::size_t step : rows[row].steps) row_of[step] = row;
  }
  Graph graph(rows.size());
  for (std::size_t step = 0; step < row_of.size(); ++step) {
    for (const std::size_t cause : property.trace[step].causes) {
      if (row_of[cause] < row_of[step]) boost::add_edge(row_of[cause], row_of[step], graph);
    }
  }
  std::ostringstream text;
  boost::write_graphviz(
      text, graph,
      [&](std::ostream& out, std::size_t vertex) {
        const Row& row = rows[vertex];
        out << fmt::format(" [label={}{}]",
                           label({time_text(row.at) + "  " + row.who, row.text}, node_width),
                           style(row));
      },
      boost::default_writer(),
      [&](std::ostream& out) {
        out << "graph [labelloc=t, labeljust=l, ranksep=0.25, fontname=Helvetica, label="
            << label(title, title_width) << "];\n"
            << R"(node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=11];)"
            << '\n';
      });
  return text.str();
}

}  // namespace

std::string render_dot(const Document& document, const Options& options) {
  std::string text;
  for (const Result& result : document.results) {
    for (const Property& property : result.properties) {
      if (property.trace.empty()) continue;
      text += digraph({result.name, property.name + ": " + outcome_text(property)}, property,
                      options.verbose);
    }
  }
  return text.empty() ? digraph({"No trace to draw.", totals_text(document)}, {}, false) : text;
}

}  // namespace locksim::reports
