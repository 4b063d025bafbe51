#include "generate/merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/constructs.hpp"
#include "dialect/json_syntax.hpp"
#include "dialect/merge_syntax.hpp"
#include "dialect/pipelines.hpp"
#include "generate/source_query.hpp"
#include "syntax/print/build.hpp"
#include "text/fill_in.hpp"
#include "transpile/names.hpp"

namespace mergelint::generate {
namespace {

using ast::CompareOp;
using ast::ExprPtr;
using build::all_of;
using build::any_of;
using build::Exprs;

/// The aliases of a stored row and of an incoming one.
struct Pair {
  std::string_view stored;
  std::string_view incoming;

  ExprPtr old(const TargetColumn& column) const { return column_of(stored, column.sql); }
  ExprPtr fresh(const TargetColumn& column) const { return column_of(incoming, column.field.value().name); }
};

ast::Assignment assigned(const TargetColumn& column, ExprPtr value) {
  return {{build::qualified(build::verbatim_name(column.sql))}, std::move(value)};
}

class MergeBuilder {
 public:
  explicit MergeBuilder(const Load& load) : load_(load) {}

  ast::Merge upsert() const {
    const ast::QueryPtr query = source_query(load_);
    ast::Merge merge =
        head(query ? build::derived(query, build::name("s")) : table_of(load_.source, "s"), matches(merged_));
    const ExprPtr in_time = not_older(merged_);
    const ExprPtr deleted = load_.deletes ? is_delete(*load_.deletes, "s") : nullptr;
    ExprPtr changed = load_.changed_only ? differs(merged_) : nullptr;
    if (deletes_after_update_ && changed) changed = any_of({deleted, changed});
    if (deleted && !deletes_after_update_)
      merge.clauses.push_back({.action = ast::Action::Delete, .guard = all_of({deleted, in_time})});
    std::vector<ast::Assignment> assignments;
    for (const TargetColumn* column : load_.with(Role::Copied)) {
      ExprPtr value = merged_.fresh(*column);
      if (deletes_after_update_ && column->column.not_null)
        value = build::case_when({{deleted, merged_.old(*column)}}, value);
      assignments.push_back(assigned(*column, value));
    }
    if (!assignments.empty()) merge.clauses.push_back(update(all_of({in_time, changed}), std::move(assignments)));
    if (deletes_after_update_) merge.clauses.back().delete_where = deleted;
    merge.clauses.push_back(insert(deleted ? is_no_delete(*load_.deletes, "s") : nullptr));
    return merge;
  }

  /// Each incoming row is staged twice. The copy with a merge key may close the live version. The copy without matches
  /// nothing and is inserted, so it is staged only if a version is to be opened.
  ast::Merge history() const {
    const TargetColumn& key = **std::ranges::find(keys_, false, &TargetColumn::null_safe);
    const Pair probe{"h", "n"};
    const std::string merge_key = transpile::unused_name("merge_key", merged_names(load_));
    const ast::QueryPtr query = source_query(load_);
    const ast::RelationPtr rows = table_of(query ? "incoming_rows" : load_.source, probe.incoming);

    std::vector<ast::SelectItem> closing{{probe.fresh(key), build::name(merge_key)}};
    for (const std::string& name : merged_names(load_)) closing.push_back({column_of(probe.incoming, name)});
    std::vector<ast::SelectItem> opening = closing;
    opening.front() = {build::null()};
    const ast::RelationPtr probed =
        build::join(rows, ast::JoinKind::Left, table_of(load_.target, probe.stored), rivals(probe));
    const ast::QueryPtr staged =
        build::union_all({build::select(closing, rows), build::select(opening, probed, opens(probe, key))});
    if (query) staged->with.ctes.push_back({build::name("incoming_rows"), {}, query});

    const ExprPtr ends = any_of({load_.deletes ? is_delete(*load_.deletes, "s") : nullptr, differs(merged_)});
    if (!ends) throw Refusal("{} has no column whose change would make a new version", load_.target);
    ExprPtr on = matches(merged_, &key, merge_key);
    ExprPtr guard;
    ExprPtr& picks_live = rejects(load_.dialect, MergeForm::UpdateOfOnColumn) ? guard : on;
    picks_live = all_of({picks_live, is_live(merged_)});
    ast::Merge merge = head(build::derived(staged, build::name("s")), on);
    merge.clauses = {update(all_of({guard, not_older(merged_), ends}), closings()),
                     insert(build::is_null(column_of("s", merge_key)))};
    return merge;
  }

  /// The stored elements of an event that its newest revision lacks, unless they are newer still.
  ast::Delete missing_elements() const {
    const bool has_alias = offers(load_.dialect, Construct::WrittenTableAlias);
    const Pair event{has_alias ? "t" : std::string_view(load_.target), "e"};
    const Pair element{event.stored, "s"};
    Exprs of_event;
    for (const Field& field : load_.event_key)
      of_event.push_back(build::equal(event.old(*load_.column_of(field)), column_of(event.incoming, field.name)));
    of_event.push_back(not_older(event, load_.event_revision));
    const auto exists = [](ast::QueryPtr rows, const Pair& pair, ExprPtr where) {
      return build::exists(build::select(
          {{build::number(1)}}, build::derived(std::move(rows), build::name(pair.incoming)), std::move(where)));
    };
    return {.target = *table_of(load_.target, has_alias ? event.stored : ""),
            .where = all_of({exists(newest_events(load_), event, all_of(of_event)),
                             build::negation(exists(source_query(load_), element, matches(element)))})};
  }

 private:
  ast::Merge head(const ast::RelationPtr& source, ExprPtr on) const {
    return {.target = *table_of(load_.target, "t"), .source = *source, .on = std::move(on)};
  }

  /// `staged` is the key's part that is compared with `merge_key` instead.
  ExprPtr matches(const Pair& pair, const TargetColumn* staged = nullptr, const std::string& merge_key = {}) const {
    Exprs equalities;
    for (const TargetColumn* key : keys_) {
      equalities.push_back(build::compare(load_.dialect, pair.old(*key),
                                          key->null_safe ? CompareOp::NotDistinct : CompareOp::Equal,
                                          key == staged ? column_of(pair.incoming, merge_key) : pair.fresh(*key)));
    }
    for (const TargetColumn* column : load_.with(Role::Pruning))
      equalities.push_back(build::equal(pair.old(*column), pair.fresh(*column)));
    return all_of(equalities);
  }

  /// Null where no column could differ.
  ExprPtr differs(const Pair& pair) const {
    Exprs tests;
    for (const TargetColumn* column : load_.with(Role::Copied)) {
      const Field& field = column->field.value();
      // A newer revision with the same values is no new version.
      if (load_.history && std::ranges::count(load_.revision, field.name, &Field::name) > 0) continue;
      const auto comparable = [&](const ExprPtr& value) {
        if (field.type.kind != TypeKind::Variant || !field.type.name.empty()) return value;
        const std::string form = fill_in(json_syntax(load_.dialect).comparable, fmt::arg("json", "{0}"));
        return build::fill(form, Exprs{value}, load_.dialect);
      };
      const bool nullable = field.nullable || !column->column.not_null;
      tests.push_back(build::compare(load_.dialect, comparable(pair.old(*column)),
                                     nullable ? CompareOp::Distinct : CompareOp::NotEqual,
                                     comparable(pair.fresh(*column))));
    }
    return any_of(tests);
  }

  std::vector<const TargetColumn*> stored_revision(const std::vector<Field>& revision) const {
    std::vector<const TargetColumn*> columns;
    for (const Field& field : revision) {
      if (load_.storing(field) == nullptr) break;
      columns.push_back(load_.storing(field));
    }
    return columns;
  }

  /// Compares the revisions part by part, a NULL being the oldest. Null where the target stores none.
  ExprPtr not_older(const Pair& pair) const { return not_older(pair, load_.revision); }
  ExprPtr not_older(const Pair& pair, const std::vector<Field>& revision) const {
    const auto reaches = [&](const ExprPtr& value, const TargetColumn& column) {
      return any_of({column.column.not_null ? nullptr : build::is_null(pair.old(column)),
                     build::compare(value, CompareOp::GreaterOrEqual, pair.old(column))});
    };
    if (const TargetColumn* start = load_.one(Role::ValidFrom); start != nullptr && start->field)
      return reaches(moment(*start, pair), *start);
    std::vector<const TargetColumn*> parts = stored_revision(revision);
    if (parts.empty()) return nullptr;
    ExprPtr test = reaches(pair.fresh(*parts.back()), *parts.back());
    for (parts.pop_back(); !parts.empty(); parts.pop_back()) {
      const bool nullable = !parts.back()->column.not_null;
      const ExprPtr old = pair.old(*parts.back());
      const ExprPtr fresh = pair.fresh(*parts.back());
      test = any_of(
          {build::compare(fresh, CompareOp::Greater, old),
           nullable ? all_of({build::is_null(old), build::is_null(fresh, true)}) : nullptr,
           all_of({build::compare(load_.dialect, fresh, nullable ? CompareOp::NotDistinct : CompareOp::Equal, old),
                   test})});
    }
    return test;
  }

  ExprPtr cast_for(const TargetColumn& column, ExprPtr value) const {
    return build::cast(std::move(value), build::type(type_sql(load_.dialect, column.column.type)));
  }

  ExprPtr now(const TargetColumn& column) const {
    const Type& type = column.column.type;
    const bool fits = !column.column.type_known || (type.zoned && (type.precision < 0 || type.precision >= 3));
    const ExprPtr clock = build::verbatim("CURRENT_TIMESTAMP");
    return fits ? clock : cast_for(column, clock);
  }

  /// When the incoming row takes effect, in a column's type. One that does not say takes effect now.
  ExprPtr moment(const TargetColumn& column, const Pair& pair) const {
    const std::optional<Field>& since = load_.one(Role::ValidFrom)->field;
    if (!since) return now(column);
    ExprPtr value = column_of(pair.incoming, since->name);
    if (column.column.type_known && since->type != column.column.type) value = cast_for(column, value);
    return since->nullable ? build::call("COALESCE", {value, now(column)}) : value;
  }

  ExprPtr flag(const TargetColumn& column, bool live) const {
    const TypeKind kind = column.column.type.kind;
    if (kind == TypeKind::Text) return build::string(live ? "Y" : "N");
    return is_numeric(kind) ? build::number(live ? 1 : 0) : build::constant(load_.dialect, Value::boolean(live));
  }

  ExprPtr is_live(const Pair& pair) const {
    if (const TargetColumn* current = load_.one(Role::Current))
      return build::equal(pair.old(*current), flag(*current, true));
    const ExprPtr end = pair.old(*load_.one(Role::ValidTo));
    return load_.open_end ? build::equal(end, load_.open_end) : build::is_null(end);
  }

  /// The versions that can keep a row from opening one: the live one, and closed ones that are newer than the row.
  ExprPtr rivals(const Pair& pair) const {
    const TargetColumn* end = load_.one(Role::ValidTo);
    const TargetColumn& dated = end != nullptr ? *end : *load_.one(Role::ValidFrom);
    const ExprPtr is_newer = load_.deletes && load_.one(Role::ValidFrom)->field
                                 ? build::compare(pair.old(dated), CompareOp::Greater, moment(dated, pair))
                                 : nullptr;
    return all_of({matches(pair), any_of({is_live(pair), is_newer})});
  }

  ExprPtr opens(const Pair& pair, const TargetColumn& key) const {
    ExprPtr replaces = differs(pair);
    if (replaces) replaces = all_of({load_.deletes ? is_live(pair) : nullptr, not_older(pair), replaces});
    return all_of({load_.deletes ? is_no_delete(*load_.deletes, pair.incoming) : nullptr,
                   any_of({build::is_null(pair.old(key)), replaces})});
  }

  std::vector<ast::Assignment> closings() const {
    std::vector<ast::Assignment> assignments;
    if (const TargetColumn* end = load_.one(Role::ValidTo))
      assignments.push_back(assigned(*end, moment(*end, merged_)));
    if (const TargetColumn* current = load_.one(Role::Current))
      assignments.push_back(assigned(*current, flag(*current, false)));
    return assignments;
  }

  ast::MergeClause update(ExprPtr guard, std::vector<ast::Assignment> assignments) const {
    if (const TargetColumn* stamp = load_.one(Role::UpdatedAt)) assignments.push_back(assigned(*stamp, now(*stamp)));
    return {.guard = std::move(guard), .guard_is_where = deletes_after_update_, .assignments = std::move(assignments)};
  }

  /// Null where the INSERT leaves the column out.
  ExprPtr inserted_value(const TargetColumn& column) const {
    switch (column.role) {
      case Role::Key:
      case Role::Pruning:
      case Role::Copied:
      case Role::InsertOnly: return merged_.fresh(column);
      case Role::InsertedAt:
      case Role::UpdatedAt: return now(column);
      case Role::ValidFrom: return moment(column, merged_);
      case Role::ValidTo: return load_.open_end ? load_.open_end : build::null();
      case Role::Current: return flag(column, true);
      case Role::Untouched: break;
    }
    return nullptr;
  }

  ast::MergeClause insert(ExprPtr guard) const {
    ast::MergeClause clause{.match = ast::Match::NotMatched,
                            .action = ast::Action::Insert,
                            .guard = std::move(guard),
                            .guard_is_where = deletes_after_update_};
    for (const TargetColumn& column : load_.columns) {
      ExprPtr value = inserted_value(column);
      if (!value) continue;
      clause.insert_columns.push_back(build::qualified(build::verbatim_name(column.sql)));
      clause.insert_values.push_back(std::move(value));
    }
    if (load_.writes_identity() && pipeline_facts(load_.dialect).overrides_system_value)
      clause.overriding = ast::MergeClause::Overriding::System;
    return clause;
  }

  const Load& load_;
  const std::vector<const TargetColumn*> keys_ = load_.with(Role::Key);
  const Pair merged_{"t", "s"};
  /// DELETE WHERE sees the updated row, whose revision is no longer the stored one. So the UPDATE's guard decides,
  /// which the transpiler cannot arrange: such a MERGE is built in the engine's own forms.
  const bool deletes_after_update_ = !load_.history && load_.deletes && !stored_revision(load_.revision).empty() &&
                                     rejects(load_.dialect, MergeForm::Delete);
};

}  // namespace

ast::Delete build_deletion(const Load& load) { return MergeBuilder(load).missing_elements(); }

ast::Merge build_merge(const Load& load) {
  return load.history ? MergeBuilder(load).history() : MergeBuilder(load).upsert();
}

}  // namespace mergelint::generate
