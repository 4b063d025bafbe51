#include "report/finding_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "lint/severity.hpp"
#include "lint/witness.hpp"
#include "report/excerpt.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

namespace mergelint::report {
namespace {

constexpr size_t widest_cell = 90;

Tone tone_of(lint::Severity severity) {
  if (severity == lint::Severity::Error) return Tone::Error;
  return severity == lint::Severity::Warning ? Tone::Warning : Tone::Info;
}

/// Each line of `text` starts in the same column, the first after `lead`.
std::string hanging(std::string_view lead, size_t column, std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, "\r\n")) {
    lines.append(lines.empty() ? std::string(lead) : std::string(column, ' ')).append(printable(line)).append("\n");
  }
  return lines;
}

std::string indented(size_t column, std::string_view text) { return hanging(std::string(column, ' '), column, text); }

std::string headed(std::string_view heading, std::string_view text, const Palette& palette) {
  return hanging(palette.paint(Tone::Strong, heading) + ": ", heading.size() + 2, text);
}

std::string cell_text(const std::optional<std::string>& cell) {
  if (!cell) return "NULL";
  return cell->empty() ? "''" : shortened(*cell, widest_cell);
}

std::string scan_text(const lint::ScanCounts& counts) {
  const auto saving = [&](std::string_view verb, size_t before, size_t after) {
    return fmt::format("partitions {}: {} before, {} after, of {}", verb, grouped(before), grouped(after),
                       grouped(counts.total));
  };
  const std::string figures =
      counts.after < counts.before ? saving("scanned", counts.before, counts.after)
      : counts.rewritten < counts.rewritten_before
          ? saving("rewritten", counts.rewritten_before, counts.rewritten)
          : fmt::format("partitions scanned: {} of {}", grouped(counts.before), grouped(counts.total));
  return fmt::format("{}\ncounted on {}, merging {}{}{}", figures, basis_phrase(counts.basis), counts.batch,
                     counts.assumes.empty() ? "" : "\nthe count assumes that ", counts.assumes);
}

std::string grounds(const lint::Fix& fix) {
  std::string text;
  if (!fix.assumes.empty()) text = fmt::format("rests on: {}\n", fmt::join(fix.assumes, "; "));
  if (!fix.proof.empty() && fix.safety == lint::Fix::Safety::Safe) return text + "proved for all data\n";
  if (fix.cases == 0) return text;
  const bool safe = fix.safety == lint::Fix::Safety::Safe;
  return text + fmt::format("{} {}\n", safe ? "no difference in" : "tried on", counted(fix.cases, "case"));
}

std::string fix_text(const driver::PlacedFinding& finding) {
  const lint::Fix& fix = *finding.fix;
  if (finding.has_safe_fix()) return fmt::format("{} (safe: mergelint fix applies it)\n{}", fix.summary, grounds(fix));
  if (fix.awaited_declarations.empty()) {
    return fmt::format("{} (unsafe: mergelint fix --unsafe applies it)\n{}", fix.summary, grounds(fix));
  }
  return fmt::format("{} (safe once you declare this, if it is true)\n{}", fix.summary,
                     fmt::join(fix.awaited_declarations, "\n"));
}

std::string evidence(const driver::PlacedFinding& finding, size_t indent, const Palette& palette) {
  std::string text;
  if (finding.partitions) text += indented(indent, scan_text(*finding.partitions));
  if (finding.partitions && finding.witness) text += "\n";
  if (finding.witness) text += render_witness(*finding.witness, indent, palette);
  return text;
}

std::string advice(const driver::PlacedFinding& finding, const Palette& palette) {
  std::string text;
  for (const lint::Finding::Note& note : finding.notes) {
    text += headed("note", note.span ? fmt::format("{} ({})", note.text, note.span.where()) : note.text, palette);
  }
  text += headed("help", finding.help, palette);
  if (finding.fix) text += " " + hanging(palette.paint(Tone::Strong, "fix") + ": ", 6, fix_text(finding));
  return text;
}

std::string change_heading(const driver::PlacedFinding& finding, std::string_view verb, const Palette& palette) {
  return fmt::format("{}: {}\n  {} {}:{}:{}\n", palette.paint(Tone::Good, fmt::format("{}[{}]", verb, finding.rule)),
                     palette.paint(Tone::Strong, printable(finding.fix->summary)), palette.paint(Tone::Gutter, "-->"),
                     printable(finding.place.file->path()), finding.place.line, finding.place.column);
}

}  // namespace

Table witness_table(const lint::Witness::Table& shown) {
  constexpr size_t most_columns = 24;
  constexpr size_t widest_heading = 64;
  const auto width = static_cast<ptrdiff_t>(std::min(shown.columns.size(), most_columns));
  Table table{shown.title};
  std::transform(shown.columns.begin(), shown.columns.begin() + width, std::back_inserter(table.columns),
                 [](const std::string& name) { return shortened(name, widest_heading); });
  for (size_t row = 0; row < std::min(shown.rows.size(), lint::most_shown_rows); ++row) {
    const auto& cells = shown.rows[row];
    std::transform(cells.begin(), cells.begin() + width, std::back_inserter(table.rows.emplace_back()), cell_text);
  }
  if (shown.rows.size() > table.rows.size()) table.title += fmt::format(" ({})", counted(shown.rows.size(), "row"));
  if (shown.columns.size() > most_columns) table.title += fmt::format(" ({})", counted(shown.columns.size(), "column"));
  return table;
}

std::string_view basis_phrase(verify::Basis basis) {
  if (basis == verify::Basis::Rows) return "the script's own rows";
  return basis == verify::Basis::Catalog ? "a synthetic table shaped by the catalog export" : "a synthetic table";
}

std::string render_tag(const lint::Finding& finding, const Palette& palette) {
  return palette.paint(tone_of(finding.severity),
                       fmt::format("{}[{}]", lint::severity_name(finding.severity), finding.rule));
}

std::string render_finding(const driver::PlacedFinding& finding, const Palette& palette) {
  const size_t indent = gutter_width(finding.place);
  std::string shown = evidence(finding, indent, palette);
  if (!shown.empty())
    shown = fmt::format("{}{}\n{}", std::string(indent, ' '), palette.paint(Tone::Gutter, "|"), shown);
  return fmt::format(
      "{}: {}\n{}{}{}", render_tag(finding, palette), palette.paint(Tone::Strong, printable(finding.message)),
      render_place(finding.span, finding.label, tone_of(finding.severity), palette), shown, advice(finding, palette));
}

std::string render_sql(std::string_view sql, size_t indent) {
  std::string spaced(sql);
  std::ranges::replace(spaced, '\t', ' ');
  return indented(indent, spaced);
}

std::string render_witness(const lint::Witness& witness, size_t indent, const Palette& palette) {
  std::string text = render_tables(transformed(witness.tables, witness_table), indent, palette);
  // If the tables wrapped into several bands, set the outcome apart, or it would seem to be about the last one.
  if (text.find("\n\n") != std::string::npos) text += "\n";
  return text + indented(indent, witness.outcome);
}

std::string render_witness_sql(const lint::Witness& witness, const Palette& palette) {
  return headed("witness", "this script runs on an empty database", palette) + render_sql(witness.sql, 3);
}

std::string render_fixed(const driver::PlacedFinding& finding, std::string_view verb, const Palette& palette) {
  const lint::Fix& fix = *finding.fix;
  std::string details = grounds(fix);
  if (finding.has_safe_fix() && fix.assumes.empty()) details.insert(0, "rests on: the statement alone\n");
  if (!finding.has_safe_fix()) details.insert(0, "unsafe: it may change what the statement does, so review it\n");
  if (finding.partitions) details += scan_text(*finding.partitions);
  return change_heading(finding, verb, palette) + indented(3, details);
}

std::string render_repaired(const driver::PlacedFinding& finding, std::string_view verb, const Palette& palette) {
  const lint::Fix& fix = *finding.fix;
  const std::string details = fmt::format("the source now has one row per key\nrests on: {}\nno other difference in {}",
                                          fmt::join(fix.assumes, "; "), counted(fix.cases, "case"));
  return change_heading(finding, verb, palette) + indented(3, details) +
         (finding.witness ? "\n" + render_witness(*finding.witness, 3, palette) : "");
}

std::string render_details(const driver::PlacedFinding& finding) {
  return indented(0, finding.label) + evidence(finding, 0, {}) + advice(finding, {});
}

}  // namespace mergelint::report
