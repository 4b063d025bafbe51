#include "driver/explain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/layout.hpp"
#include "analysis/on_condition.hpp"
#include "driver/merge_checker.hpp"
#include "lint/new_sql.hpp"
#include "lint/scan_counts.hpp"
#include "lint/source_key.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "syntax/ast/statement.hpp"
#include "text/counts.hpp"
#include "verify/witness/load_sql.hpp"

namespace mergelint::driver {
namespace {

void describe_join(const lint::Context& context, const analysis::OnCondition& on, Explanation& out) {
  const plan::Merge& merge = context.merge();
  const bool inserts = analysis::has_clause(merge, plan::Match::NotMatched);
  const bool by_source = analysis::has_clause(merge, plan::Match::NotMatchedBySource);
  std::string_view why = "only rows that match are needed";
  out.join = "inner";
  if (on.never) {
    out.join = "none";
    why = merge.has_on_condition ? "ON is never true" : "no stored row is looked for";
  } else if (inserts && by_source) {
    out.join = "full outer";
    why = "every row of both sides is needed";
  } else if (inserts || by_source) {
    out.join = inserts ? "left outer" : "right outer";
    why = inserts ? "source rows without a match are kept too" : "every target row is needed";
  }
  out.facts.push_back({"join", fmt::format("{}: {}", out.join, why)});
  const auto add = [&](const char* topic, const plan::Expr& condition, std::string_view remark) {
    out.facts.push_back({topic, lint::excerpt(condition.span).append(remark), condition.span});
  };
  for (const analysis::KeyPair& pair : on.keys)
    add("key", *pair.condition, pair.null_safe ? ", where NULLs match" : "");
  for (const plan::ExprPtr& filter : on.target_filters) add("filter", *filter, ", on the target");
  for (const plan::ExprPtr& filter : on.source_filters) add("filter", *filter, ", on the source");
  for (const plan::ExprPtr& rest : on.rest) add("filter", *rest, ", on each pair");
}

/// `weakest` is the verdict over all of a template's expansions, of which the context is one.
void describe_source(const lint::Context& context, analysis::KeyVerdict weakest, Explanation& out) {
  const analysis::SourceKey& own = lint::source_key(context);
  const analysis::SourceKey key = own.verdict <= weakest ? own : analysis::SourceKey{weakest};
  out.source_key = analysis::verdict_name(key.verdict);
  if (key.verdict == analysis::KeyVerdict::Evidence) {
    out.facts.push_back({"source", "evidence that it holds a key twice", key.evidence ? key.evidence->span : Span()});
  } else if (key.verdict == analysis::KeyVerdict::Unknown) {
    out.facts.push_back({"source", "unknown whether it holds a key twice"});
  } else {
    out.facts.push_back({"source", fmt::format("{} to hold each key once", out.source_key)});
  }
  for (const analysis::KeyFact& fact : key.facts) {
    out.facts.push_back(
        {"source", fact.text + (fact.trust == catalog::Trust::Unenforced ? ", not enforced" : ""), fact.span});
  }
}

void describe_layout(const lint::Context& context, Explanation& out) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = *merge.target.table;
  for (const analysis::LayoutKey& key : analysis::layout_keys(merge)) {
    const std::string column = lint::spell_target_column(context, key.column);
    const bool prunes = !analysis::has_clause(merge, plan::Match::NotMatchedBySource) &&
                        analysis::prunes_on(*merge.on, merge, key, context.dialect());
    const std::string part = key.value->as<plan::ColumnRef>() != nullptr ? column : lint::excerpt(key.value->span);
    out.facts.push_back({"layout",
                         fmt::format("{} {} {}, and ON {}", out.target, analysis::layout_verb(*key.layout), part,
                                     prunes ? "can prune by it" : "does not prune by it"),
                         key.layout->origin});
    if (const Span declared = table.columns[key.column].immutable) {
      out.facts.push_back({"layout", column + " is declared immutable", declared});
    }
  }
  if (const auto rows = table.statistics.rows)
    out.facts.push_back({"layout", fmt::format("{} has {}", out.target, counted(*rows, "row"))});
  if (const auto depth = table.statistics.average_depth) {
    out.facts.push_back(
        {"layout", fmt::format("the average clustering depth is {:g}", *depth), table.statistics.origin});
  }
}

void describe_clauses(const plan::Merge& merge, Explanation& out) {
  for (const plan::Clause& clause : merge.clauses) {
    std::string text = clause.match == plan::Match::Matched ? "matched" : "not matched";
    if (clause.match == plan::Match::NotMatchedBySource) text += " by source";
    if (clause.guard) text.append(" and ").append(lint::excerpt(clause.guard->span));
    const auto written = std::ranges::count(clause.assignments, false, &plan::Assignment::defaulted);
    const std::string columns = clause.shorthand || clause.incomplete
                                    ? "the source's columns"
                                    : fmt::format("{} column{}", written, written == 1 ? "" : "s");
    switch (clause.action) {
      case plan::Action::Update: text.append(": update ").append(columns); break;
      case plan::Action::Insert: text.append(": insert ").append(columns); break;
      case plan::Action::Delete: text += ": delete"; break;
      case plan::Action::Nothing: text += ": do nothing"; break;
      case plan::Action::Error: text += ": fail"; break;
    }
    if (merge.inserts_matched && clause.match == plan::Match::Matched) text += ", and insert the source row too";
    out.facts.push_back({"clause", std::move(text), clause.span});
  }
}

void count(const lint::Context& context, Explanation& out) {
  std::vector<Replacement> replacements;
  for (const PlacedFinding& finding : out.findings) {
    if (!finding.partitions || !finding.fix) continue;
    const std::vector<Replacement>& own = finding.partitions->change;
    const auto collides = [&](const Replacement& earlier) {
      return std::ranges::any_of(own, [&](const Replacement& next) {
        return next.span.begin <= earlier.span.end && earlier.span.begin <= next.span.end;
      });
    };
    if (std::ranges::any_of(replacements, collides)) continue;
    replacements.insert(replacements.end(), own.begin(), own.end());
    out.fixes.push_back(finding.fix->summary);
  }
  out.partitions = lint::count_partitions(context, replacements);
  if (out.partitions) return;
  out.uncounted =
      context.merge().target.layouts.empty()
          ? fmt::format("no layout is known for {}: give its DDL, or declare `-- mergelint: cluster {}(column)`",
                        out.target, context.merge().target.table->qualified_name)
          : "the executor could not get a batch through this statement";
}

}  // namespace

size_t choose_merge(const FileOutcome& file, std::optional<int> line) {
  std::vector<int> lines;
  for (size_t i = 0; i < file.merges.size(); ++i) {
    const syntax::FoundStatement& found = found_at(file.merges[i].position);
    Place place = found.span.place();
    if (found.deletion) place.line = found.deletion.place().line;
    const int keyword = file.merges[i].keyword.line;
    if (line ? *line == keyword || (*line >= place.line && *line <= place.end_line) : file.merges.size() == 1) return i;
    lines.push_back(keyword);
  }
  if (lines.empty()) throw InputError(fmt::format("{}: there is no MERGE in this file", file.path));
  throw InputError(fmt::format("{}: {}; name one as {}:LINE (lines: {})", file.path,
                               line ? fmt::format("no MERGE covers line {}", *line) : "there are several MERGEs",
                               file.path, fmt::join(lines, ", ")));
}

Explanation explain(const project::Document& document, std::optional<int> line) {
  FileOutcome file = check_file(document, {});
  const size_t chosen = choose_merge(file, line);
  const ListedMerge& listed = file.merges[chosen];
  const script::Timeline timeline(*listed.position.script, document.library());
  const lint::Context context = bind_load(document, timeline, listed.position.index);

  Explanation out{listed.keyword, context.dialect(), lint::target_name(context), context.merge().form};
  if (context.found().derived)
    out.derived_sql = verify::load_sql(context.statement(), [](Span part) { return std::string(part.text()); });
  for (PlacedFinding& finding : file.findings) {
    if (finding.merge == chosen) out.findings.push_back(std::move(finding));
  }
  describe_join(context, analysis::read_on(context.merge(), context.dialect()), out);
  describe_source(context, listed.source_key, out);
  describe_layout(context, out);
  describe_clauses(context.merge(), out);
  count(context, out);
  if (!context.found().is_other_form()) out.queries = lint::assumption_queries(context);
  return out;
}

}  // namespace mergelint::driver
