// What a MERGE's ON compares, and how it is written.

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include "dialect/merge_syntax.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "transpile/merge/merge.hpp"
#include "value/collation.hpp"

namespace mergelint::transpile {
namespace {

/// Whether equal values of these types are the same value.
bool equal_means_same(const Type& a, const Type& b, Dialect dialect) {
  const TextComparison rule = text_comparison(dialect, a);
  return a.kind != TypeKind::Text || (!rule.ignores_case && !rule.ignores_trailing_blanks && b.collation.empty());
}

bool is_idle(const Writer& writer, const std::vector<KeyPair>& keys, size_t column, const plan::Expr* value) {
  const auto* read = value != nullptr ? value->as<plan::ColumnRef>() : nullptr;
  return read != nullptr && std::ranges::any_of(keys, [&](const KeyPair& key) {
           const plan::Compare& test = *key.test->as<plan::Compare>();
           return key.column == column && key.source == read->id &&
                  equal_means_same(test.left->type, test.right->type, writer.from);
         });
}

}  // namespace

std::vector<KeyPair> key_pairs(const plan::Merge& merge) {
  std::vector<KeyPair> pairs;
  for (const plan::ExprPtr& part : plan::conjuncts(merge.on)) {
    const auto* test = part->as<plan::Compare>();
    if (test == nullptr || !plan::is_equality(test->op)) continue;
    const auto* left = test->left->as<plan::ColumnRef>();
    const auto* right = test->right->as<plan::ColumnRef>();
    if (left == nullptr || right == nullptr || left->guessed || right->guessed) continue;
    const std::vector<size_t> columns = target_columns(merge, std::vector{left->id, right->id});
    if (columns.size() != 1 || left->id == right->id) continue;
    const plan::ColumnId source = merge.target.scan->columns[columns[0]] == left->id ? right->id : left->id;
    const auto repeats = [&](const KeyPair& pair) { return pair.column == columns[0] || pair.source == source; };
    if (std::ranges::none_of(pairs, repeats))
      pairs.push_back({part.get(), columns[0], source, test->op == plan::CompareOp::NotDistinct});
  }
  return pairs;
}

bool joins_on(const plan::Merge& merge, const catalog::Key& key) {
  std::set<std::string> compared;
  for (const KeyPair& pair : key_pairs(merge)) {
    if (!pair.null_safe) compared.insert(merge.target.table->columns[pair.column].key);
  }
  return std::ranges::all_of(key.columns, [&](const std::string& column) { return compared.contains(column); });
}

std::vector<size_t> target_columns(const plan::Merge& merge, std::span<const plan::ColumnId> ids) {
  std::vector<size_t> columns;
  for (size_t i = 0; i < merge.target.scan->columns.size(); ++i) {
    if (std::ranges::find(ids, merge.target.scan->columns[i]) != ids.end()) columns.push_back(i);
  }
  return columns;
}

std::vector<size_t> changed_join_columns(const Writer& writer, const plan::Merge& merge, plan::Match match) {
  const std::vector<size_t> read = target_columns(merge, plan::columns_read(*merge.on));
  const std::vector<KeyPair> keys = key_pairs(merge);
  std::vector<size_t> changed;
  for (const plan::Clause& clause : merge.clauses) {
    if (clause.match != match || clause.action != plan::Action::Update) continue;
    for (const plan::Assignment& assignment : clause.assignments) {
      const bool is_read = std::ranges::find(read, assignment.column) != read.end();
      if (is_read && !is_idle(writer, keys, assignment.column, assignment.value.get()))
        changed.push_back(assignment.column);
    }
  }
  return changed;
}

void move_subqueries_to_source(Writer& writer, const plan::Merge& merge, Range& source, bool of_on) {
  std::vector<std::string> names =
      transformed(source.columns, [&](plan::ColumnId id) { return writer.bindings[id].name; });
  std::vector<ast::SelectItem> items{{build::star({build::verbatim_name(source.qualifier)})}};
  const auto move = [&](const plan::Expr& subquery, const plan::Clause* clause) {
    // In a matched row, the source's key stands for the target's.
    for (const KeyPair& key :
         clause != nullptr && clause->match == plan::Match::Matched ? key_pairs(merge) : std::vector<KeyPair>()) {
      const plan::ColumnId id = merge.target.scan->columns[key.column];
      const Type& own = writer.column(id).type;
      const Type& other = writer.column(key.source).type;
      if (own.kind == other.kind && equal_means_same(own, other, writer.from))
        writer.substitutes[id] = writer.bindings[key.source].sql;
    }
    std::vector<plan::ColumnId> read = plan::columns_read(subquery);
    std::erase_if(read, [&](plan::ColumnId id) { return writer.substitutes.contains(id); });
    if (!target_columns(merge, read).empty() ||
        (clause != nullptr && clause->match == plan::Match::NotMatchedBySource)) {
      writer.lacks(subquery.span, fmt::format("such subquery in a MERGE's {}, and this one is about the target's row",
                                              clause != nullptr ? "WHEN clause" : "ON"));
    }
    names.push_back(unused_name("looked_up", names));
    items.push_back(select_item(value(writer, subquery), names.back()));
    writer.substitutes.clear();
    writer.moved[&subquery] = column_sql(source.qualifier, names.back());
  };
  const std::function<void(const plan::ExprPtr&, const plan::Clause*, bool)> visit =
      [&](const plan::ExprPtr& expr, const plan::Clause* clause, bool moves_any) {
        if (!expr) return;
        if (expr->as<plan::Subquery>() == nullptr)
          return plan::for_each_operand(*expr, [&](const plan::ExprPtr& part) { visit(part, clause, moves_any); });
        const bool is_correlated = !expr->as<plan::Subquery>()->correlated.empty();
        if (moves_any || (clause != nullptr && is_correlated && !writer.offers(Construct::CorrelatedSubqueryInWhen)))
          move(*expr, clause);
      };
  writer.moved.clear();
  if (of_on) visit(merge.on, nullptr, !writer.offers(Construct::SubqueryInOn));
  for (const plan::Clause* clause : reachable_clauses(merge, writer.from)) {
    for (const plan::ExprPtr& test : {clause->guard, clause->delete_where})
      visit(test, clause, !writer.offers(Construct::SubqueryInGuard));
    for (const plan::Assignment& assignment : clause->assignments) visit(assignment.value, clause, false);
  }
  if (items.size() == 1) return;
  if (!of_on) writer.lacks(merge.keyword, "such subquery in a WHEN clause, and no NOT MATCHED BY SOURCE");
  source.sql = table_sql(build::select(items, source.sql), source.qualifier);
}

Sql write_on(Writer& writer, const plan::Merge& merge, std::span<const plan::ExprPtr> parts) {
  if (rejects(writer.to, MergeForm::UpdateOfOnColumn)) {
    for (const size_t column : changed_join_columns(writer, merge, plan::Match::Matched)) {
      const plan::ColumnId id = merge.target.scan->columns[column];
      writer.substitutes[id] = hidden_from_on(writer, id);
    }
  }
  const plan::Expr all{plan::Logical{plan::Logical::Op::And, {parts.begin(), parts.end()}}};
  Sql on = condition(writer, std::make_shared<const plan::Expr>(all));
  writer.substitutes.clear();
  return on;
}

Sql hidden_from_on(const Writer& writer, plan::ColumnId id) {
  writer.job.note(writer.statement.span,
                  "{} cannot update a column that ON reads, unless ON reads it through a subquery", writer.to);
  return build::scalar(build::select({select_item(writer.bindings[id].sql)}, table_sql(phrase(writer.to, "one row"))));
}

void drop_idle_settings(const Writer& writer, const plan::Merge& merge, std::vector<When>& whens) {
  const std::vector<KeyPair> keys = key_pairs(merge);
  for (When& when : whens) {
    if (when.match != plan::Match::Matched) continue;
    std::erase_if(when.settings,
                  [&](const Setting& setting) { return is_idle(writer, keys, setting.column, setting.origin); });
  }
}

}  // namespace mergelint::transpile
