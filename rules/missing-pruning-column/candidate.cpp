#include "candidate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/merge_edits.hpp"
#include "lint/probe/results.hpp"
#include "lint/row_faults.hpp"
#include "lint/script_rows.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"
#include "syntax/scan/scanner.hpp"

namespace mergelint::rules::missing_pruning_column::pruning_column {
namespace {

using Note = lint::Finding::Note;

/// Whether the source has only a constant or the clock for the column, as for the time at which a row was first loaded.
bool is_stamped(const lint::Context& context, size_t column) {
  const plan::ExprPtr value = plan::carried_value(context.statement(), context.merge(), column);
  const auto is_constant = [](const analysis::Origin& each) { return each.kind == analysis::Origin::Kind::Constant; };
  return value && std::ranges::all_of(context.lineage().origins(*value), is_constant);
}

/// Whether the UPDATE copies all columns. That it sets the layout column then does not show that the value changes.
bool copies_every_column(const lint::Context& context, const plan::Clause& update) {
  const plan::Merge& merge = context.merge();
  if (update.shorthand) return true;
  const catalog::Table& table = context.target();
  const std::vector<size_t> compared = analysis::target_columns_read(*merge.on, merge);
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const catalog::Column& definition = table.columns[column];
    const bool exempt = definition.source == catalog::Column::Source::Rest || definition.computed != nullptr ||
                        definition.identity || std::ranges::binary_search(compared, column);
    if (!exempt && analysis::written_to(update, column) == nullptr && !is_stamped(context, column)) return false;
  }
  return !table.open || !analysis::insert_clauses(merge).empty();
}

bool is_literal(const analysis::Origin& origin, Dialect dialect) {
  if (origin.kind != analysis::Origin::Kind::Constant) return false;
  const std::optional<Value> value = plan::constant_value(*origin.value, dialect);
  return value && !value->is_null();
}

std::optional<Note> doubt_about_value(const lint::Context& context, const plan::Expr& value, size_t column) {
  const catalog::Column& stored = context.target_column(column);
  bool from_stream = true;
  for (const analysis::Origin& origin : context.lineage().origins(value)) {
    if (origin.null_extended) return Note{"an outer join can leave the source's value NULL", origin.null_extended};
    const bool copied = origin.kind == analysis::Origin::Kind::Column && !origin.cast;
    if (!copied && !is_literal(origin, context.dialect())) {
      return Note{"the source computes its value, which may come out otherwise on another run",
                  origin.value != nullptr ? origin.value->span : value.span};
    }
    if (copied && origin.table->kind == catalog::Table::Kind::Table) {
      const catalog::Column& read = origin.column();
      const ast::QualifiedName table = syntax::parse_name(origin.table->name, context.dialect());
      const Span other =
          table.empty() ? Span() : context.timeline().changed_elsewhere(context.index(), table, read.key);
      if (other) return Note{fmt::format("another statement changes the source's {}", read.name), other};
    }
    from_stream = from_stream && copied && origin.table->kind == catalog::Table::Kind::Stream;
  }
  if (stored.type_known && value.type_known && stored.type != value.type &&
      !is_widening_cast(value.type, stored.type)) {
    return Note{fmt::format("the source has {} where the target stores {}", type_sql(context.dialect(), value.type),
                            type_sql(context.dialect(), stored.type)),
                stored.origin};
  }
  const auto& clauses = context.merge().clauses;
  const auto deletes = std::ranges::find_if(
      clauses, [](const plan::Clause& clause) { return clause.action == plan::Action::Delete || clause.delete_where; });
  if (deletes != clauses.end() && !from_stream && !context.nullability().of(value).never()) {
    return Note{fmt::format("a row that asks for a delete may come without its {}", stored.name), deletes->span};
  }
  return std::nullopt;
}

std::optional<Note> doubt_about_statement(const lint::Context& context, const plan::ExprPtr& value, size_t column) {
  const plan::Merge& merge = context.merge();
  const catalog::Column& stored = context.target().columns[column];
  for (const plan::Clause& clause : merge.clauses) {
    const plan::Assignment* assignment = analysis::written_to(clause, column);
    if (assignment != nullptr && !(value && plan::same_expr(*assignment->value, *value))) {
      return Note{fmt::format("this gives {} another value", stored.name), assignment->span};
    }
    if (assignment == nullptr && clause.action == plan::Action::Insert && stored.computed == nullptr)
      return Note{fmt::format("this does not store the source's {}", stored.name), clause.span};
  }
  if (merge.target_name) {
    if (const Span other = context.timeline().changed_elsewhere(context.index(), *merge.target_name, stored.key)) {
      return Note{fmt::format("another statement changes {}", stored.name), other};
    }
  }
  return std::nullopt;
}

/// Whether the script's own rows match though they differ in the column.
bool rows_contradict(const lint::Context& context, const plan::Expr& value, size_t column) {
  const auto differs = [&](verify::Trial& trial) {
    return lint::any_match(trial, [&](const lint::TrialRow& row) {
      const Value carried = row.value(value);
      return !carried.is_null() && carried != row.target[column];
    });
  };
  return context.shared<lint::ScriptRows>().search({.holds = differs}).found();
}

/// Where the load orders a key's versions by this column, which suggests that it changes; else nowhere.
Span sign_of_change(const lint::Context& context, const plan::Expr& value, size_t column) {
  const analysis::Lineage& lineage = context.lineage();
  const std::vector<analysis::Origin> own = lineage.origins(value);
  const auto is_own = [&](const analysis::Origin& origin) {
    return origin.kind == analysis::Origin::Kind::Column && std::ranges::any_of(own, [&](const analysis::Origin& each) {
             return each.kind == origin.kind && each.table == origin.table && each.position == origin.position;
           });
  };
  for (const analysis::Deduplication& deduplication : context.deduplications()) {
    for (const plan::SortKey& key : deduplication.call->order_by) {
      const auto reads_it = [&](const plan::Expr& part) {
        return part.as<plan::ColumnRef>() != nullptr && std::ranges::any_of(lineage.origins(part), is_own);
      };
      if (plan::any_expr(*key.value, reads_it)) return key.value->span;
    }
  }
  const plan::Merge& merge = context.merge();
  Span sign;
  for (const plan::Clause& clause : merge.clauses) {
    if (clause.match != plan::Match::Matched || !clause.guard) continue;
    for (const plan::Expr* test : analysis::exprs_of<plan::Compare>(*clause.guard)) {
      if (analysis::tests_order(test->as<plan::Compare>()->op) &&
          analysis::side_of(*test, merge) == analysis::Side::Both &&
          analysis::reads_target_column(*test, merge, column))
        sign = test->span;
    }
  }
  return sign;
}

/// The conditions to try in ON. The layout's own expression comes first, since it assumes less than the bare column.
build::Exprs conditions_for(const lint::Context& context, const analysis::LayoutKey& key,
                            const ast::ExprPtr& source_value) {
  build::Exprs conditions;
  // A model's key can take only the bare column.
  const bool is_expression = key.value->as<plan::ColumnRef>() == nullptr &&
                             key.layout->kind == catalog::Layout::Kind::Cluster && !context.found().derived;
  if (const ast::ExprPtr target = is_expression ? lint::qualified_sql(context, *key.value) : nullptr) {
    size_t uses = 0;
    const ast::ExprPtr source = lint::with_columns(context, *key.value, [&](const plan::Expr& column) {
      const bool is_it = analysis::target_column_of(column, context.merge()) == key.column;
      uses += is_it ? 1 : 0;
      return is_it ? source_value : lint::qualified_sql(context, column);
    });
    if (uses == 1) conditions.push_back(build::equal(target, source));
  }
  if (context.target_column(key.column).type.kind != TypeKind::Variant) {
    conditions.push_back(build::equal(lint::target_column_sql(context, key.column), source_value));
  }
  return conditions;
}

/// The source's input column that has the target column's name and that its SELECT leaves out; else null.
plan::ExprPtr dropped_column(const lint::Context& context, size_t column) {
  const plan::Merge& merge = context.merge();
  const auto* project = merge.source->as<plan::Project>();
  const auto writes_it = [&](const plan::Clause& clause) {
    return clause.shorthand || analysis::written_to(clause, column);
  };
  if (project == nullptr || std::ranges::any_of(merge.clauses, writes_it)) return nullptr;
  plan::ExprPtr found;
  for (const plan::ColumnId id : project->input->columns) {
    const plan::Column& input = context.column(id);
    if (input.key != context.target_column(column).key) continue;
    if (found) return nullptr;
    found = std::make_shared<const plan::Expr>(plan::Expr{plan::ColumnRef{id}, input.type, input.type_known, {}});
  }
  return found;
}

}  // namespace

std::optional<Candidate> candidate_for(const lint::Context& context, const analysis::LayoutKey& key) {
  const plan::Merge& merge = context.merge();
  if (lint::measured_change(context, key.column) != nullptr) return std::nullopt;
  Candidate candidate{.key = key, .declared = static_cast<bool>(context.target_column(key.column).immutable)};
  for (const plan::Clause& clause : merge.clauses) {
    const bool sets_it = clause.action == plan::Action::Update && analysis::written_to(clause, key.column) != nullptr;
    if (sets_it && !candidate.declared && !copies_every_column(context, clause)) return std::nullopt;
  }

  plan::ExprPtr value = plan::carried_value(context.statement(), merge, key.column);
  ast::ExprPtr spelled;
  if (value) {
    if (analysis::side_of(*value, merge) != analysis::Side::Source || analysis::may_be_volatile(*value))
      return std::nullopt;
    spelled = lint::qualified_sql(context, *value);
  } else {
    value = dropped_column(context, key.column);
    if (!value) return std::nullopt;
    const ast::Name name = build::verbatim_name(lint::spell_target_column(context, key.column));
    candidate.passes_on = lint::add_source_column(context, *build::column(name));
    if (candidate.passes_on.empty()) return std::nullopt;
    if (!merge.source_qualifier.empty()) spelled = build::column(build::verbatim_name(merge.source_qualifier), name);
  }
  if (!spelled) return std::nullopt;

  candidate.conditions = conditions_for(context, key, spelled);
  candidate.doubt = doubt_about_statement(context, value, key.column);
  if (const Span sign = sign_of_change(context, *value, key.column)) {
    if (!candidate.declared) return std::nullopt;
    candidate.doubt = {"the column is declared immutable, but this orders a row's versions by it", sign};
  }
  if (!candidate.doubt) candidate.doubt = doubt_about_value(context, *value, key.column);
  if (!candidate.doubt && candidate.declared && candidate.passes_on.empty() &&
      rows_contradict(context, *value, key.column)) {
    candidate.doubt = {"the column is declared immutable, but the script's own rows change it",
                       context.target_column(key.column).immutable};
  }
  return candidate.conditions.empty() ? std::nullopt : std::optional(candidate);
}

}  // namespace mergelint::rules::missing_pruning_column::pruning_column
