#include "analysis/history.hpp"

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "plan/walk.hpp"

namespace mergelint::analysis {
namespace {

using plan::Expr;

plan::ExprPtr first_written(const plan::Merge& merge, const std::vector<size_t>& inserts, size_t column) {
  for (const size_t insert : inserts) {
    if (const plan::Assignment* written = assignment_to(merge.clauses[insert], column)) return written->value;
  }
  return nullptr;
}

class Reader {
 public:
  explicit Reader(const plan::Statement& statement) : statement_(statement), merge_(*statement.as<plan::Merge>()) {}

  std::optional<Closing> closing(size_t index) const {
    const plan::Clause& clause = merge_.clauses[index];
    if (clause.shorthand || clause.incomplete) return std::nullopt;
    const auto may_close = [&](const plan::Assignment& set) {
      return literal_of(set.value) || ends_version(set) || hands_over(set);
    };
    if (std::ranges::none_of(clause.assignments, may_close)) return std::nullopt;
    Closing found{.clause = index, .on_change = tests_change(clause.guard) || tests_change(merge_.on)};
    // A flag that flips, together with an end date that starts the next version, shows history whatever the names.
    const bool by_shape = found.on_change &&
                          std::ranges::any_of(clause.assignments, [&](const auto& set) { return flips(set); }) &&
                          std::ranges::any_of(clause.assignments, [&](const auto& set) { return hands_over(set); });
    // An UPDATE that blanks many columns is a redaction, in which `current` is one more attribute.
    constexpr size_t most_other_marks = 3;
    size_t others = 0;
    for (const plan::Assignment& set : clause.assignments) {
      if (!found.flag && (lowers_flag(set) || (by_shape && flips(set)))) {
        found.flag = &set;
      } else if (!found.end && (ends_version(set) || (by_shape && hands_over(set)))) {
        found.end = &set;
      } else if (copies_attribute(set) || (!names_audit_column(name(set)) && ++others > most_other_marks)) {
        return std::nullopt;
      }
    }
    if (!found.flag && !found.end) return std::nullopt;
    const bool strong = (found.flag && names_live_flag(name(*found.flag)) == Hint::Strong) ||
                        (found.end && (names_version_end(name(*found.end)) == Hint::Strong || next_starts(*found.end)));
    const bool both = found.flag && found.end;
    const bool changes = found.on_change && (found.end || flips(*found.flag));
    // The INSERT opens a version with constants for both.
    const bool reverses_insert = both && flips(*found.flag) && literal_of(opening(found.end->column));
    return strong || changes || reverses_insert || (both && !clause.guard) ? std::optional(found) : std::nullopt;
  }

  bool overwrites_in_place(size_t index) const {
    return std::ranges::any_of(merge_.clauses[index].assignments,
                               [&](const plan::Assignment& set) { return copies_attribute(set); });
  }

 private:
  const std::string& name(const plan::Assignment& set) const { return merge_.target.table->columns[set.column].name; }

  plan::ExprPtr opening(size_t column) const { return first_written(merge_, inserts_, column); }

  std::optional<Value> literal_of(const plan::ExprPtr& value) const {
    return value ? constant_value(*value, statement_.dialect) : std::nullopt;
  }

  bool tests_change(const plan::ExprPtr& condition) const {
    return condition && plan::any_expr(*condition, [&](const Expr& part) {
             const auto* compare = part.as<plan::Compare>();
             const auto* negation = part.as<plan::Not>();
             const bool differs = compare && tests_difference(compare->op);
             return (differs || part.as<plan::Case>() || (negation && !negation->operand->as<plan::InList>())) &&
                    side_of(part, merge_) == Side::Both;
           });
  }

  /// Whether the INSERT writes one literal to the column, and the UPDATE another.
  bool flips(const plan::Assignment& set) const {
    const std::optional<Value> closed = literal_of(set.value);
    const std::optional<Value> open = literal_of(opening(set.column));
    return closed && open && !closed->is_null() && !open->is_null() && *closed != *open;
  }

  /// Whether the column acts as an end date: the INSERT leaves it open, and stores the UPDATE's date in another column.
  bool hands_over(const plan::Assignment& set) const {
    if (!is_datetime(set.value->type.kind)) return false;
    const plan::ExprPtr open = opening(set.column);
    if ((open && !literal_of(open)) || names_audit_column(name(set))) return false;
    for (size_t i = 0; i < merge_.target.table->columns.size(); ++i) {
      const plan::ExprPtr start = opening(i);
      if (start && plan::same_expr(*start, *set.value)) return true;
    }
    return false;
  }

  bool lowers_flag(const plan::Assignment& set) const {
    const std::optional<Value> closed = literal_of(set.value);
    if (!closed || closed->is_null() || is_datetime(closed->kind()) || names_live_flag(name(set)) == Hint::None) {
      return false;
    }
    if (literal_of(opening(set.column))) return flips(set);
    const std::string text = to_text(*closed);
    return text.starts_with('0') || text.find_first_of("fFnN") == 0;
  }

  bool ends_version(const plan::Assignment& set) const {
    if (literal_of(set.value)) return false;
    const plan::ExprPtr open = opening(set.column);
    if (open && same_but_for_casts(*open, *set.value)) return false;
    return names_version_end(name(set)) != Hint::None;
  }

  /// Whether the INSERT starts the next version with the value that ends this one.
  bool next_starts(const plan::Assignment& end) const {
    const std::vector<catalog::Column>& columns = merge_.target.table->columns;
    for (size_t i = 0; i < columns.size(); ++i) {
      const plan::ExprPtr start = names_version_start(columns[i].name) ? opening(i) : nullptr;
      if (start && share_a_column(*start, *end.value)) return true;
    }
    return false;
  }

  bool copies_attribute(const plan::Assignment& set) const {
    const Side side = side_of(*set.value, merge_);
    return side != Side::Neither && side != Side::Target && !names_audit_column(name(set)) && !names_state(name(set));
  }

  const plan::Statement& statement_;
  const plan::Merge& merge_;
  std::vector<size_t> inserts_ = insert_clauses(merge_);
};

/// A validity range alone is not enough: many tables have one and are never given a second version.
bool keeps_versions(const catalog::Table& table) {
  if (table.temporary || names_work_table(table.name)) return false;
  const auto has = [&](bool (*test)(std::string_view)) {
    return std::ranges::any_of(table.columns, test, &catalog::Column::name);
  };
  return names_history_table(table.name) ||
         (has(names_version_start) &&
          has([](std::string_view name) { return names_version_end(name) != Hint::None; }) &&
          has([](std::string_view name) { return names_live_flag(name) == Hint::Strong; }));
}

}  // namespace

bool reads_every_version(const Lineage& lineage, const plan::Rel& scan) {
  if (!keeps_versions(*scan.as<plan::Scan>()->table)) return false;
  const auto tells_versions = [](const std::string& name) {
    return names_state(name) || names_version_start(name) || names_version(name);
  };
  const auto is_own = [&](const Origin& read) { return read.rel == &scan && tells_versions(read.column().name); };
  const auto may_be_own = [&](plan::ColumnId id) { return tells_versions(lineage.statement().columns[id].name); };
  bool is_told = false;
  const auto note = [&](const plan::ExprPtr& value) {
    if (!value || is_told) return;
    const std::optional<std::vector<Origin>> read = lineage.table_columns(*value);
    is_told = read ? std::ranges::any_of(*read, is_own)
                   : is_placeholder(*value) || std::ranges::any_of(plan::columns_read(*value), may_be_own);
  };
  const plan::Merge& merge = lineage.merge();
  note(merge.on);
  for (const plan::Clause& clause : merge.clauses) note(clause.guard);
  plan::walk(*merge.source, {.rel = [&](const plan::Rel& rel) {
    if (!rel.as<plan::Project>()) plan::for_each_expr(rel, note);
  }});
  return !is_told;
}

std::vector<Closing> closings(const plan::Statement& statement) {
  const Reader reader(statement);
  const std::vector<size_t> updates = update_clauses(*statement.as<plan::Merge>());
  std::vector<Closing> found;
  for (const size_t update : updates) {
    if (const std::optional<Closing> closing = reader.closing(update)) found.push_back(*closing);
  }
  // If another UPDATE overwrites rows in place, a closing that tests for no change is only a soft delete.
  if (!found.empty() && std::ranges::any_of(updates, [&](size_t i) { return reader.overwrites_in_place(i); })) {
    std::erase_if(found, [](const Closing& closing) { return !closing.on_change; });
  }
  return found;
}

plan::ExprPtr opening_value(const plan::Merge& merge, size_t column) {
  return first_written(merge, insert_clauses(merge), column);
}

}  // namespace mergelint::analysis
