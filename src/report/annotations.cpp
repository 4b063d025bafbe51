#include "report/annotations.hpp"

#include <fmt/format.h>

#include <map>
#include "driver/change/change.hpp"
#include "driver/fingerprint.hpp"
#include "driver/rules.hpp"
#include "lint/rule.hpp"
#include "report/finding_text.hpp"
#include "report/json_value.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"

namespace mergelint::report {
namespace {

using driver::PlacedFinding;
using lint::Severity;

std::string_view level_name(Severity severity, std::string_view error, std::string_view warning,
                            std::string_view info) {
  if (severity == Severity::Error) return error;
  return severity == Severity::Warning ? warning : info;
}

std::string_view sarif_level(Severity severity) { return level_name(severity, "error", "warning", "note"); }

std::string full_message(const PlacedFinding& finding) {
  return std::string(trim(fmt::format("{}\n{}", printable(finding.message), render_details(finding))));
}

/// In SARIF, braces mark placeholders. Brackets are left alone unless they could make a link, since viewers take the
/// backslashes out of nothing but a link's text.
std::string sarif_text(std::string_view text) {
  const std::string doubled = escaped(text, "{}", "{0:c}{0:c}");
  return text.find("](") != std::string_view::npos ? escaped(doubled, "[]\\", "\\{:c}") : doubled;
}

Json sarif_message(std::string_view text) { return {{"text", sarif_text(text)}}; }

Json artifact(const Place& place) { return {{"uri", percent_encoded(place.file->path())}}; }

Json location(const Place& place) {
  const Json region = {{"startLine", place.line},
                       {"startColumn", place.column},
                       {"endLine", place.end_line},
                       {"endColumn", place.end_column}};
  return {{"physicalLocation", {{"artifactLocation", artifact(place)}, {"region", region}}}};
}

Json sarif_fix(const PlacedFinding& finding) {
  Json replacements = Json::array();
  for (const FileEdit& edit : finding.edits) {
    Json region = location(place_of(edit, *finding.place.file))["physicalLocation"]["region"];
    replacements.push_back({{"deletedRegion", std::move(region)}, {"insertedContent", {{"text", edit.text}}}});
  }
  const Json change = {{"artifactLocation", artifact(finding.place)}, {"replacements", std::move(replacements)}};
  const std::string_view safety = finding.has_safe_fix() ? "safe" : "unsafe";
  return {{"description", sarif_message(fmt::format("{} ({})", finding.fix->summary, safety))},
          {"artifactChanges", Json::array({change})},
          {"properties", {{"safety", safety}}}};
}

Json sarif_result(const PlacedFinding& finding, const std::string& fingerprint) {
  Json result = {
      {"ruleId", finding.rule},
      {"ruleIndex", driver::find_rule(finding.rule) - driver::all_rules().data()},
      {"level", sarif_level(finding.severity)},
      {"message", sarif_message(full_message(finding))},
      {"locations", Json::array({location(finding.place)})},
      // GitHub tells results apart by the second alone.
      {"partialFingerprints", {{"mergelint/v1", fingerprint}, {"primaryLocationLineHash", fingerprint + ":1"}}}};
  for (const lint::Finding::Note& note : finding.notes) {
    if (!note.span) continue;
    Json related = location(note.span.place());
    related["id"] = result["relatedLocations"].size();
    related["message"] = sarif_message(note.text);
    result["relatedLocations"].push_back(std::move(related));
  }
  if (finding.fix && fits_json(finding.edits)) result["fixes"] = Json::array({sarif_fix(finding)});
  return result;
}

Json sarif_tool() {
  Json rules = Json::array();
  for (const auto& [rule, page] : driver::all_rules()) {
    rules.push_back(
        {{"id", rule.name},
         {"shortDescription", {{"text", rule.summary}}},
         {"fullDescription", {{"text", rule.summary}}},
         {"help", {{"text", sarif_text(page)}, {"markdown", sarif_text(page)}}},
         {"defaultConfiguration", {{"enabled", rule.level != Severity::Off}, {"level", sarif_level(rule.level)}}}});
  }
  return {{"driver", {{"name", "mergelint"}, {"version", MERGELINT_VERSION}, {"rules", std::move(rules)}}}};
}

Json sarif_invocation(const driver::Outcome& outcome) {
  Json notifications = Json::array();
  for (const std::string& failure : outcome.failures) {
    notifications.push_back({{"level", "error"}, {"message", sarif_message(failure)}});
  }
  return {{"executionSuccessful", outcome.failures.empty()}, {"toolExecutionNotifications", std::move(notifications)}};
}

template <class Make>
Json map_findings(const driver::Outcome& outcome, const Make& make) {
  Json list = Json::array();
  for (const driver::FileOutcome& file : outcome.files) {
    const std::vector<std::string> prints = driver::fingerprints(file);
    for (size_t index = 0; index < prints.size(); ++index) list.push_back(make(file.findings[index], prints[index]));
  }
  return list;
}

std::string github_command(const PlacedFinding& finding) {
  const Place& place = finding.place;
  // GitHub refuses columns on a range of several lines.
  const std::string columns =
      place.line == place.end_line ? fmt::format(",col={},endColumn={}", place.column, place.end_column) : "";
  return fmt::format("::{} file={},line={},endLine={}{},title=mergelint {}::{}\n",
                     level_name(finding.severity, "error", "warning", "notice"),
                     escaped(place.file->path(), "%\r\n:,", "%{:02X}"), place.line, place.end_line, columns,
                     finding.rule, escaped(full_message(finding), "%\r\n", "%{:02X}"));
}

Json gitlab_issue(const PlacedFinding& finding, const std::string& fingerprint) {
  const Json lines = {{"begin", finding.place.line}, {"end", finding.place.end_line}};
  return {{"description", finding.message},
          {"check_name", finding.rule},
          {"fingerprint", fingerprint},
          {"severity", level_name(finding.severity, "critical", "major", "info")},
          {"location", {{"path", finding.place.file->path()}, {"lines", lines}}}};
}

}  // namespace

std::string percent_encoded(std::string_view path) {
  std::string encoded;
  for (const char c : path) {
    const bool is_plain = is_letter(c) || is_digit(c) || std::string_view("/-._~").find(c) != std::string_view::npos;
    encoded += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

Place place_of(const FileEdit& edit, const SourceFile& file) {
  const auto offset = [&](size_t byte) {
    const size_t start = file.byte_offset(0);
    if (file.encoding() == Encoding::Utf8) return static_cast<uint32_t>(byte - start);
    return static_cast<uint32_t>(decode(file.bytes().substr(start, byte - start), file.encoding()).size());
  };
  return file.place(offset(edit.start_byte), offset(edit.end_byte));
}

std::string render_sarif(const driver::Outcome& outcome) {
  const Json run = {{"tool", sarif_tool()},
                    {"invocations", Json::array({sarif_invocation(outcome)})},
                    {"columnKind", "unicodeCodePoints"},
                    {"results", map_findings(outcome, sarif_result)}};
  return json_text({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}});
}

std::string render_github(const driver::Outcome& outcome, const driver::Change* change) {
  std::multimap<driver::Change::Bearing, const PlacedFinding*> ordered;
  for (const driver::FileOutcome& file : outcome.files) {
    for (const PlacedFinding& finding : file.findings)
      ordered.emplace(change ? change->bearing_on(file, finding) : driver::Change::Bearing::None, &finding);
  }
  std::string text;
  for (const auto& [bearing, finding] : ordered) text += github_command(*finding);
  return text;
}

std::string render_gitlab(const driver::Outcome& outcome) { return json_text(map_findings(outcome, gitlab_issue)); }

}  // namespace mergelint::report
