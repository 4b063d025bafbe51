#include <fmt/format.h>

#include <algorithm>

#include "analysis/copies.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_key.hpp"
#include "lint/duplicates.hpp"
#include "lint/key_finding.hpp"
#include "lint/probe/key_findings.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"

namespace mergelint::rules::duplicate_insert {
namespace {

using Kind = analysis::KeyEvidence::Kind;

/// A unique key of the target that two inserted rows would violate if they agree on ON's columns; else null.
const catalog::Key* forbidding_key(const lint::Context& context) {
  const catalog::Table& table = context.target();
  const auto is_compared = [&](const std::string& name) {
    const std::optional<size_t> column = table.find_column(name);
    return column && context.on().pair_for(*column);
  };
  return find_or_null(table.keys,
                      [&](const catalog::Key& key) { return std::ranges::all_of(key.columns, is_compared); });
}

bool is_aggregate(const lint::Context& context, const plan::Expr& value) {
  const auto reads_aggregate = [&](plan::ColumnId id) {
    const plan::Rel* rel = context.lineage().origins(id).front().rel;
    return rel && rel->as<plan::Group>();
  };
  return std::ranges::any_of(plan::columns_read(value), reads_aggregate);
}

/// Whether the INSERT stores the columns in which the duplicates differ. ON may then be a test for a loaded batch.
bool stores_whole_grain(const lint::Context& context, Kind evidence) {
  if (evidence == Kind::RankTies || evidence == Kind::ExtremeTies || evidence == Kind::Union ||
      evidence == Kind::LiteralRows || evidence == Kind::ElementValue) {
    return false;
  }
  const plan::Merge& merge = context.merge();
  return std::ranges::all_of(merge.clauses, [&](const plan::Clause& clause) {
    if (clause.action != plan::Action::Insert) return true;
    std::vector<plan::ExprPtr> stored;
    for (const plan::Assignment& assignment : clause.assignments) {
      if (!assignment.defaulted && !is_aggregate(context, *assignment.value)) stored.push_back(assignment.value);
    }
    return analysis::is_unique_on(context.lineage(), *merge.source, stored, analysis::Certainty::Likely);
  });
}

/// Whether ON compares an identity that no INSERT writes, so that each new row gets a key of its own.
bool numbers_new_rows(const lint::Context& context) {
  return std::ranges::any_of(context.on().keys, [&](const analysis::KeyPair& pair) {
    return pair.column && context.target_column(*pair.column).identity &&
           !analysis::is_written_by(context.merge(), plan::Match::NotMatched, *pair.column);
  });
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (numbers_new_rows(context)) return;
  const auto& duplicates = context.shared<lint::Duplicates>();
  if (!duplicates.is_reported_as(lint::Duplicates::Harm::DuplicateInsert))
    return lint::report_measured_duplicates(context, lint::Duplicates::Harm::DuplicateInsert, findings);

  lint::Finding finding = lint::describe_evidence(context);
  const catalog::Key* key = forbidding_key(context);
  if (key && key->origin) finding.notes.push_back({"that breaks this key", key->origin});
  const Kind evidence = duplicates.key.evidence->kind;
  if (!key && evidence != Kind::ScriptRows && stores_whole_grain(context, evidence))
    finding.severity = lint::Severity::Info;
  if (duplicates.policy.rule == DuplicateRule::SameClause) {
    finding.notes.push_back({fmt::format("once the key is in the table, {} stops with \"{}\"", context.engine(),
                                         duplicates.policy.message)});
  }
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "duplicate-insert",
    .level = lint::Severity::Warning,
    .summary = "two source rows with one key are both inserted",
    .check = check,
    .topic = lint::Topic::RepeatedKey,
    .generate_help = "choose each key's row with --latest-by, or widen --key",
};

}  // namespace mergelint::rules::duplicate_insert
