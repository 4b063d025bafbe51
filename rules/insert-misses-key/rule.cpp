#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "value/function.hpp"

namespace mergelint::rules::insert_misses_key {
namespace {

using analysis::KeyPair;
using plan::Expr;

struct Miss {
  size_t column = 0;
  /// Null where the INSERT does not name the column.
  const plan::Assignment* written = nullptr;
  /// The column that gets the source's key instead; null if none does.
  const plan::Assignment* elsewhere = nullptr;
  /// The two values may well agree, so only rows on which they differ are evidence.
  bool needs_rows = false;
};

/// The expression without the casts and conversion functions around it.
const Expr& unconverted(const Expr& value) {
  const Expr& inner = analysis::without_casts(value);
  return analysis::has_trait(inner, Converts) ? unconverted(*inner.as<plan::Call>()->arguments[0]) : inner;
}

class Examiner {
 public:
  Examiner(const lint::Context& context, size_t insert) : context_(context), insert_(insert) {}

  std::optional<Miss> miss(const KeyPair& pair) const {
    const std::vector<size_t> columns = analysis::target_columns_read(*pair.target, merge_);
    if (columns.size() != 1 || context_.target_column(columns[0]).computed) return std::nullopt;
    if (analysis::names_placeholder(context_.target_column(columns[0]).name)) return std::nullopt;
    const plan::Assignment* given = analysis::assignment_to(clause(), columns[0]);
    if (given && stores_key(pair, *given)) return std::nullopt;
    if (is_staged(pair) || analysis::comes_from_target(lineage_, *pair.source)) return std::nullopt;

    Miss found{columns[0], given && !given->defaulted ? given : nullptr, holder_of(pair, columns[0])};
    if (!given) return is_left_out(pair, found) ? std::optional(found) : std::nullopt;
    if (plan::has_node<plan::Parameter>(*given->value) || plan::has_node<plan::Subquery>(*given->value)) {
      return std::nullopt;
    }
    // A generated key, such as a UUID, is a fault only if the source's key is stored in another column.
    if (analysis::may_be_volatile(*given->value)) return found.elsewhere ? std::optional(found) : std::nullopt;
    if (is_swapped(*given) || !are_comparable(pair, *given->value)) return std::nullopt;
    const bool is_wrapped_alike = !pair.column && analysis::share_a_column(*given->value, *pair.source);
    found.needs_rows = is_wrapped_alike || (!analysis::is_fixed(*given->value) && !given->value->as<plan::ColumnRef>());
    return found;
  }

 private:
  const plan::Clause& clause() const { return merge_.clauses[insert_]; }

  bool stores_key(const KeyPair& pair, const plan::Assignment& given) const {
    if (analysis::same_value(lineage_, unconverted(*given.value), unconverted(*pair.source))) return true;
    const plan::ExprPtr stored = analysis::on_inserted_row(merge_, clause(), pair.target);
    if (!stored || analysis::same_value(lineage_, *stored, *pair.source)) return true;
    return analysis::implies(lint::conditions_in_clause(context_, insert_),
                             analysis::compared(plan::CompareOp::NotDistinct, stored, pair.source), context_.dialect());
  }

  /// Whether the source's key is a merge key that it sets to NULL on purpose, in the rows that must be inserted.
  bool is_staged(const KeyPair& pair) const {
    const auto is_null = [&](const analysis::Origin& origin) {
      const auto value = origin.value ? plan::constant_value(*origin.value, context_.dialect()) : std::nullopt;
      return value && value->is_null();
    };
    const bool generated = !analysis::assignment_to(clause(), analysis::target_columns_read(*pair.target, merge_)[0]);
    return std::ranges::any_of(lineage_.origins(*pair.source), is_null) ||
           analysis::names_staging_key(analysis::name_of(context_.statement(), *pair.source)) ||
           (!generated && !context_.closings().empty());
  }

  const plan::Assignment* holder_of(const KeyPair& pair, size_t key_column) const {
    return find_or_null(clause().assignments, [&](const plan::Assignment& other) {
      return other.column != key_column &&
             analysis::same_value(lineage_, unconverted(*other.value), unconverted(*pair.source));
    });
  }

  /// Whether omitting the key from the INSERT is a fault. Without DDL it may be an identity, or have a default.
  bool is_left_out(const KeyPair& pair, const Miss& found) const {
    if (clause().shorthand || clause().column_list == plan::Clause::ColumnList::Templated) return false;
    if (analysis::on_inserted_row(merge_, clause(), pair.target) || found.elsewhere) return true;
    const std::string& name = context_.target_column(found.column).name;
    const bool sole_key = plan::conjuncts(merge_.on).size() == 1;
    const bool is_id = analysis::names_identifier(name) || to_lower(name).ends_with("id");
    return !(sole_key && is_id) && !analysis::names_digest(name) && !analysis::names_state(name) &&
           !analysis::is_fixed(*pair.source);
  }

  bool is_swapped(const plan::Assignment& given) const {
    return std::ranges::any_of(analysis::swapped_columns(context_.statement(), clause()),
                               [&](const analysis::Swap& swap) { return std::ranges::count(swap, &given) > 0; });
  }

  /// Whether ON's source value and the inserted one should be equal. Not so if an UPDATE changes the key, for one.
  bool are_comparable(const KeyPair& pair, const Expr& value) const {
    const auto renames = [&](const plan::Clause& other) {
      const plan::Assignment* set = pair.column ? analysis::assignment_to(other, *pair.column) : nullptr;
      return other.action == plan::Action::Update && set && analysis::same_value(lineage_, *set->value, value);
    };
    if (analysis::side_of(value, merge_) == analysis::Side::Unknown || std::ranges::any_of(merge_.clauses, renames)) {
      return false;
    }
    const bool both_plain = unconverted(value).as<plan::ColumnRef>() && unconverted(*pair.source).as<plan::ColumnRef>();
    return both_plain || analysis::is_fixed(value) || analysis::share_a_column(value, *pair.source);
  }

  const lint::Context& context_;
  const plan::Merge& merge_ = context_.merge();
  const analysis::Lineage& lineage_ = context_.lineage();
  size_t insert_;
};

lint::Finding describe(const lint::Context& context, size_t insert, const KeyPair& pair, const Miss& miss) {
  const plan::Clause& clause = context.merge().clauses[insert];
  const std::vector<catalog::Column>& columns = context.target().columns;
  const std::string& column = columns[miss.column].name;
  const std::string key = lint::excerpt(pair.source->span);
  lint::Finding finding{
      .message = fmt::format("the INSERT does not write the {} that ON looks for, so a rerun adds the row to {} again",
                             column, lint::target_name(context)),
      .span = clause.head,
      .label = fmt::format("{} is not among its columns", column),
      .notes = {{fmt::format("ON compares {} with {}", column, key), pair.condition->span}},
      .help = fmt::format("write {} into {}", key, column)};
  if (miss.written && !clause.shorthand) {
    finding.span = miss.written->value->span;
    finding.label = fmt::format("{} gets this, not {}", column, key);
  } else if (miss.written) {
    finding.label = fmt::format("{} does not get {}", column, key);
  }
  if (miss.elsewhere) {
    finding.help = fmt::format("{} goes into {}: write it into {}, or compare that column in ON", key,
                               columns[miss.elsewhere->column].name, column);
  }
  return finding;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const analysis::OnCondition& on = context.on();
  for (const size_t insert : analysis::insert_clauses(merge)) {
    if (on.never || merge.clauses[insert].incomplete) continue;
    for (const KeyPair& pair : on.keys) {
      const std::optional<Miss> miss = Examiner(context, insert).miss(pair);
      if (!miss) continue;
      const plan::ExprPtr stored = analysis::on_inserted_row(merge, merge.clauses[insert], pair.target);
      const auto differs = [&](const lint::TrialRow& row) {
        const Value key = row.value(*pair.source);
        return !key.is_null() && (!stored || analysis::may_be_volatile(*stored) || row.value(*stored) != key);
      };
      verify::Goal goal = lint::inserted_again_goal(context, insert, {pair.source}, differs);
      if (stored) goal.about.push_back(stored);
      const verify::Search search = lint::find_witness(context, goal);
      if (miss->needs_rows ? !search.found() : lint::is_refuted(search)) continue;
      lint::Finding& finding = findings.emplace_back(describe(context, insert, pair, *miss));
      finding.witness = lint::inserted_again_witness(context, search);
      if (miss->written && unconverted(*miss->written->value).calls(Fn::Round, Fn::Substring, Fn::Left))
        lint::excuse("it only fits the key to the column, which mostly changes nothing", finding);
      break;
    }
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "insert-misses-key",
    .summary = "the INSERT does not write what ON compares, so a rerun inserts the row again",
    .check = check,
};

}  // namespace mergelint::rules::insert_misses_key
