#include "report/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "driver/fix.hpp"
#include "driver/rules.hpp"
#include "lint/rule.hpp"
#include "report/finding_text.hpp"
#include "text/source_file.hpp"

namespace mergelint::report {
namespace {

using driver::FileOutcome;
using driver::PlacedFinding;
using FindingList = std::vector<const PlacedFinding*>;

/// More infos of one rule than this are folded.
constexpr size_t most_infos = 3;

FindingList all_findings(const driver::Outcome& outcome) {
  FindingList findings;
  for (const FileOutcome& file : outcome.files) {
    for (const PlacedFinding& finding : file.findings) findings.push_back(&finding);
  }
  return findings;
}

size_t count_files(const FindingList& findings) {
  std::set<const SourceFile*> files;
  for (const PlacedFinding* finding : findings) files.insert(finding->place.file);
  return files.size();
}

/// Empty unless the finding shares one line with the others of its rule. One with notes has more to say.
std::string_view brief_help_of(const PlacedFinding& finding) {
  return finding.notes.empty() ? driver::find_rule(finding.rule)->rule.brief_help : "";
}

/// The info findings to fold, by rule: all but the first of each, and all that are reported in brief.
std::vector<FindingList> folded_infos(const driver::Outcome& outcome) {
  std::map<std::pair<std::string_view, bool>, FindingList> infos;
  for (const PlacedFinding* finding : all_findings(outcome)) {
    if (finding->severity == lint::Severity::Info)
      infos[{finding->rule, !brief_help_of(*finding).empty()}].push_back(finding);
  }
  std::vector<FindingList> folded;
  for (const auto& [group, findings] : infos) {
    const bool is_brief = group.second;
    if (is_brief || findings.size() > most_infos)
      folded.emplace_back(findings.begin() + (is_brief ? 0 : 1), findings.end());
  }
  return folded;
}

std::string awaited_lines(const FindingList& findings) {
  std::set<std::string> lines;
  for (const PlacedFinding* finding : findings) {
    if (!finding->fix && !finding->deferred) continue;
    for (const std::string& line :
         finding->fix ? finding->fix->awaited_declarations : finding->deferred->awaited_declarations)
      lines.insert(printable(line));
  }
  if (lines.empty()) return {};
  return fmt::format("Fixes wait for these declarations. Add each one that is true:\n  {}\n", fmt::join(lines, "\n  "));
}

std::string fold_text(const FindingList& findings, const Palette& palette) {
  const PlacedFinding& first = *findings.front();
  if (const std::string_view help = brief_help_of(first); !help.empty()) {
    const std::string more = findings.size() == 1 ? "" : fmt::format(" (and {} more)", grouped(findings.size() - 1));
    return fmt::format("{}: {}:{}: {}{}; {}\n", render_tag(first, palette), printable(first.place.file->path()),
                       first.place.line, printable(first.message), more, help);
  }
  return fmt::format("{}: {} more in {}; --select {} shows them\n{}", render_tag(first, palette),
                     grouped(findings.size()), counted(count_files(findings), "file"), first.rule,
                     awaited_lines(findings));
}

std::string dialects_text(const driver::Outcome& outcome) {
  std::map<Dialect, std::map<std::string_view, size_t>> reasons;
  for (const FileOutcome& file : outcome.files) {
    if (!file.merges.empty()) ++reasons[file.dialect->dialect][file.dialect->reason];
  }
  std::string text;
  for (const auto& [dialect, counts] : reasons) {
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [reason, files] : counts) {
      const bool only = reasons.size() == 1 && counts.size() == 1;
      parts.push_back(only ? printable(reason) : fmt::format("{}: {}", printable(reason), counted(files, "file")));
    }
    text +=
        fmt::format("{:8} {} ({}).\n", text.empty() ? "Dialect:" : "", dialect_name(dialect), fmt::join(parts, "; "));
  }
  return text;
}

std::string levels_text(const driver::Totals& totals, const Palette& palette) {
  std::vector<std::string> parts;
  if (totals.errors > 0) parts.push_back(palette.paint(Tone::Error, counted(totals.errors, "error")));
  if (totals.warnings > 0) parts.push_back(palette.paint(Tone::Warning, counted(totals.warnings, "warning")));
  if (totals.infos > 0) parts.push_back(palette.paint(Tone::Info, grouped(totals.infos) + " info"));
  return parts.empty() ? palette.paint(Tone::Good, "No findings") : fmt::format("{}", fmt::join(parts, ", "));
}

/// For the first target without a layout.
std::string dialect_flag(const driver::Outcome& outcome) {
  const auto lacks_layout = [](const driver::ListedMerge& merge) { return !merge.unknown_layout.empty(); };
  const auto file = std::ranges::find_if(
      outcome.files, [&](const FileOutcome& each) { return std::ranges::any_of(each.merges, lacks_layout); });
  const Dialect dialect = file->dialect->dialect;
  return dialect == default_dialect ? "" : fmt::format(" --dialect {}", dialect_name(dialect));
}

}  // namespace

std::set<const PlacedFinding*> folded_findings(const driver::Outcome& outcome, Detail detail) {
  std::set<const PlacedFinding*> folded;
  if (!detail.fold) return folded;
  for (const FindingList& findings : folded_infos(outcome)) folded.insert(findings.begin(), findings.end());
  return folded;
}

std::string render_findings(const driver::Outcome& outcome, Detail detail, const Palette& palette) {
  const std::set<const PlacedFinding*> folded = folded_findings(outcome, detail);
  std::string closing;
  if (detail.fold) {
    for (const FindingList& findings : folded_infos(outcome)) closing += fold_text(findings, palette);
  }

  std::string text;
  for (const FileOutcome& file : outcome.files) {
    std::set<std::optional<size_t>> named;
    for (const PlacedFinding& finding : file.findings) {
      if (folded.contains(&finding)) continue;
      text += render_finding(finding, palette);
      if (detail.witness_sql && finding.witness) text += render_witness_sql(*finding.witness, palette);
      text += "\n";
      named.insert(finding.merge);
    }
    for (size_t index = 0; index < file.merges.size(); ++index) {
      const driver::ListedMerge& merge = file.merges[index];
      if (merge.analysed || named.contains(index)) continue;
      closing += fmt::format("{}: {}:{}: {}\n", palette.paint(Tone::Strong, "skipped"), printable(file.path),
                             merge.keyword.line, printable(merge.reason));
    }
  }
  return closing.empty() ? text : fmt::format("{}{}\n", text, closing);
}

std::string render_summary(const driver::Outcome& outcome, const Palette& palette) {
  const driver::Totals totals = totals_of(outcome);
  std::string text = dialects_text(outcome);
  text += fmt::format("{} found in {}: {} analysed, {} skipped. {}",
                      counted(totals.analysed + totals.skipped, totals.other_forms > 0 ? "load" : "MERGE"),
                      counted(totals.files, "file"), grouped(totals.analysed), grouped(totals.skipped),
                      levels_text(totals, palette));
  if (totals.safe_fixes > 0) text += fmt::format("; {} with a safe fix", grouped(totals.safe_fixes));
  text += ".\n";

  std::vector<std::string> hidden;
  const auto mention = [&](size_t count, std::string_view noun, std::string_view why) {
    if (count > 0) hidden.push_back(fmt::format("{} {}", counted(count, noun), why));
  };
  mention(totals.ignored, "finding", "ignored by comments");
  mention(outcome.baselined, "finding", "in the baseline");
  mention(totals.replaced, "MERGE", "that later migrations replace");
  mention(outcome.excluded, "path", "excluded by the configuration");
  if (!hidden.empty()) text += fmt::format("Not reported: {}.\n", fmt::join(hidden, ", "));
  if (totals.unknown_layouts > 0) {
    text += fmt::format("No layout is known for {}, so {} not checked. To export layouts: mergelint schema-query{}\n",
                        counted(totals.unknown_layouts, "target"),
                        totals.unknown_layouts == 1 ? "its scan was" : "their scans were", dialect_flag(outcome));
  }
  return text;
}

std::string render_statistics(const driver::Outcome& outcome, const Palette& palette) {
  std::map<std::string, FindingList> by_rule;
  for (const PlacedFinding* finding : all_findings(outcome)) by_rule[finding->rule].push_back(finding);
  if (by_rule.empty()) return {};
  std::multimap<size_t, const FindingList*, std::greater<>> by_count;
  for (const auto& [rule, findings] : by_rule) by_count.emplace(findings.size(), &findings);

  Table table{.columns = {"rule", "findings", "files", "safe fixes"}};
  for (const auto& [count, findings] : by_count) {
    const auto fixes = static_cast<size_t>(std::ranges::count_if(*findings, &PlacedFinding::has_safe_fix));
    table.rows.push_back({findings->front()->rule, grouped(count), grouped(count_files(*findings)), grouped(fixes)});
  }
  return render_tables({table}, 0, palette) + "\n";
}

std::string render_changes(const driver::FixPlan& plan, bool written, const Palette& palette) {
  std::string text;
  for (const driver::ChangedFile& change : plan.changes) {
    for (const PlacedFinding& finding : change.fixed) {
      const auto render = change.is_repair ? render_repaired : render_fixed;
      text.append(render(finding, written ? "fixed" : "would fix", palette)).append("\n");
    }
  }
  for (const driver::HeldBack& file : plan.held_back) {
    text += fmt::format("{}: {}: {}\n", palette.paint(Tone::Strong, "not fixed"), printable(file.path), file.reason);
  }
  return plan.held_back.empty() ? text : text + "\n";
}

std::string render_change_count(const driver::FixPlan& plan, bool written) {
  if (plan.changes.empty()) return written ? "No file was changed.\n" : "No file would change.\n";
  size_t fixes = 0;
  for (const driver::ChangedFile& change : plan.changes) fixes += change.fixed.size();
  return fmt::format("{} {} in {}.\n", written ? "Applied" : "Would apply", counted(fixes, "fix"),
                     counted(plan.changes.size(), "file"));
}

std::string render_awaited(const driver::Outcome& outcome) { return awaited_lines(all_findings(outcome)); }

}  // namespace mergelint::report
