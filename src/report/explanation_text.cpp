#include <fmt/format.h>

#include <algorithm>

#include "report/explanation.hpp"
#include "report/finding_text.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"

namespace mergelint::report {
namespace {

using Access = engine::MergeTrace::Access;
constexpr size_t map_cells = 72;

std::string origin_text(Span origin, const Place& keyword) {
  if (!origin) return {};
  const Place place = origin.place();
  return place.file == keyword.file ? fmt::format("line {}", place.line) : origin.where();
}

std::string facts_text(const driver::Explanation& explanation, const Palette& palette) {
  constexpr size_t widest_aligned = 72;
  size_t width = 0;
  for (const auto& fact : explanation.facts) {
    const size_t own = display_width(printable(fact.text));
    if (own <= widest_aligned) width = std::max(width, own);
  }
  std::string text;
  std::string_view topic;
  for (const auto& fact : explanation.facts) {
    const std::string shown = printable(fact.text);
    text += fmt::format("  {} {}",
                        palette.paint(Tone::Strong, fmt::format("{:7}", fact.topic == topic ? "" : fact.topic)), shown);
    if (fact.origin) {
      text.append(width + 2 - std::min(width, display_width(shown)), ' ');
      text += palette.paint(Tone::Faint, printable(origin_text(fact.origin, explanation.keyword)));
    }
    text += '\n';
    topic = fact.topic;
  }
  return text;
}

std::string cell(Access access, const Palette& palette) {
  if (access == Access::Skipped) return palette.paint(Tone::Faint, "·");
  return access == Access::Scanned ? palette.paint(Tone::Info, "▒") : palette.paint(Tone::Warning, "█");
}

std::string map_text(std::string_view title, const engine::StorageCounts& counts, const PartitionMap& map,
                     const Palette& palette) {
  std::string cells;
  for (const Access access : condensed(map, map_cells)) cells += cell(access, palette);
  const std::string changed = counts.rows_marked > 0 ? counted(counts.rows_marked, "row") + " marked deleted"
                                                     : grouped(counts.rewritten) + " rewritten";
  return fmt::format("\n  {}: {} of {} scanned, {}\n  {}\n", printable(title), grouped(counts.scanned),
                     grouped(counts.total), changed, cells);
}

std::string partitions_text(const driver::Explanation& explanation, const Palette& palette) {
  std::string text = "\n" + palette.paint(Tone::Strong, "Partitions");
  if (!explanation.partitions) return fmt::format("{} were not counted: {}\n", text, printable(explanation.uncounted));
  const verify::PartitionCounts& counts = *explanation.partitions;
  text += fmt::format(", {}\n", printable(counted_on(counts)));
  text += map_text("as written", counts.before, counts.before_map, palette);
  if (!explanation.fixes.empty()) text += map_text("with the fix", counts.after, counts.after_map, palette);
  text += fmt::format("\n  {} skipped  {} scanned  {} rewritten\n", cell(Access::Skipped, palette),
                      cell(Access::Scanned, palette), cell(Access::Rewritten, palette));
  for (const std::string& fix : explanation.fixes) text += fmt::format("  The fix: {}.\n", printable(fix));
  if (!counts.assumes.empty()) text += fmt::format("  The count assumes that {}.\n", printable(counts.assumes));
  if (counts.before.rewritten > 0) {
    text += "  No condition saves a rewrite: a batch that is spread over more partitions rewrites them all.\n";
  }
  return text;
}

std::string queries_text(const driver::Explanation& explanation, const Palette& palette) {
  if (explanation.queries.empty()) return {};
  std::string text = fmt::format("\n{} on the real tables. Each reads only, and should give no row.\n",
                                 palette.paint(Tone::Strong, "Queries to run"));
  for (const lint::AssumptionQuery& query : explanation.queries) {
    text += fmt::format("\n  {}\n{}", palette.paint(Tone::Faint, "-- " + printable(query.finds)),
                        render_sql(query.sql + ";", 2));
  }
  return text;
}

}  // namespace

std::string counted_on(const verify::PartitionCounts& counts) {
  return fmt::format("counted on {}, merging {}", basis_phrase(counts.basis), counts.batch);
}

PartitionMap condensed(const PartitionMap& map, size_t cells) {
  PartitionMap result(std::min(cells, map.size()), Access::Skipped);
  for (size_t i = 0; i < map.size(); ++i) {
    Access& shared = result[i * result.size() / map.size()];
    shared = std::max(shared, map[i]);
  }
  return result;
}

std::string render_explanation(const driver::Explanation& explanation, const Palette& palette) {
  std::string text = fmt::format(
      "{} at {}:{}, on {}\n\n",
      palette.paint(Tone::Strong,
                    (explanation.form == LoadForm::Merge ? std::string("MERGE INTO ")
                                                         : fmt::format("{} of ", form_name(explanation.form))) +
                        printable(explanation.target)),
      printable(explanation.keyword.file->path()), explanation.keyword.line, engine_name(explanation.dialect));
  text += facts_text(explanation, palette);
  if (!explanation.derived_sql.empty()) {
    text += fmt::format("\n{} from the model and its settings\n\n{}", palette.paint(Tone::Strong, "Derived"),
                        render_sql(trim(explanation.derived_sql), 2));
  }
  text += partitions_text(explanation, palette);
  if (!explanation.findings.empty()) text += fmt::format("\n{}\n", palette.paint(Tone::Strong, "Findings"));
  for (const driver::PlacedFinding& finding : explanation.findings) {
    text += fmt::format("  {}: {}\n", render_tag(finding, palette), printable(finding.message));
  }
  return text + queries_text(explanation, palette);
}

}  // namespace mergelint::report
