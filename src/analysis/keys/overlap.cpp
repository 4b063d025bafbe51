#include "analysis/keys/overlap.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/expression.hpp"
#include "analysis/source_shape.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/ast.hpp"

namespace mergelint::analysis::keys {
namespace {

using plan::ColumnId;
using plan::ExprPtr;
using plan::Rel;
using JoinKind = plan::Join::Kind;

/// Maps a column to the index of the key part that it holds.
using KeyColumns = std::multimap<ColumnId, size_t>;

/// A test of whether the key is, or is not, found in these columns of a table or CTE: a semi or anti join.
struct Lookup {
  /// The id of a table, view or snapshot; else the CTE.
  std::string id;
  const plan::Definition* cte = nullptr;
  /// Pairs of a part of the key and a column's position.
  std::set<std::pair<size_t, size_t>> parts;
};

std::optional<size_t> position_in(const Rel& rel, std::optional<ColumnId> id) {
  return id ? plan::find_position(rel.columns, *id) : std::nullopt;
}

bool gives_same_rows_twice(const Rel& query) {
  const auto has_limit = [](const plan::Sort& sort) { return sort.limit != nullptr; };
  return !plan::has_node<plan::Sort>(query, has_limit) && !plan::any_expr(query, varies_by_itself);
}

/// The table or CTE that the relation reads, as a Lookup with no `parts` yet.
std::optional<Lookup> lookup_in(const Rel& rel) {
  if (const auto* scan = rel.as<plan::Scan>(); scan && scan->table->kind == catalog::Table::Kind::Table) {
    return Lookup{scan->table->id};
  }
  const auto* shared = rel.as<plan::Shared>();
  if (!shared || shared->definition->correlated || !gives_same_rows_twice(*shared->definition->query)) {
    return std::nullopt;
  }
  return Lookup{{}, shared->definition.get()};
}

/// Collects what a branch looks up about its own key, following the key down through plain copies.
class Lookups {
 public:
  Lookups(const plan::Statement& statement, const Rel& branch, std::span<const size_t> key) : statement_(statement) {
    KeyColumns columns;
    for (const size_t part : key) columns.emplace(branch.columns[part], part);
    for (const Rel* rel = &branch; rel && !columns.empty();) rel = descend(*rel, columns);
  }

  bool misses_what_is_found_by(const Lookups& other) const {
    // With ONLY, PARTITION and the like, two readings of one table have other rows.
    const auto may_pick_rows = [](const ast::Unparsed* part) { return part->bearing != ast::Unparsed::Bearing::Hint; };
    if (std::ranges::any_of(statement_.unparsed, may_pick_rows)) return false;
    return std::ranges::any_of(missing_, [&](const Lookup& missing) {
      return std::ranges::any_of(other.found_, [&](const Lookup& found) {
        return found.id == missing.id && found.cte == missing.cte && std::ranges::includes(found.parts, missing.parts);
      });
    });
  }

 private:
  struct Match {
    Lookup lookup;
    /// The lookup has no condition besides the key's equalities.
    bool exact = true;
    std::vector<ColumnId> compared;
  };

  /// One step down the plan: returns the input to follow, and maps `columns` onto it.
  const Rel* descend(const Rel& rel, KeyColumns& columns) {
    note_rows_of(rel, columns);
    if (const auto* filter = rel.as<plan::Filter>()) {
      for (const ExprPtr& condition : plan::conjuncts(filter->condition)) note_condition(*condition, columns);
      return filter->input.get();
    }
    if (const auto* join = rel.as<plan::Join>()) return descend_join(*join, columns);
    if (const auto* distinct = rel.as<plan::Distinct>()) return distinct->input.get();
    if (const auto* window = rel.as<plan::Window>()) return window->input.get();
    if (const auto* sort = rel.as<plan::Sort>()) return sort->input.get();

    const auto* project = rel.as<plan::Project>();
    const auto* group = rel.as<plan::Group>();
    const auto* shared = rel.as<plan::Shared>();
    if (!project && !group && !shared) return nullptr;
    KeyColumns inner;
    for (const auto& [id, part] : columns) {
      const std::optional<size_t> at = position_in(rel, id);
      if (!at || (group && *at >= group->keys.size())) continue;
      const std::optional<ColumnId> copied =
          shared ? shared->definition->query->columns[*at] : bare_column(*(group ? group->keys : project->values)[*at]);
      if (copied) inner.emplace(*copied, part);
    }
    columns = std::move(inner);
    null_tested_.clear();
    if (shared) return shared->definition->query.get();
    return (group ? group->input : project->input).get();
  }

  const Rel* descend_join(const plan::Join& join, KeyColumns& columns) {
    const auto holds_key = [&](const Rel& rel) { return position_in(rel, columns.begin()->first).has_value(); };
    if (std::ranges::any_of(join.steps, keeps_right_rows)) return nullptr;
    const Rel* holder = holds_key(*join.first) ? join.first.get() : nullptr;
    for (const plan::Join::Step& step : join.steps) {
      if (holds_key(*step.right)) holder = step.right.get();
      const std::optional<Match> match = match_of(*step.right, plan::conjuncts(step.condition), columns);
      if (!match || match->lookup.parts.empty()) continue;
      const auto tested = [&](ColumnId id) { return null_tested_.contains(id); };
      if (step.kind == JoinKind::Inner || step.kind == JoinKind::Semi) {
        found_.push_back(match->lookup);
      } else if (match->exact && (step.kind == JoinKind::Anti || std::ranges::any_of(match->compared, tested))) {
        missing_.push_back(match->lookup);
      }
    }
    null_tested_.clear();
    return holder;
  }

  void note_rows_of(const Rel& rel, const KeyColumns& columns) {
    std::optional<Lookup> lookup = lookup_in(rel);
    if (!lookup) return;
    for (const auto& [id, part] : columns) {
      if (const std::optional<size_t> at = position_in(rel, id)) lookup->parts.emplace(part, *at);
    }
    found_.push_back(std::move(*lookup));
  }

  void note_condition(const plan::Expr& condition, const KeyColumns& columns) {
    if (const auto* test = condition.as<plan::IsNull>(); test && !test->negated) {
      if (const std::optional<ColumnId> id = bare_column(*test->operand)) null_tested_.insert(*id);
    }
    const auto* negation = condition.as<plan::Not>();
    const auto* subquery = (negation ? *negation->operand : condition).as<plan::Subquery>();
    if (!subquery || subquery->kind == plan::Subquery::Kind::Scalar) return;
    const bool not_in = subquery->kind == plan::Subquery::Kind::All;
    if (subquery->op != (not_in ? plan::CompareOp::NotEqual : plan::CompareOp::Equal)) return;
    const std::optional<Match> match = match_of(*subquery, columns);
    const bool wants_none = not_in != (negation != nullptr);
    if (match && (match->exact || !wants_none)) (wants_none ? missing_ : found_).push_back(match->lookup);
  }

  std::optional<Match> match_of(const plan::Subquery& subquery, const KeyColumns& columns) const {
    const Rel* rel = subquery.query.get();
    if (const auto* distinct = rel->as<plan::Distinct>()) rel = distinct->input.get();
    const auto* project = rel->as<plan::Project>();
    if (!project) return std::nullopt;
    const auto* filter = project->input->as<plan::Filter>();
    const Rel& table = filter ? *filter->input : *project->input;
    std::optional<Match> match = match_of(table, plan::conjuncts(filter ? filter->condition : nullptr), columns);
    for (size_t i = 0; match && i < std::min(subquery.operands.size(), project->values.size()); ++i) {
      match->exact &= add_pair(*match, table, *subquery.operands[i], *project->values[i], columns);
    }
    return match && !match->lookup.parts.empty() ? match : std::nullopt;
  }

  std::optional<Match> match_of(const Rel& table, const std::vector<ExprPtr>& conditions,
                                const KeyColumns& columns) const {
    std::optional<Lookup> lookup = lookup_in(table);
    if (!lookup) return std::nullopt;
    Match match{std::move(*lookup)};
    for (const ExprPtr& condition : conditions) {
      const std::optional<Equality> equality = as_equality(*condition);
      match.exact &= equality && (add_pair(match, table, *equality->left, *equality->right, columns) ||
                                  add_pair(match, table, *equality->right, *equality->left, columns));
    }
    return match;
  }

  bool add_pair(Match& match, const Rel& table, const plan::Expr& own, const plan::Expr& other,
                const KeyColumns& columns) const {
    const std::optional<ColumnId> key = bare_column(own);
    const std::optional<size_t> at = position_in(table, bare_column(other));
    if (!key || !at || !columns.contains(*key)) return false;
    const Type& left = statement_.columns[*key].type;
    const Type& right = statement_.columns[table.columns[*at]].type;
    if (left.collation != right.collation || left.padded != right.padded) return false;
    match.lookup.parts.emplace(columns.find(*key)->second, *at);
    match.compared.push_back(table.columns[*at]);
    return true;
  }

  const plan::Statement& statement_;
  std::vector<Lookup> found_;
  std::vector<Lookup> missing_;
  /// Columns that the filter just above requires to be NULL.
  std::set<ColumnId> null_tested_;
};

using TableColumn = std::pair<std::string, size_t>;

/// The filtering in a UNION branch that may keep its keys apart from another branch's.
struct Selectivity {
  bool excludes_rows = false;
  bool filters = false;
  /// All its tables have keys and none is joined, so duplicates can come only from an overlap of the branches.
  bool has_keys = true;
  std::set<TableColumn> filtered_columns;
};

Selectivity selectivity_of(const Lineage& lineage, const Rel& branch) {
  Selectivity result;
  const auto note_rel = [&](const Rel& rel) {
    const auto* set = rel.as<plan::SetOperation>();
    const auto* join = rel.as<plan::Join>();
    const auto* filter = rel.as<plan::Filter>();
    const auto is_anti = [](const plan::Join::Step& step) { return step.kind == JoinKind::Anti; };
    result.excludes_rows |=
        (set && set->op != plan::SetOperation::Op::Union) || (join && std::ranges::any_of(join->steps, is_anti));
    const auto* scan = rel.as<plan::Scan>();
    result.has_keys &= !join && (!scan || !scan->table->keys.empty());
    result.filters |= join || filter || rel.as<plan::Sort>();
    for (const ExprPtr& condition : plan::conjuncts(filter ? filter->condition : nullptr)) {
      if (condition->as<plan::IsNull>()) continue;
      for (const Origin& origin : lineage.known_columns(*condition)) {
        result.filtered_columns.emplace(origin.table->id, origin.position);
      }
    }
  };
  const auto note_expr = [&](const plan::Expr& expr) {
    const auto* subquery = expr.as<plan::Subquery>();
    const auto* test = expr.as<plan::IsNull>();
    const auto* tested = test && !test->negated ? test->operand->as<plan::ColumnRef>() : nullptr;
    const auto extended = [](const Origin& origin) { return static_cast<bool>(origin.null_extended); };
    result.excludes_rows |= (subquery && subquery->kind != plan::Subquery::Kind::Scalar) || is_placeholder(expr) ||
                            (tested && (tested->guessed || std::ranges::any_of(lineage.origins(tested->id), extended)));
  };
  plan::walk(branch, {note_rel, note_expr});
  return result;
}

/// Nullopt unless the column is copied from one table's.
std::optional<TableColumn> copied_column(const Lineage& lineage, ColumnId id) {
  const std::vector<Origin>& origins = lineage.origins(id);
  if (origins.size() != 1 || origins[0].kind != Origin::Kind::Column) return std::nullopt;
  return TableColumn{origins[0].table->id, origins[0].position};
}

}  // namespace

bool exclude_each_other(const plan::Statement& statement, const Rel& a, const Rel& b, std::span<const size_t> key) {
  const Lookups first(statement, a, key);
  const Lookups second(statement, b, key);
  return first.misses_what_is_found_by(second) || second.misses_what_is_found_by(first);
}

Overlap likely_overlap(const Lineage& lineage, const Rel& a, const Rel& b, std::span<const size_t> key) {
  const Selectivity first = selectivity_of(lineage, a);
  const Selectivity second = selectivity_of(lineage, b);
  if (first.excludes_rows || second.excludes_rows || key.empty()) return Overlap::Unlikely;
  const std::string& target = plan::target_of(lineage.statement())->table->id;
  bool may_be_complementary = false;
  bool share_rows = false;
  for (const size_t part : key) {
    const std::optional<TableColumn> left = copied_column(lineage, a.columns[part]);
    const std::optional<TableColumn> right = copied_column(lineage, b.columns[part]);
    if (!left || !right) return Overlap::Unlikely;
    share_rows |= left->first == right->first || left->first == target || right->first == target;
    may_be_complementary |= (left->first == right->first && first.filters && second.filters) ||
                            (first.filtered_columns.contains(*left) && second.filtered_columns.contains(*right));
  }
  if (!may_be_complementary) return share_rows ? Overlap::Plain : Overlap::Feeds;
  return share_rows && first.has_keys && second.has_keys ? Overlap::Suspected : Overlap::Unlikely;
}

}  // namespace mergelint::analysis::keys
