#include "report/verification.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "lint/witness.hpp"
#include "report/excerpt.hpp"
#include "report/finding_text.hpp"
#include "report/json_value.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::report {

namespace {

using verify::Verdict;

constexpr size_t table_indent = 2;
constexpr size_t max_shown_outcomes = 3;

std::string_view verdict_name(Verdict verdict) {
  if (verdict == Verdict::Same) return "same";
  return verdict == Verdict::Different ? "different" : "unknown";
}

Table as_table(const lint::Witness::Table& shown) {
  Table table = witness_table(shown);
  if (shown.rows.empty()) table.title += " (0 rows)";
  return table;
}

Table returned_table(std::string title, const engine::Rows& rows) {
  lint::Witness::Table shown{.title = std::move(title)};
  for (size_t column = 0; column < rows.width(); ++column) shown.columns.push_back(fmt::format("#{}", column + 1));
  for (size_t row = 0; row < rows.size(); ++row) {
    std::ranges::transform(rows[row], std::back_inserter(shown.rows.emplace_back()), to_text);
  }
  return as_table(shown);
}

/// Adds the parts of an outcome that differ from the other side's first.
void add_outcome(const verify::Counterexample& found, const verify::Outcome& outcome, const verify::Outcome& other,
                 const std::string& label, bool shows_all, std::vector<Table>& tables) {
  for (size_t i = 0; i < outcome.tables.size(); ++i) {
    const bool ends_alike = outcome.error.has_value() == other.error.has_value();
    if (!shows_all && ends_alike && engine::same_rows(outcome.tables[i], other.tables[i])) continue;
    const std::string title = fmt::format("{} leaves {}", label, found.written[i].table->name);
    tables.push_back(as_table(lint::shown_outcome(title, found.written[i], outcome.tables[i],
                                                  ends_alike ? other.tables[i] : engine::Rows())));
  }
  for (size_t i = 0; i < outcome.returned.size(); ++i) {
    const bool same = i < other.returned.size() && engine::same_rows(outcome.returned[i], other.returned[i]);
    if (!same && tables.size() < 2) tables.push_back(returned_table(label + " returns", outcome.returned[i]));
  }
}

std::string headline(const driver::Verification& verification) {
  const verify::Comparison& found = verification.comparison;
  if (found.verdict == Verdict::Unknown) return found.reason;
  if (found.proof == verify::Proof::Identical) return "proved for all data: the two have one plan";
  if (found.proof == verify::Proof::Solver) return "proved for all data, by the solver";
  if (found.proof == verify::Proof::Exhaustive)
    return "proved for all data, by trying every value that the difference reads";
  if (found.verdict == Verdict::Same) {
    return fmt::format("no difference in {}{}, with up to {} in a generated table", counted(found.cases, "case"),
                       verification.tried_given_rows ? ", the given rows first" : "", counted(found.max_rows, "row"));
  }
  if (verification.drift) return "an incremental run and a full refresh end differently on these rows";
  const auto& [before, after] = verification.labels;
  if (found.inclusion != verify::Inclusion::Neither) {
    const bool narrows = found.inclusion == verify::Inclusion::Narrows;
    return fmt::format("{} only narrows the outcomes: {} can end as it does, but also in other ways",
                       narrows ? after : before, narrows ? before : after);
  }
  return found.counterexample->from_given_rows ? "they end differently on the given rows, of which these are enough"
                                               : "they end differently on these rows";
}

std::string outcome_text(const verify::Counterexample& found, const verify::Outcome& outcome, Dialect dialect) {
  if (outcome.error && !(found.before[0].error && found.after[0].error))
    return fmt::format("error: {}", outcome.error->what());
  std::vector<std::string> parts;
  if (outcome.error) parts.push_back(fmt::format("error: {}", outcome.error->what()));
  const auto add = [&](std::string_view name, const engine::Rows& rows) {
    std::vector<std::string> tuples;
    for (size_t row = 0; row < rows.size(); ++row) {
      std::vector<std::string> cells;
      for (const Value& cell : rows[row]) cells.push_back(sql_literal(dialect, cell));
      tuples.push_back(fmt::format("({})", fmt::join(cells, ", ")));
    }
    std::ranges::sort(tuples);
    parts.push_back(tuples.empty() ? fmt::format("{}: no rows", name)
                                   : fmt::format("{}: {}", name, fmt::join(tuples, ", ")));
  };
  for (size_t i = 0; i < outcome.tables.size(); ++i) add(found.written[i].table->name, outcome.tables[i]);
  for (const engine::Rows& rows : outcome.returned) add("returned", rows);
  return fmt::format("{}", fmt::join(parts, "; "));
}

Json counterexample_json(const driver::Verification& verification) {
  const std::optional<verify::Counterexample>& found = verification.comparison.counterexample;
  if (verification.drift) return witness_json(*verification.drift);
  if (!found) return nullptr;
  const auto all = [&](const std::vector<verify::Outcome>& outcomes) {
    const auto text_of = [&](const verify::Outcome& each) { return outcome_text(*found, each, verification.dialect); };
    return fmt::to_string(fmt::join(transformed(outcomes, text_of), "\nor "));
  };
  return {{"sql", verification.counterexample_sql}, {"before", all(found->before)}, {"after", all(found->after)}};
}

Json partitions_json(const std::optional<verify::PartitionCounts>& counts) {
  if (!counts) return nullptr;
  return {
      {"basis", basis_name(counts->basis)}, {"total", counts->before.total},        {"before", counts->before.scanned},
      {"after", counts->after.scanned},     {"rewritten", counts->after.rewritten}, {"batch", counts->batch},
      {"assumes", counts->assumes}};
}

void add_fields(const driver::Verification& verification, Json& json) {
  const verify::Comparison& found = verification.comparison;
  json["verdict"] = verdict_name(found.verdict);
  json["proof"] = found.proof == verify::Proof::None ? Json() : Json(verify::proof_name(found.proof));
  json["cases"] = found.cases;
  json["assumes"] = found.assumes;
  json["reason"] = nullptr;
  if (found.verdict == Verdict::Unknown) {
    json["reason"] = found.reason_span ? fmt::format("{}: {}", found.reason_span.where(), found.reason) : found.reason;
  } else if (found.inclusion != verify::Inclusion::Neither) {
    json["reason"] = headline(verification);
  }
  json["counterexample"] = counterexample_json(verification);
  json["partitions"] = partitions_json(verification.partitions);
  json["max_rows"] = found.max_rows;
  json["narrower"] = nullptr;
  if (found.inclusion != verify::Inclusion::Neither)
    json["narrower"] = found.inclusion == verify::Inclusion::Narrows ? "after" : "before";
  json["notes"] = verification.notes;
}

struct Uncompared {
  std::string path;
  /// 0 for a folder.
  int line = 0;
  std::string_view reason;
};

std::vector<Uncompared> uncompared(const driver::ChangedMerges& changed) {
  std::vector<Uncompared> all;
  const auto add = [&](const std::vector<Span>& keywords, std::string_view reason) {
    for (const Span keyword : keywords) all.push_back({keyword.place().file->path(), keyword.place().line, reason});
  };
  add(changed.added(), "this MERGE is new");
  add(changed.removed(), "the MERGE that was here is gone");
  for (const std::string& path : changed.unread()) all.push_back({path, 0, "the submodule that was here is gone"});
  return all;
}

}  // namespace

std::string render_counterexample(const verify::Counterexample& found, const std::array<std::string, 2>& labels,
                                  const Palette& palette) {
  const std::vector<Table> given = transformed(lint::shown_tables(found.example), as_table);
  std::vector<Table> results;
  std::string failures;
  const bool several = found.before.size() > 1 || found.after.size() > 1;
  for (size_t side = 0; side < 2; ++side) {
    const std::vector<verify::Outcome>& outcomes = side == 0 ? found.before : found.after;
    for (size_t i = 0; i < std::min(outcomes.size(), max_shown_outcomes); ++i) {
      const std::string label = i == 0 ? labels[side] : "or it";
      if (outcomes[i].error) {
        failures +=
            fmt::format("{:{}}{} {}: {}\n", "", table_indent, palette.paint(Tone::Strong, printable(labels[side])),
                        outcomes.size() > 1 ? "may fail" : "fails", printable(outcomes[i].error->what()));
      }
      const verify::Outcome& other = (side == 0 ? found.after : found.before)[0];
      if (!outcomes[i].error || other.error) add_outcome(found, outcomes[i], other, label, several, results);
    }
  }
  std::string text = "\n" + render_tables(given, table_indent, palette) + "\n";
  if (!results.empty()) text += render_tables(results, table_indent, palette);
  return text + failures + "\n";
}

std::string render_verification(const driver::Verification& verification, const Palette& palette) {
  const verify::Comparison& found = verification.comparison;
  Tone tone = found.verdict == Verdict::Same ? Tone::Good : Tone::Error;
  if (found.verdict == Verdict::Unknown) tone = Tone::Warning;
  std::string text = fmt::format("{}: {}\n", palette.paint(tone, verdict_name(found.verdict)),
                                 palette.paint(Tone::Strong, printable(headline(verification))));
  text += render_place(verification.merge ? verification.merge : found.reason_span, "", tone, palette);
  if (found.counterexample) text += render_counterexample(*found.counterexample, verification.labels, palette);

  if (verification.drift) text += "\n" + render_witness(*verification.drift, table_indent, palette);
  const auto line = [&](std::string_view label, std::string_view content) {
    text += fmt::format("{} {}\n", palette.paint(Tone::Info, label), printable(content));
  };
  if (verification.merge && found.reason_span && found.reason_span.where() != verification.merge.where())
    line("note:", "the cause is at " + found.reason_span.where());
  if (found.verdict == Verdict::Same) {
    for (const std::string& assumption : found.assumes) line("assumes:", assumption);
  }
  if (const std::optional<verify::PartitionCounts>& counts = verification.partitions) {
    const std::string_view table = counts->basis == verify::Basis::Rows ? "the given rows" : "a synthetic table";
    line("partitions:",
         fmt::format("{} of {} scanned before, {} after, {} rewritten ({}{}; a batch of {})",
                     grouped(counts->before.scanned), grouped(counts->before.total), grouped(counts->after.scanned),
                     grouped(counts->after.rewritten), table,
                     counts->basis == verify::Basis::Catalog ? " shaped by the catalog" : "", counts->batch));
    if (!counts->assumes.empty()) line("note:", "the count assumes that " + counts->assumes);
  }
  for (const std::string& note : verification.notes) line("note:", note);
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

std::string render_verification_json(const driver::Verification& verification) {
  Json json{{"version", 1}};
  add_fields(verification, json);
  return json_text(json);
}

verify::Verdict overall_verdict(const driver::ChangedMerges& changed) {
  for (const Verdict verdict : {Verdict::Different, Verdict::Unknown}) {
    const auto has_it = [&](const driver::Verification& each) { return each.comparison.verdict == verdict; };
    if (std::ranges::any_of(changed.results(), has_it)) return verdict;
  }
  return uncompared(changed).empty() ? Verdict::Same : Verdict::Unknown;
}

std::string render_changed_merges(const driver::ChangedMerges& changed, const Palette& palette) {
  std::string text;
  for (const driver::Verification& each : changed.results()) text += render_verification(each, palette) + "\n";
  for (const auto& [path, line, reason] : uncompared(changed)) {
    text += fmt::format("{}: {}{}: {}\n", palette.paint(Tone::Warning, "unknown"), printable(path),
                        line > 0 ? fmt::format(":{}", line) : "", reason);
  }
  std::vector<std::string> parts;
  for (const Verdict verdict : {Verdict::Same, Verdict::Different, Verdict::Unknown}) {
    const auto count =
        std::ranges::count(changed.results(), verdict, [](const auto& each) { return each.comparison.verdict; });
    if (count > 0) parts.push_back(fmt::format("{} {}", count, verdict_name(verdict)));
  }
  text += fmt::format("{} changed{}{}.", counted(changed.results().size(), "MERGE"), parts.empty() ? "" : ": ",
                      fmt::join(parts, ", "));
  if (!changed.added().empty() || !changed.removed().empty())
    text += fmt::format(" Not compared: {} new, {} removed.", changed.added().size(), changed.removed().size());
  return text + "\n";
}

std::string render_changed_merges_json(const driver::ChangedMerges& changed) {
  Json merges = Json::array();
  for (const driver::Verification& each : changed.results()) {
    const Place place = each.merge.place();
    Json json{{"path", place.file->path()}, {"line", place.line}};
    add_fields(each, json);
    merges.push_back(std::move(json));
  }
  Json others = Json::array();
  for (const auto& [path, line, reason] : uncompared(changed))
    others.push_back({{"path", path}, {"line", line > 0 ? Json(line) : Json()}, {"reason", reason}});
  return json_text({{"version", 1},
                    {"verdict", verdict_name(overall_verdict(changed))},
                    {"merges", std::move(merges)},
                    {"added", changed.added().size()},
                    {"removed", changed.removed().size()},
                    {"uncompared", std::move(others)}});
}

}  // namespace mergelint::report
