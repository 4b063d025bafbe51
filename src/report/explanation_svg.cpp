#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/explanation.hpp"

namespace mergelint::report {
namespace {

constexpr size_t columns = 40;
constexpr size_t most_cells = 1000;
constexpr size_t pitch = 10;
constexpr size_t margin = 24;
constexpr size_t panel_width = columns * pitch;
constexpr size_t grid_top = 118;

struct Look {
  std::string_view name;
  std::string_view colour;
};
/// Indexed by engine::MergeTrace::Access. They differ in lightness too, for readers who do not see colour.
constexpr std::array<Look, 3> looks{{{"skipped", "#e6e9ed"}, {"scanned", "#7fb0e0"}, {"rewritten", "#b3400a"}}};

std::string xml_text(std::string_view text) { return escaped(printable(text), "&<>\"", "&#{};"); }

std::string label(size_t x, size_t y, std::string_view style, std::string_view text) {
  return fmt::format("<text x=\"{}\" y=\"{}\" {}>{}</text>\n", x, y, style, xml_text(text));
}

std::string squares(std::string_view colour, std::string_view path) {
  return path.empty() ? "" : fmt::format("<path fill=\"{}\" d=\"{}\"/>\n", colour, path);
}

std::string square(size_t x, size_t y) { return fmt::format("M{0} {1}h{2}v{2}h-{2}z", x, y, pitch - 1); }

std::string panel(size_t left, std::string_view title, const engine::StorageCounts& counts, const PartitionMap& cells) {
  std::string svg = label(left, grid_top - 28, R"(font-weight="bold")", title);
  svg += label(left, grid_top - 10, R"(fill="#57606a")",
               fmt::format("{} of {} scanned, {} rewritten", grouped(counts.scanned), grouped(counts.total),
                           grouped(counts.rewritten)));
  std::array<std::string, looks.size()> paths;
  for (size_t i = 0; i < cells.size(); ++i) {
    paths[static_cast<size_t>(cells[i])] += square(left + i % columns * pitch, grid_top + i / columns * pitch);
  }
  for (size_t access = 0; access < looks.size(); ++access) svg += squares(looks[access].colour, paths[access]);
  return svg;
}

}  // namespace

std::string render_explanation_svg(const driver::Explanation& explanation) {
  constexpr size_t line_height = 20;
  constexpr size_t character_width = 8;
  constexpr size_t legend_step = 92;
  const verify::PartitionCounts& counts = *explanation.partitions;
  const PartitionMap before = condensed(counts.before_map, most_cells);
  const std::string title = "Partitions of " + explanation.target;
  std::string body = label(margin, 34, R"(font-size="17" font-weight="bold")", title);
  body += label(margin, 56, R"(fill="#57606a")", counted_on(counts));
  body += panel(margin, "As written", counts.before, before);
  if (!explanation.fixes.empty()) {
    body += panel(2 * margin + panel_width, "With the fix", counts.after, condensed(counts.after_map, most_cells));
  }

  size_t y = grid_top + (before.size() + columns - 1) / columns * pitch + margin;
  for (size_t i = 0; i < looks.size(); ++i) {
    const size_t x = margin + i * legend_step;
    body += squares(looks[i].colour, square(x, y - pitch + 1));
    body += label(x + pitch + 5, y, "", looks[i].name);
  }
  size_t width = 3 * margin + 2 * panel_width;
  for (const std::string& fix : explanation.fixes) {
    y += line_height;
    body += label(margin, y, "", "The fix: " + fix);
    width = std::max(width, 4 * margin + display_width(fix) * character_width);
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" role=\"img\" "
      "font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n<title>{2}</title>\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{3}</svg>\n",
      width, y + margin, xml_text(title), body);
}

}  // namespace mergelint::report
