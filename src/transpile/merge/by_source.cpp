// NOT MATCHED BY SOURCE inside one MERGE, for engines that have no such clause.
//
// Whether a target row has a match depends only on the columns that ON reads. So the source gains one row for each set
// of their values that has none, and ON makes that row match just the target rows with those values.

#include <algorithm>
#include <set>
#include <utility>

#include "dialect/merge_syntax.hpp"
#include "plan/walk.hpp"
#include "transpile/merge/merge.hpp"

namespace mergelint::transpile {
namespace {

Sql is_marked(const Sql& marker, bool missing) { return infix(marker, "=", {missing ? "1" : "0"}); }

std::set<plan::ColumnId> columns_needed(const plan::Merge& merge) {
  Demand needed;
  needed.add_reads(merge.on);
  for (const plan::Clause& clause : merge.clauses) {
    needed.add_reads(clause.guard);
    for (const plan::Assignment& assignment : clause.assignments) needed.add_reads(assignment.value);
  }
  return needed.columns;
}

class MissingKeys {
 public:
  MissingKeys(Writer& writer, MergeParts& parts)
      : writer_(writer), parts_(parts), merge_(*parts.merge), keys_(key_pairs(merge_)) {
    // A source column can hold a target's key only if that changes neither.
    std::erase_if(keys_, [&](const KeyPair& key) {
      const Type& own = table().columns[key.column].type;
      const Type& other = writer_.column(key.source).type;
      return own.kind != other.kind || own.zoned != other.zoned || own.padded != other.padded ||
             !compares_alike(writer_, own, key.test->span);
    });
    for (const plan::Match kind : {plan::Match::Matched, plan::Match::NotMatchedBySource}) {
      for (const size_t column : changed_join_columns(writer, merge_, kind)) changed_.insert(column);
    }
  }

  Sql add() {
    if (writer_.statement.has_guesses)
      refuse({merge_.on->span, help::give_ddl}, "without DDL it is not known which table each bare name belongs to");
    if (!is_repeatable(*merge_.source) || !is_repeatable(*merge_.on)) {
      writer_.lacks(merge_.source->span, "NOT MATCHED BY SOURCE, and this source cannot be read twice");
    }
    WithScope scope(writer_);
    const Range rows = source_to_read_twice();
    const Sql has_match = exists(rows.sql, condition(writer_, merge_.on));
    const ast::With with = scope.close();

    choose_columns(rows);
    const ast::QueryPtr query = build::union_all(
        {build::select(present_, rows.sql), build::query(ast::Select{.distinct = Span(),
                                                                     .items = missing_,
                                                                     .from = parts_.destination.range.sql,
                                                                     .where = negation(has_match).tree})});
    query->with = with;
    parts_.source = {table_sql(query, rows.qualifier), rows.qualifier};
    parts_.on = join_condition();
    return marker_;
  }

 private:
  const catalog::Table& table() const { return parts_.destination.table(); }
  plan::ColumnId id_of(size_t column) const { return merge_.target.scan->columns[column]; }

  Range source_to_read_twice() {
    Range rows = write_source(writer_, *merge_.source);
    if (!rows.query) return rows;
    const std::string name = claim_cte_name(writer_, "incoming");
    writer_.with->clause.ctes.push_back({build::verbatim_name(name), {}, rows.query});
    rows.sql = table_sql(name, rows.qualifier);
    return rows;
  }

  /// PostgreSQL and its kin take a bare NULL under DISTINCT for a text.
  Sql null_of(const Type& type) const {
    const bool needs_type = !writer_.offers(Construct::FullJoinOnAnyCondition) && type.kind != TypeKind::Unknown;
    return needs_type ? cast_to(writer_, "NULL", type, merge_.source->span) : "NULL";
  }

  void choose_columns(const Range& rows) {
    const std::set<plan::ColumnId> needed = columns_needed(merge_);
    std::vector<std::string> names;
    for (const plan::ColumnId id : rows.columns) {
      if (!needed.contains(id)) continue;
      const auto key = std::ranges::find(keys_, id, &KeyPair::source);
      names.push_back(writer_.bindings[id].name);
      present_.push_back(select_item(writer_.bindings[id].sql));
      missing_.push_back(select_item(key != keys_.end() ? writer_.bindings[id_of(key->column)].sql
                                                        : null_of(writer_.column(id).type)));
    }
    for (const size_t column : target_columns(merge_, plan::columns_read(*merge_.on))) {
      if (std::ranges::find(keys_, column, &KeyPair::column) != keys_.end()) continue;
      const catalog::Column& own = table().columns[column];
      if (own.type.kind == TypeKind::Variant)
        writer_.lacks(merge_.on->span, "NOT MATCHED BY SOURCE, and JSON cannot serve as a key");
      names.push_back(unused_name(spell("target_" + own.name, {}, writer_.to), names));
      present_.push_back(select_item("NULL", names.back()));
      missing_.push_back(select_item(writer_.bindings[id_of(column)].sql));
      carried_.emplace_back(column, column_sql(rows.qualifier, names.back()));
    }
    const std::string name = unused_name("is_missing", names);
    present_.push_back(select_item("0", name));
    missing_.push_back(select_item("1"));
    marker_ = column_sql(rows.qualifier, name);
  }

  Sql same_as(size_t column, const Sql& copy) const {
    const bool hides = changed_.contains(column) && rejects(writer_.to, MergeForm::UpdateOfOnColumn);
    const Sql own = hides ? hidden_from_on(writer_, id_of(column)) : writer_.bindings[id_of(column)].sql;
    if (table().columns[column].not_null == catalog::Trust::Enforced) return infix(own, "=", copy);
    return build::compare(writer_.to, own.tree, ast::CompareOp::NotDistinct, copy.tree);
  }

  Sql join_condition() {
    std::vector<Sql> always;
    std::vector<Sql> if_present;
    std::vector<plan::ExprPtr> others = plan::conjuncts(merge_.on);
    for (const KeyPair& key : keys_) {
      const Sql& copy = writer_.bindings[key.source].sql;
      always.push_back(same_as(key.column, copy));
      std::erase_if(others, [&](const plan::ExprPtr& part) { return part.get() == key.test; });
      if (!key.null_safe && table().columns[key.column].not_null != catalog::Trust::Enforced)
        if_present.push_back(is_null(copy, true));
    }
    if_present.push_back(write_on(writer_, merge_, others));
    std::vector<Sql> if_missing{is_marked(marker_, true)};
    for (const auto& [column, copy] : carried_) if_missing.push_back(same_as(column, copy));
    const Sql present = all_of(if_present);
    if (!present.empty()) {
      always.push_back(
          any_of({all_of(if_missing), carried_.empty() ? present : both(is_marked(marker_, false), present)}));
    }
    return all_of(always);
  }

  Writer& writer_;
  MergeParts& parts_;
  const plan::Merge& merge_;
  std::vector<KeyPair> keys_;
  /// The target's columns that ON reads and an UPDATE may change.
  std::set<size_t> changed_;
  /// The target's other columns that ON reads, and the source's new columns for them.
  std::vector<std::pair<size_t, Sql>> carried_;
  std::vector<ast::SelectItem> present_;
  std::vector<ast::SelectItem> missing_;
  Sql marker_;
};

}  // namespace

Sql add_missing_keys(Writer& writer, MergeParts& parts) { return MissingKeys(writer, parts).add(); }

void match_missing_keys(const Sql& marker, std::vector<When>& whens) {
  const bool takes_all_missing = whens.back().guard.empty();
  std::stable_partition(whens.begin(), whens.end(),
                        [](const When& when) { return when.match == plan::Match::NotMatchedBySource; });
  for (When& when : whens) {
    const bool missing = when.match == plan::Match::NotMatchedBySource;
    if (missing || (when.match == plan::Match::Matched && !takes_all_missing))
      when.guard = both(is_marked(marker, missing), when.guard);
    if (missing) when.match = plan::Match::Matched;
  }
}

}  // namespace mergelint::transpile
