#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "analysis/clauses.hpp"
#include "analysis/copies.hpp"
#include "analysis/expression.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_shape.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "text/ranges.hpp"

namespace mergelint::rules::wrong_source_column {
namespace {

/// A place where a column of the target is given, or compared with, a column of the source.
struct Pairing {
  size_t clause = 0;
  size_t column = 0;
  plan::ColumnId source = 0;
  /// Where the source's column is written.
  Span span;
  bool compares = false;
};

std::vector<Pairing> pairings_of(const plan::Merge& merge) {
  std::vector<Pairing> pairings;
  const auto add = [&](size_t clause, size_t column, const plan::Expr& value, bool compares) {
    if (analysis::side_of(value, merge) != analysis::Side::Source) return;
    const std::vector<const plan::Expr*> read = analysis::exprs_of<plan::ColumnRef>(value);
    // A comparison may wrap both sides, as in COALESCE. A value that is computed for storing is meant to differ.
    if (read.size() == 1 && read[0]->span && (compares || analysis::copied_column(value, merge)))
      pairings.push_back({clause, column, read[0]->as<plan::ColumnRef>()->id, read[0]->span, compares});
  };
  for (size_t i = 0; i < merge.clauses.size(); ++i) {
    const plan::Clause& clause = merge.clauses[i];
    if (clause.shorthand || clause.incomplete) continue;
    for (const plan::Assignment& written : clause.assignments) add(i, written.column, *written.value, false);
    for (const analysis::ChangeTest& test : analysis::change_tests(clause.guard, merge)) {
      // A bare column against a function's result is a test of a derived value, such as a hash.
      if (analysis::target_column_of(*test.target, merge) && !analysis::copied_column(*test.source, merge)) continue;
      if (const std::optional<size_t> column = analysis::only_target_column(*test.target, merge))
        add(i, *column, *test.source, true);
    }
  }
  return pairings;
}

class Pairings {
 public:
  explicit Pairings(const lint::Context& context) : context_(context) {}

  const std::vector<Pairing>& all() const { return all_; }

  /// The source's column that was probably meant: the namesake, where the one that is written belongs to another.
  std::optional<plan::ColumnId> meant_by(const Pairing& pairing) const {
    const catalog::Column& column = context_.target_column(pairing.column);
    if (is_by_name(pairing) || is_stamp(column.name) || is_special_case(merge_.clauses[pairing.clause]))
      return std::nullopt;
    const auto is_namesake = [&](plan::ColumnId id) { return context_.column(id).key == column.key; };
    const auto meant = std::ranges::find_if(merge_.source->columns, is_namesake);
    const auto owns_it = [&](const Pairing& other) { return other.source == pairing.source && is_by_name(other); };
    if (meant == merge_.source->columns.end() || std::ranges::none_of(all_, owns_it)) return std::nullopt;
    // The namesake's use for something else in the same list shows a mapping that is meant, or a swap.
    const auto uses_meant = [&](const Pairing& other) {
      return other.source == *meant && other.clause == pairing.clause && other.compares == pairing.compares;
    };
    const bool is_copy = analysis::same_value(context_.lineage(), *reference(*meant), *reference(pairing.source));
    return is_copy || std::ranges::any_of(all_, uses_meant) ? std::nullopt : std::optional(*meant);
  }

  /// Another place that pairs the column with `source`; null if there is none.
  const Pairing* elsewhere(const Pairing& pairing, plan::ColumnId source) const {
    return find_or_null(all_,
                        [&](const Pairing& other) { return other.column == pairing.column && other.source == source; });
  }

  plan::ExprPtr reference(plan::ColumnId id) const { return analysis::reference_to(context_.statement(), id); }

 private:
  bool is_by_name(const Pairing& pairing) const {
    return context_.column(pairing.source).key == context_.target_column(pairing.column).key;
  }

  /// One of several clauses that take different rows of the source may well map them differently.
  bool is_special_case(const plan::Clause& clause) const {
    return analysis::clauses_of(merge_, clause.match, clause.action).size() > 1 &&
           analysis::has_conjunct_of(analysis::Side::Source, clause.guard, merge_);
  }

  /// A new row's last change is its creation, and a version ends where the next one starts.
  static bool is_stamp(const std::string& name) {
    return analysis::names_last_write(name) || analysis::names_first_write(name) ||
           analysis::names_version_end(name) != analysis::Hint::None;
  }

  const lint::Context& context_;
  const plan::Merge& merge_ = context_.merge();
  std::vector<Pairing> all_ = pairings_of(merge_);
};

void report(const lint::Context& context, const Pairings& pairings, const Pairing& pairing, plan::ColumnId meant,
            lint::Findings& findings) {
  const plan::Clause& clause = context.merge().clauses[pairing.clause];
  const std::string& column = context.target_column(pairing.column).name;
  const std::string& written = context.column(pairing.source).name;
  const bool inserts = clause.action == plan::Action::Insert;
  lint::Finding finding{
      .message = pairing.compares
                     ? fmt::format("the change test compares {} of {} with the source's {}", column,
                                   lint::target_name(context), written)
                     : fmt::format("the {} fills {} of {} from the source's {}", inserts ? "INSERT" : "UPDATE", column,
                                   lint::target_name(context), written),
      .span = pairing.span,
      .label = fmt::format("the source has {} too", column),
      .help = fmt::format("write the source's {} here", column)};
  if (const Pairing* other = pairings.elsewhere(pairing, meant))
    finding.notes.push_back({"here the two are paired by name", other->span});

  const plan::ExprPtr right = pairings.reference(meant);
  const plan::ExprPtr wrong = pairings.reference(pairing.source);
  const plan::ExprPtr stored = lint::target_value(context, pairing.column);
  // A run computes only the columns that the statement reads, and it may never read the right one.
  const auto shows_it = [&](const lint::TrialRow& row) {
    const engine::Rows source = row.trial.rows(*context.merge().source);
    if (source.size() != 1) return false;
    const lint::TrialRow whole{row.trial, row.target, source[0]};
    return whole.differ(*right, *wrong) && (inserts || !pairing.compares || row.value(*stored) == whole.value(*right));
  };
  const verify::Goal goal = inserts ? lint::inserted_goal(pairing.clause, {right, wrong, stored}, shows_it)
                                    : lint::matched_goal(pairing.clause, {right, wrong, stored}, shows_it);
  std::string outcome = pairing.compares && !inserts
                            ? fmt::format("{} is the same on both sides, and counts as changed.", column)
                            : fmt::format("{} ends with the value of {}.", column, written);
  const verify::Search search = lint::show_rows(context, goal, std::move(outcome), finding);
  if (const std::string sql = lint::sql_text(context, lint::qualified_sql(context, *right)); !sql.empty())
    lint::offer_fix(context, search, fmt::format("write {}", sql), {{pairing.span, sql}}, finding);
  findings.push_back(std::move(finding));
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.found().derived) return;
  const Pairings pairings(context);
  for (const Pairing& pairing : pairings.all()) {
    if (const std::optional<plan::ColumnId> meant = pairings.meant_by(pairing))
      report(context, pairings, pairing, *meant, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "wrong-source-column",
    .summary = "a column is filled from, or compared with, another column's value, and its own is in the source",
    .check = check,
    .yields_to = "swapped-columns",
};

}  // namespace mergelint::rules::wrong_source_column
