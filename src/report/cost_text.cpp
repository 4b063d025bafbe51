// The ranking for people: one table, what to do about each row, and what the figures mean.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "dialect/query_history.hpp"
#include "driver/cost/cost.hpp"
#include "report/cost.hpp"
#include "report/finding_text.hpp"
#include "report/markdown.hpp"
#include "text/one_line.hpp"
#include "text/source_file.hpp"

namespace mergelint::report {
namespace {

using driver::CostedMerge;
using project::history::Figure;
using project::history::Figures;
using project::history::TextState;

/// About three digits, and no exponent.
std::string rounded_text(double value) {
  if (value >= 99.95 || value == 0) return grouped(static_cast<size_t>(std::min(std::round(value), 1e19)));
  if (value < 0.005) return "<0.01";
  return fmt::format("{:.{}f}", value, value < 9.995 ? 2 : 1);
}

std::string bytes_text(std::optional<double> bytes) {
  if (!bytes) return {};
  constexpr std::string_view units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
  size_t unit = 0;
  for (; *bytes >= 999.5 && unit + 1 < std::size(units); ++unit) *bytes /= 1000;
  return fmt::format("{} {}", unit == 0 ? fmt::format("{:.0f}", *bytes) : rounded_text(*bytes), units[unit]);
}

std::string duration_text(std::optional<double> milliseconds) {
  if (!milliseconds) return {};
  const double seconds = *milliseconds / 1000;
  if (seconds < 100) return rounded_text(seconds) + " s";
  return seconds < 6000 ? rounded_text(seconds / 60) + " min" : rounded_text(seconds / 3600) + " h";
}

std::string credits_text(std::optional<double> credits) { return credits ? rounded_text(*credits) : ""; }

bool has_target_share(const Figures& figures) {
  return figures[Figure::TargetScanned] && figures[Figure::TargetTotal].value_or(0) > 0;
}

std::optional<double> scanned_share(const Figures& figures) {
  if (has_target_share(figures)) return *figures[Figure::TargetScanned] / *figures[Figure::TargetTotal];
  if (!figures[Figure::PartitionsScanned] || figures[Figure::PartitionsTotal].value_or(0) == 0) return std::nullopt;
  return *figures[Figure::PartitionsScanned] / *figures[Figure::PartitionsTotal];
}

std::string scanned_share_text(const Figures& figures) {
  const std::optional<double> share = scanned_share(figures);
  if (!share) return {};
  const std::string percent = *share > 0 && *share < 0.005 ? "<1%" : fmt::format("{:.0f}%", *share * 100);
  return has_target_share(figures) ? percent : percent + "*";
}

std::string origin_place(const driver::Origin& origin) {
  return fmt::format("{}:{}", origin.document->path(), origin.line);
}

std::string merge_title(const CostedMerge& merge) {
  constexpr size_t widest_target = 60;
  if (!merge.origins.empty()) return origin_place(merge.origins.front());
  return merge.target.empty() ? "(no text)" : "into " + on_one_line(merge.target, widest_target);
}

std::string change_names(const CostedMerge& merge) {
  std::vector<std::string_view> rules;
  for (const size_t index : merge.changes) {
    if (std::ranges::count(rules, merge.findings[index].rule) == 0) rules.emplace_back(merge.findings[index].rule);
  }
  if (rules.empty() && merge.state == TextState::CutOff) return "(text cut off)";
  if (rules.empty()) return merge.reason.empty() ? "" : "(not checked)";
  return rules.size() > 2 ? fmt::format("{} and {} more", rules[0], rules.size() - 1)
                          : fmt::format("{}", fmt::join(rules, ", "));
}

/// Only the columns that the history fills.
Table ranking_table(const driver::Ranking& ranking) {
  Table table{.columns = {"#", "MERGE"}};
  for (const CostedMerge& merge : ranking.merges)
    table.rows.push_back({std::to_string(table.rows.size() + 1), merge_title(merge)});
  const auto add = [&](const char* heading, const std::function<std::string(const Figures&)>& cell) {
    const auto is_empty = [&](const CostedMerge& merge) { return cell(merge.figures).empty(); };
    if (std::ranges::all_of(ranking.merges, is_empty)) return false;
    table.columns.emplace_back(heading);
    for (size_t i = 0; i < table.rows.size(); ++i) table.rows[i].push_back(cell(ranking.merges[i].figures));
    return true;
  };
  add("runs", [](const Figures& f) { return grouped(f.runs); });
  add("failed", [](const Figures& f) { return grouped(f.failures); });
  add("credits", [](const Figures& f) { return credits_text(f[Figure::Credits]); });
  add("billed", [](const Figures& f) { return bytes_text(f[Figure::BytesBilled]); });
  add("time", [](const Figures& f) { return duration_text(f[Figure::Milliseconds]); });
  add("slot time", [](const Figures& f) { return duration_text(f[Figure::SlotMilliseconds]); });
  if (!add("scanned", scanned_share_text))
    add("scanned", [](const Figures& f) { return bytes_text(f[Figure::BytesScanned]); });
  if (!add("written/row", [](const Figures& f) { return bytes_text(driver::bytes_written_per_row(f)); }))
    add("written", [](const Figures& f) { return bytes_text(f[Figure::BytesWritten]); });
  table.columns.emplace_back("change");
  for (size_t i = 0; i < table.rows.size(); ++i) table.rows[i].push_back(change_names(ranking.merges[i]));
  return table;
}

/// A sentence, and lines to paste: declarations, or a command.
struct CostRemark {
  std::string text;
  std::vector<std::string> lines;
};

CostRemark change_remark(const driver::PlacedFinding& finding, const CostedMerge& merge) {
  const auto remark = [&](std::string_view what, std::string_view how = "") {
    return fmt::format("{}: {}{}", finding.rule, what, how);
  };
  if (!finding.fix) {
    const std::string_view help = std::string_view(finding.help).substr(0, finding.help.find('\n'));
    return {remark(finding.message, help.empty() ? "" : fmt::format("; {}", help))};
  }
  const lint::Fix& fix = *finding.fix;
  if (!fix.awaited_declarations.empty())
    return {remark(fix.summary, " (safe once you declare this, if it is true)"), fix.awaited_declarations};
  if (merge.linted != CostedMerge::Linted::File)
    return {remark(fix.summary, finding.has_safe_fix() ? " (safe)" : " (unsafe)")};
  if (finding.has_safe_fix()) return {remark(fix.summary, " (safe: mergelint fix applies it)")};
  return {remark(fix.summary, " (unsafe)"),
          {fmt::format("mergelint fix {} --unsafe --select {}", merge.origins.front().document->path(), finding.rule)}};
}

std::string whereabouts(const CostedMerge& merge) {
  if (merge.state == TextState::Missing) return fmt::format("the history does not show the text, as at {}", merge.row);
  if (merge.state == TextState::CutOff) {
    return fmt::format(
        "the text at {} was cut off, so {}", merge.row,
        merge.linted == CostedMerge::Linted::File ? "only its start was compared with the file" : "it was not checked");
  }
  if (merge.origins.empty()) return fmt::format("no file has this statement; its text is at {}", merge.row);
  if (merge.linted != CostedMerge::Linted::HistoryText) return {};
  return fmt::format("into {}; the text at {} was checked, since it says more than the file", merge.target, merge.row);
}

std::vector<CostRemark> remarks_on(const CostedMerge& merge) {
  std::vector<CostRemark> remarks;
  const Figures& figures = merge.figures;
  if (std::string text = whereabouts(merge); !text.empty()) remarks.push_back({std::move(text)});
  if (merge.same_target && merge.state == TextState::Whole)
    remarks.push_back({fmt::format("{} merges into that table too, and may be a later version of it",
                                   origin_place(merge.same_target))});
  if (merge.origins.size() > 1) {
    const size_t more = merge.origins.size() - 2;
    remarks.push_back({fmt::format("{}{} could have given these runs too", origin_place(merge.origins[1]),
                                   more == 0 ? "" : fmt::format(" and {} more", grouped(more)))});
  }
  if (!merge.reason.empty() && merge.state == TextState::Whole) remarks.push_back({"not checked: " + merge.reason});
  if (figures.multi_matches > 0) {
    remarks.push_back({fmt::format("{} failed because two source rows matched one target row",
                                   counted(figures.multi_matches, "run"))});
  }
  if (driver::is_write_heavy(figures)) {
    remarks.push_back({fmt::format("it wrote {} to change {}", bytes_text(figures[Figure::BytesWritten]),
                                   counted(static_cast<size_t>(*figures[Figure::RowsChanged]), "row"))});
  }
  for (const size_t index : merge.changes) remarks.push_back(change_remark(merge.findings[index], merge));
  return remarks;
}

std::string whole_findings(const CostedMerge& merge, const Palette& palette) {
  std::string text;
  for (driver::PlacedFinding finding : merge.findings) {
    // It would say that `mergelint fix` applies it, but there is no file to edit.
    if (merge.linted != CostedMerge::Linted::File) finding.fix.reset();
    text += "\n" + render_finding(finding, palette);
  }
  return text;
}

std::string ranking_basis(const Figures& total) {
  if (total[Figure::Credits]) return ", ranked by credits";
  if (total[Figure::BytesBilled]) return ", ranked by bytes billed";
  if (total[Figure::Milliseconds]) return ", ranked by time";
  return total[Figure::BytesScanned] ? ", ranked by bytes scanned" : ", in the history's order, as it has no costs";
}

std::vector<std::string> closing_lines(const driver::Ranking& ranking) {
  const Figures& total = ranking.total;
  const std::string others =
      ranking.other_runs == 0
          ? ""
          : fmt::format(" Passed over {}.", counted(ranking.other_runs, "other or unfinished statement"));
  if (total.runs == 0) return {"The history has no run of a MERGE." + others};

  std::vector<std::string> lines;
  const auto has_mixed_share = [](const CostedMerge& merge) {
    return scanned_share(merge.figures) && !has_target_share(merge.figures);
  };
  if (const auto mixed = std::ranges::find_if(ranking.merges, has_mixed_share); mixed != ranking.merges.end()) {
    lines.push_back(
        fmt::format("A share with * counts the {} of all the statement's tables, so it includes the source.",
                    query_history(mixed->engine).scan_unit));
  }
  const auto lacks_change = [](const CostedMerge& merge) {
    return merge.changes.empty() && merge.reason.empty() && scanned_share(merge.figures).value_or(1) >= 0.5;
  };
  if (std::ranges::any_of(ranking.merges, lacks_change))
    lines.emplace_back(
        "Where no change is named, the table's layout may be unknown: mergelint schema-query exports it.");
  if (total[Figure::Credits] && total.runs_with_credits < total.runs)
    lines.push_back(
        fmt::format("The history has no credits for {}.", counted(total.runs - total.runs_with_credits, "run")));
  if (ranking.unlisted > 0) {
    const std::string cut = ranking.unlisted_cut_off == 0
                                ? ""
                                : fmt::format(", {} with text that was cut off", grouped(ranking.unlisted_cut_off));
    lines.push_back(fmt::format("Not shown: {}{}; --top shows more.", counted(ranking.unlisted, "cheaper MERGE"), cut));
  }
  if (ranking.forgotten_runs > 0) {
    lines.push_back(fmt::format("The history has over {} different MERGEs, so {} of the cheapest are in no row's sums.",
                                grouped(driver::Tally::most_statements), counted(ranking.forgotten_runs, "run")));
  }
  lines.push_back(fmt::format("{} of {}{}; {} found in files.{}", counted(total.runs, "run"),
                              ranking.forgotten_runs > 0 ? "MERGEs" : counted(ranking.statements, "MERGE"),
                              ranking_basis(total), grouped(ranking.located), others));
  return lines;
}

}  // namespace

std::string render_cost(const driver::Ranking& ranking, bool in_full, const Palette& palette) {
  std::string text = ranking.merges.empty() ? "" : render_tables({ranking_table(ranking)}, 0, palette) + "\n";
  for (size_t rank = 1; const CostedMerge& merge : ranking.merges) {
    std::string details;
    for (const CostRemark& remark : remarks_on(merge)) {
      details += fmt::format("   {}\n", printable(remark.text));
      for (const std::string& line : remark.lines) details += fmt::format("     {}\n", printable(line));
    }
    if (in_full) details += whole_findings(merge, palette);
    const std::string title = fmt::format("{}. {}", rank++, printable(merge_title(merge)));
    if (!details.empty()) text += fmt::format("{}\n{}\n", palette.paint(Tone::Strong, title), details);
  }
  return text + fmt::format("{}\n", fmt::join(closing_lines(ranking), "\n"));
}

std::string render_cost_markdown(const driver::Ranking& ranking) {
  std::string text;
  if (!ranking.merges.empty()) {
    Table table = ranking_table(ranking);
    text = fmt::format("| {} |\n|--:|---|", fmt::join(table.columns, " | "));
    for (size_t column = 3; column < table.columns.size(); ++column) text += "--:|";
    text += "---|\n";
    for (std::vector<std::string>& row : table.rows) {
      row[1] = markdown_code(row[1]);
      text += fmt::format("| {} |\n", fmt::join(row, " | "));
    }
    text += "\n";
  }
  for (size_t rank = 1; const CostedMerge& merge : ranking.merges) {
    std::string details;
    for (const CostRemark& remark : remarks_on(merge)) {
      details += fmt::format("- {}\n", markdown_prose(remark.text));
      for (const std::string& line : remark.lines) details += fmt::format("  - {}\n", markdown_code(line));
    }
    const std::string title = fmt::format("**{}.** {}", rank++, markdown_code(merge_title(merge)));
    if (!details.empty()) text += fmt::format("{}\n\n{}\n", title, details);
  }
  return text + fmt::format("{}\n", fmt::join(closing_lines(ranking), "\n"));
}

}  // namespace mergelint::report
