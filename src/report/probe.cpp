#include "report/probe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/terminal.hpp"

namespace mergelint::report {
namespace {

std::vector<std::string> probe_heading(const driver::Probe& probe, bool as_template) {
  std::vector<std::string> lines{
      fmt::format("A probe of {} on {}. It changes nothing, and its result holds only counts.",
                  counted(probe.loads, "load"), engine_name(probe.dialect)),
      "Save the result as CSV with its header, and give the file to --schema."};
  if (as_template) {
    lines.emplace_back("It is a template: put it among dbt's analyses, and run what `dbt compile` makes of it.");
  } else if (probe.has_models) {
    lines.emplace_back(
        "Models are named without their schema. If they are built in several, use `mergelint probe --dbt`.");
  }
  constexpr size_t longest_query = 1'000'000;
  if (probe.sql.size() > longest_query)
    lines.emplace_back("It is over 1 MB long, which most warehouses refuse: probe fewer paths at a time.");
  lines.emplace_back("");
  lines.emplace_back("It reads these, and may scan all their rows:");
  for (const auto& [table, times] : probe.reads) {
    std::string& line = lines.emplace_back(fmt::format("  {}, {}", table,
                                                       times == 1   ? "once"
                                                       : times == 2 ? "twice"
                                                                    : counted(times, "time")));
    if (probe.streams.contains(table)) line += "; a stream, which is read without being consumed";
    if (probe.staged.contains(table)) line += "; as it is now, though a load's script fills it anew";
  }
  return lines;
}

/// A line break would end the comment, and dbt would expand a template's braces even there.
std::string comment_line(const std::string& text, bool as_template) {
  std::string line = "--";
  if (!text.empty()) line += ' ';
  for (const char c : printable(text)) {
    if (as_template && line.back() == '{' && (c == '{' || c == '%' || c == '#')) line += ' ';
    line += c;
  }
  return line + '\n';
}

}  // namespace

std::string render_probe(const driver::Probe& probe, bool as_template) {
  std::vector<std::string> lines;
  if (!probe.sql.empty()) lines = probe_heading(probe, as_template);
  if (!probe.gaps.empty() && !lines.empty()) lines.emplace_back("");
  if (!probe.gaps.empty()) lines.emplace_back("Not probed:");
  for (const driver::Probe::Gap& gap : probe.gaps) {
    lines.push_back(gap.what.empty() ? fmt::format("  {}: {}", gap.load, gap.reason)
                                     : fmt::format("  {} ({}): {}", gap.load, fmt::join(gap.what, ", "), gap.reason));
  }
  std::string text;
  for (const std::string& line : lines) text += comment_line(line, as_template);
  if (!probe.sql.empty()) text += probe.sql + (as_template ? "\n" : ";\n");
  return text;
}

}  // namespace mergelint::report
