#include "report/json.hpp"

#include "driver/fix.hpp"
#include "lint/severity.hpp"
#include "report/json_value.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::report {
namespace {

Json scan_json(const lint::ScanCounts& counts) {
  return {{"basis", basis_name(counts.basis)},
          {"batch", counts.batch},
          {"total", counts.total},
          {"before", counts.before},
          {"after", counts.after},
          {"rewritten", counts.rewritten},
          {"rewritten_before", counts.rewritten_before},
          {"assumes", counts.assumes}};
}

Json fix_json(const driver::PlacedFinding& finding) {
  Json edits = Json::array();
  for (const FileEdit& edit : finding.edits) {
    edits.push_back({{"start_byte", edit.start_byte}, {"end_byte", edit.end_byte}, {"text", edit.text}});
  }
  if (!fits_json(finding.edits)) edits.clear();
  return {{"safety", finding.has_safe_fix() ? "safe" : "unsafe"},
          {"summary", finding.fix->summary},
          {"assumes", finding.fix->assumes},
          {"declarations", finding.fix->awaited_declarations},
          {"cases", finding.fix->cases},
          {"proof", text_or_null(finding.fix->proof)},
          {"edits", std::move(edits)}};
}

Json note_json(const lint::Finding::Note& note) {
  if (!note.span) return {{"text", note.text}, {"path", nullptr}, {"line", nullptr}};
  const Place place = note.span.place();
  return {{"text", note.text}, {"path", place.file->path()}, {"line", place.line}};
}

Json merge_json(const driver::ListedMerge& merge, const driver::FileOutcome& file) {
  return {{"path", file.path},
          {"line", merge.keyword.line},
          {"target", text_or_null(merge.target)},
          {"status", merge.analysed ? "analysed" : "skipped"},
          {"form", form_name(found_at(merge.position).form)},
          {"reason", text_or_null(merge.reason)},
          {"source_key", text_or_null(merge.analysed ? analysis::verdict_name(merge.source_key) : "")},
          {"dialect", dialect_name(file.dialect->dialect)},
          {"dialect_reason", file.dialect->reason}};
}

Json summary_json(const driver::Outcome& outcome) {
  const driver::Totals totals = totals_of(outcome);
  return {{"files", totals.files},          {"merges", totals.analysed + totals.skipped},
          {"analysed", totals.analysed},    {"skipped", totals.skipped},
          {"errors", totals.errors},        {"warnings", totals.warnings},
          {"infos", totals.infos},          {"ignored", totals.ignored},
          {"baselined", outcome.baselined}, {"unknown_layouts", totals.unknown_layouts}};
}

Json outcome_json(const driver::Outcome& outcome) {
  Json findings = Json::array();
  Json merges = Json::array();
  for (const driver::FileOutcome& file : outcome.files) {
    for (const auto& finding : file.findings) findings.push_back(finding_json(finding));
    for (const auto& merge : file.merges) merges.push_back(merge_json(merge, file));
  }
  return {{"version", 1},
          {"findings", std::move(findings)},
          {"merges", std::move(merges)},
          {"failures", outcome.failures},
          {"summary", summary_json(outcome)}};
}

}  // namespace

Json witness_json(const lint::Witness& witness) {
  Json tables = Json::array();
  for (const lint::Witness::Table& table : witness.tables) {
    Json rows = Json::array();
    for (const auto& row : table.rows) {
      Json& cells = rows.emplace_back(Json::array());
      for (const auto& cell : row) cells.push_back(cell ? Json(*cell) : Json());
    }
    tables.push_back({{"title", table.title}, {"columns", table.columns}, {"rows", std::move(rows)}});
  }
  return {{"sql", witness.sql}, {"outcome", witness.outcome}, {"tables", std::move(tables)}};
}

Json finding_json(const driver::PlacedFinding& finding) {
  const Place& place = finding.place;
  return {{"rule", finding.rule},
          {"severity", lint::severity_name(finding.severity)},
          {"path", place.file->path()},
          {"line", place.line},
          {"column", place.column},
          {"end_line", place.end_line},
          {"end_column", place.end_column},
          {"message", finding.message},
          {"label", finding.label},
          {"help", finding.help},
          {"notes", transformed(finding.notes, note_json)},
          {"witness", finding.witness ? witness_json(*finding.witness) : Json()},
          {"partitions", finding.partitions ? scan_json(*finding.partitions) : Json()},
          {"fix", finding.fix ? fix_json(finding) : Json()}};
}

std::string render_json(const driver::Outcome& outcome) { return json_text(outcome_json(outcome)); }

std::string render_json(const driver::Outcome& outcome, const driver::FixPlan& plan,
                        const std::optional<std::string>& patch) {
  Json fixed = Json::array();
  for (const driver::ChangedFile& change : plan.changes) {
    for (const auto& finding : change.fixed) fixed.push_back(finding_json(finding));
  }
  Json held_back = Json::array();
  for (const driver::HeldBack& file : plan.held_back)
    held_back.push_back({{"path", file.path}, {"reason", file.reason}});

  Json whole = outcome_json(outcome);
  whole["failures"] = plan.after.failures;
  whole["fixed"] = std::move(fixed);
  whole["held_back"] = std::move(held_back);
  if (patch) whole["patch"] = *patch;
  return json_text(whole);
}

}  // namespace mergelint::report
