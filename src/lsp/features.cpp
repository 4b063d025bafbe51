#include "lsp/features.hpp"

#include <fmt/format.h>

#include <set>

#include "driver/check.hpp"
#include "driver/explain.hpp"
#include "driver/fix.hpp"
#include "project/index/walk.hpp"
#include "project/workspace.hpp"
#include "report/annotations.hpp"
#include "report/explanation.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::lsp {
Json Features::diagnostic(const driver::PlacedFinding& finding) const {
  std::string message = finding.message;
  if (!finding.label.empty()) message += ": " + finding.label;
  Json related = Json::array();
  for (const lint::Finding::Note& note : finding.notes) {
    const Place place = note.span.place();
    if (place.file == nullptr) {
      message += "\nnote: " + note.text;
      continue;
    }
    const std::string uri =
        "file://" + report::percent_encoded(project::absolute_path(place.file->path(), project::working_folder()));
    related.push_back({{"message", note.text}, {"location", {{"uri", uri}, {"range", positions_.range(place)}}}});
  }
  if (!finding.help.empty()) message += "\nhelp: " + finding.help;
  const int severity = finding.severity == lint::Severity::Error     ? 1
                       : finding.severity == lint::Severity::Warning ? 2
                                                                     : 3;
  return {{"range", positions_.range(document_.file().place(finding.place.begin, finding.place.end))},
          {"severity", severity},
          {"code", finding.rule},
          {"source", "mergelint"},
          {"message", std::move(message)},
          {"relatedInformation", std::move(related)}};
}

Json Features::diagnostics() const {
  const driver::FileOutcome file = driver::check_file(document_, {.jobs = 1, .defers_evidence = true});
  if (!file.failure.empty()) throw InputError(file.failure);
  return transformed(file.findings, [this](const driver::PlacedFinding& finding) { return diagnostic(finding); });
}

Json Features::action(std::string title, const driver::PlacedFinding& finding, Json edits) const {
  return {{"title", std::move(title)},
          {"kind", "quickfix"},
          {"diagnostics", Json::array({diagnostic(finding)})},
          {"edit", {{"changes", {{uri_, std::move(edits)}}}}}};
}

/// An edit that puts the comment on a line of its own before the finding's load; null where the file has no such line.
Json Features::comment_before(const driver::PlacedFinding& finding, std::string_view comment) const {
  const SourceFile& file = document_.file();
  if (!finding.merge || !project::is_sql_file(document_.location())) return nullptr;
  const uint32_t start = document_.is_derived() ? 0 : found_at(finding.position).span.place().begin;
  const std::string_view before = file.text().substr(0, start);
  const std::string_view indent = before.substr(before.find_last_of("\r\n") + 1);
  if (!trim(indent).empty()) return nullptr;
  // In a model, a tag that trims whitespace could pull code into a line comment.
  const std::string text =
      document_.is_derived() ? fmt::format("{{# {} #}}", trim(comment.substr(2))) : std::string(comment);
  return Json::array({{{"range", positions_.range(file.place(start, start))},
                       {"newText", fmt::format("{}{}{}", text, file.line_end_at(start), indent)}}});
}

Json Features::edits_of(const driver::PlacedFinding& fixed) const {
  return transformed(fixed.edits, [&](const FileEdit& edit) -> Json {
    return {{"range", positions_.range(report::place_of(edit, document_.file()))}, {"newText", edit.text}};
  });
}

Json Features::code_actions(int first_line, int last_line) const {
  Json actions = Json::array();
  const auto add_comment = [&](std::string title, const driver::PlacedFinding& finding, std::string_view comment) {
    if (Json edits = comment_before(finding, comment); !edits.is_null())
      actions.push_back(action(std::move(title), finding, std::move(edits)));
  };
  const driver::FileOutcome file = driver::check_file(document_, {.jobs = 1});
  std::set<size_t> repaired;
  for (const driver::PlacedFinding& finding : file.findings) {
    if (finding.place.end_line <= first_line || finding.place.line > last_line + 1) continue;
    if (finding.fix) {
      actions.push_back(
          action(fmt::format("{}: {}", finding.has_safe_fix() ? "Fix" : "Unsafe fix", finding.fix->summary), finding,
                 edits_of(finding)));
      actions.back()["isPreferred"] = finding.has_safe_fix();
      for (const std::string& declaration : finding.fix->awaited_declarations)
        add_comment("Declare, if it is true: " + declaration, finding, declaration);
    }
    if (finding.is_about_source_key() && repaired.insert(*finding.merge).second) {
      for (const driver::PlacedFinding& repair : driver::possible_repairs(workspace_, file, *finding.merge))
        actions.push_back(action("Repair: " + repair.fix->summary, finding, edits_of(repair)));
    }
    add_comment(fmt::format("Ignore {} for this statement", finding.rule), finding,
                "-- mergelint: ignore " + finding.rule);
  }
  return actions;
}

Json Features::hover(int line) const {
  try {
    // All of a model's file is its load.
    const driver::Explanation explanation =
        driver::explain(document_, document_.is_derived() ? std::nullopt : std::optional(line + 1));
    return {{"contents",
             {{"kind", "markdown"},
              {"value", fmt::format("````text\n{}````", report::render_explanation(explanation, {}))}}}};
  } catch (const InputError&) {
    return nullptr;
  } catch (const SqlError&) {
    return nullptr;
  }
}

}  // namespace mergelint::lsp
