#include "generate/merge_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/json_syntax.hpp"
#include "dialect/merge_syntax.hpp"
#include "dialect/pipelines.hpp"
#include "generate/layout.hpp"
#include "generate/source_query.hpp"
#include "text/fill_in.hpp"
#include "transpile/names.hpp"
#include "value/value.hpp"

namespace mergelint::generate {
namespace {

using Conditions = std::vector<std::string>;

/// The aliases of a stored row and of an incoming one, with their dots.
struct Pair {
  std::string stored;
  std::string incoming;

  std::string old(const TargetColumn& column) const { return stored + column.sql; }
  std::string fresh(const TargetColumn& column) const { return incoming + column.field.value().name; }
};

void append(Conditions& list, const Conditions& more) { list.insert(list.end(), more.begin(), more.end()); }

std::string clause(std::string_view head, Conditions guard, std::string_view action) {
  guard.insert(guard.begin(), std::string(head));
  return fmt::format("\n{} THEN\n{}", all_of(guard), indented(action));
}

class MergeWriter {
 public:
  explicit MergeWriter(const Load& load) : load_(load) {}

  MergeText upsert() const {
    const std::string query = source_query(load_);
    MergeText text{head(query.empty() ? load_.source : nested(query), matches(merged_))};
    const Conditions in_time = not_older(merged_);
    const std::string deleted = load_.deletes ? is_delete(*load_.deletes, "s.") : "";
    Conditions changed = load_.changed_only ? differences(merged_) : Conditions();
    // DELETE WHERE sees the updated row, whose revision is no longer the stored one. So the UPDATE's guard decides.
    if (!deleted.empty() && !in_time.empty() && rejects(load_.dialect, MergeForm::Delete)) {
      text.delete_where = deleted;
      if (!changed.empty()) changed.insert(changed.begin(), deleted);
    } else if (!deleted.empty()) {
      Conditions guard{deleted};
      append(guard, in_time);
      text.sql += clause("WHEN MATCHED", guard, "DELETE");
    }
    std::vector<std::string> assignments;
    for (const TargetColumn* column : load_.with(Role::Copied)) {
      const std::string value = merged_.fresh(*column);
      const bool is_spared = !text.delete_where.empty() && column->column.not_null;
      assignments.push_back(assigned(
          *column,
          is_spared ? fmt::format("CASE WHEN {} THEN {} ELSE {} END", deleted, merged_.old(*column), value) : value));
    }
    if (!assignments.empty()) {
      Conditions guard = in_time;
      if (!changed.empty()) guard.push_back(any_of(changed));
      text.sql += clause("WHEN MATCHED", guard, update(assignments));
    }
    text.sql += clause("WHEN NOT MATCHED",
                       load_.deletes ? Conditions{is_no_delete(*load_.deletes, "s.")} : Conditions(), insert());
    return text;
  }

  /// Each incoming row is staged twice. The copy with a merge key may close the live version. The copy without matches
  /// nothing and is inserted, so it is staged only if a version is to be opened.
  std::string history() const {
    const TargetColumn& key = **std::ranges::find(keys_, false, &TargetColumn::null_safe);
    const Pair probe{"h.", "n."};
    const std::string merge_key = transpile::unused_name("merge_key", merged_names(load_));
    const std::string query = source_query(load_);
    const std::string rows = query.empty() ? load_.source : "incoming_rows";

    std::vector<std::string> closing{fmt::format("{} AS {}", probe.fresh(key), merge_key)};
    std::vector<std::string> opening{"NULL"};
    for (const std::string& name : merged_names(load_)) {
      closing.push_back(probe.incoming + name);
      opening.push_back(probe.incoming + name);
    }
    const std::string staged = fmt::format(
        "{}{}\nFROM {} AS n\nUNION ALL\n{}\nFROM {} AS n\nLEFT JOIN {} AS h ON {}\nWHERE {}",
        query.empty() ? "" : fmt::format("WITH {} AS {}\n", rows, nested(query)), stacked("SELECT", closing), rows,
        stacked("SELECT", opening), rows, load_.target, all_of(rivals(probe)), all_of(opens(probe, key)));

    Conditions on = matches(merged_, &key, merge_key);
    Conditions guard;
    (rejects(load_.dialect, MergeForm::UpdateOfOnColumn) ? guard : on).push_back(is_live(merged_));
    Conditions ends = differences(merged_);
    if (load_.deletes) ends.insert(ends.begin(), is_delete(*load_.deletes, "s."));
    if (ends.empty())
      throw Refusal(fmt::format("{} has no column whose change would make a new version", load_.target));
    append(guard, not_older(merged_));
    guard.push_back(any_of(ends));
    return head(nested(staged), on) + clause("WHEN MATCHED", guard, update(closings())) +
           clause("WHEN NOT MATCHED", {fmt::format("s.{} IS NULL", merge_key)}, insert());
  }

 private:
  static std::string assigned(const TargetColumn& column, std::string_view value) {
    return fmt::format("{} = {}", column.sql, value);
  }

  std::string head(std::string_view source, const Conditions& on) const {
    return fmt::format("MERGE INTO {} AS t\nUSING {} AS s\nON {}", load_.target, source, all_of(on));
  }

  /// `staged` is the key's part that is compared with `merge_key` instead.
  Conditions matches(const Pair& pair, const TargetColumn* staged = nullptr, const std::string& merge_key = {}) const {
    Conditions equalities;
    for (const TargetColumn* key : keys_) {
      equalities.push_back(fmt::format("{} {} {}", pair.old(*key), key->null_safe ? "IS NOT DISTINCT FROM" : "=",
                                       key == staged ? pair.incoming + merge_key : pair.fresh(*key)));
    }
    for (const TargetColumn* column : load_.with(Role::Pruning)) {
      equalities.push_back(fmt::format("{} = {}", pair.old(*column), pair.fresh(*column)));
    }
    return equalities;
  }

  Conditions differences(const Pair& pair) const {
    Conditions tests;
    for (const TargetColumn* column : load_.with(Role::Copied)) {
      const Field& field = column->field.value();
      // A newer revision with the same values is no new version.
      if (load_.history && std::ranges::count(load_.revision, field.name, &Field::name) > 0) continue;
      const bool is_json = field.type.kind == TypeKind::Variant && field.type.name.empty();
      const auto comparable = [&](const std::string& value) {
        return is_json ? fill_in(json_syntax(load_.dialect).comparable, fmt::arg("json", value)) : value;
      };
      tests.push_back(fmt::format("{} {} {}", comparable(pair.old(*column)),
                                  field.nullable || !column->column.not_null ? "IS DISTINCT FROM" : "<>",
                                  comparable(pair.fresh(*column))));
    }
    return tests;
  }

  std::vector<const TargetColumn*> stored_revision() const {
    std::vector<const TargetColumn*> columns;
    for (const Field& field : load_.revision) {
      if (load_.storing(field) == nullptr) break;
      columns.push_back(load_.storing(field));
    }
    return columns;
  }

  /// Compares the revisions part by part, a NULL being the oldest. Empty where the target stores none.
  Conditions not_older(const Pair& pair) const {
    const auto or_unknown = [&](const TargetColumn& column, const std::string& test) {
      return column.column.not_null ? test : any_of({pair.old(column) + " IS NULL", test});
    };
    if (const TargetColumn* start = load_.one(Role::ValidFrom); start != nullptr && start->field) {
      return {or_unknown(*start, fmt::format("{} >= {}", moment(*start, pair), pair.old(*start)))};
    }
    std::vector<const TargetColumn*> parts = stored_revision();
    if (parts.empty()) return {};
    std::string test =
        or_unknown(*parts.back(), fmt::format("{} >= {}", pair.fresh(*parts.back()), pair.old(*parts.back())));
    for (parts.pop_back(); !parts.empty(); parts.pop_back()) {
      const bool nullable = !parts.back()->column.not_null;
      const std::string old = pair.old(*parts.back());
      const std::string fresh = pair.fresh(*parts.back());
      Conditions ways{fmt::format("{} > {}", fresh, old)};
      if (nullable) ways.push_back(fmt::format("({} IS NULL AND {} IS NOT NULL)", old, fresh));
      ways.push_back(fmt::format("({} {} {} AND {})", fresh, nullable ? "IS NOT DISTINCT FROM" : "=", old, test));
      test = any_of(ways);
    }
    return {test};
  }

  std::string now(const TargetColumn& column) const {
    const Type& type = column.column.type;
    const bool fits = !column.column.type_known || (type.zoned && (type.precision < 0 || type.precision >= 3));
    return fits ? "CURRENT_TIMESTAMP" : fmt::format("CAST(CURRENT_TIMESTAMP AS {})", type_sql(load_.dialect, type));
  }

  /// When the incoming row takes effect, in a column's type. One that does not say takes effect now.
  std::string moment(const TargetColumn& column, const Pair& pair) const {
    const std::optional<Field>& since = load_.one(Role::ValidFrom)->field;
    if (!since) return now(column);
    std::string value = pair.incoming + since->name;
    if (column.column.type_known && since->type != column.column.type) {
      value = fmt::format("CAST({} AS {})", value, type_sql(load_.dialect, column.column.type));
    }
    return since->nullable ? fmt::format("COALESCE({}, {})", value, now(column)) : value;
  }

  std::string flag(const TargetColumn& column, bool live) const {
    const TypeKind kind = column.column.type.kind;
    if (kind == TypeKind::Text) return live ? "'Y'" : "'N'";
    return sql_literal(load_.dialect, is_numeric(kind) ? Value::integer(live ? 1 : 0) : Value::boolean(live));
  }

  std::string is_live(const Pair& pair) const {
    if (const TargetColumn* current = load_.one(Role::Current))
      return fmt::format("{} = {}", pair.old(*current), flag(*current, true));
    return pair.old(*load_.one(Role::ValidTo)) + (load_.open_end.empty() ? " IS NULL" : " = " + load_.open_end);
  }

  /// The versions that can keep a row from opening one: the live one, and closed ones that are newer than the row.
  Conditions rivals(const Pair& pair) const {
    Conditions standing{is_live(pair)};
    const TargetColumn* end = load_.one(Role::ValidTo);
    const TargetColumn* dated = end != nullptr ? end : load_.one(Role::ValidFrom);
    if (load_.deletes && load_.one(Role::ValidFrom)->field) {
      standing.push_back(fmt::format("{} > {}", pair.old(*dated), moment(*dated, pair)));
    }
    Conditions conditions = matches(pair);
    conditions.push_back(any_of(standing));
    return conditions;
  }

  Conditions opens(const Pair& pair, const TargetColumn& key) const {
    Conditions ways{pair.old(key) + " IS NULL"};
    if (const Conditions changed = differences(pair); !changed.empty()) {
      Conditions replaces = not_older(pair);
      if (load_.deletes) replaces.insert(replaces.begin(), is_live(pair));
      replaces.push_back(any_of(changed));
      ways.push_back(replaces.size() > 1 ? fmt::format("({})", all_of(replaces)) : replaces.front());
    }
    Conditions conditions{any_of(ways)};
    if (load_.deletes) conditions.insert(conditions.begin(), is_no_delete(*load_.deletes, pair.incoming));
    return conditions;
  }

  std::vector<std::string> closings() const {
    std::vector<std::string> assignments;
    if (const TargetColumn* end = load_.one(Role::ValidTo))
      assignments.push_back(assigned(*end, moment(*end, merged_)));
    if (const TargetColumn* current = load_.one(Role::Current))
      assignments.push_back(assigned(*current, flag(*current, false)));
    return assignments;
  }

  std::string update(std::vector<std::string> assignments) const {
    if (const TargetColumn* stamp = load_.one(Role::UpdatedAt)) assignments.push_back(assigned(*stamp, now(*stamp)));
    return stacked("UPDATE SET", assignments);
  }

  /// Empty where the INSERT leaves the column out.
  std::string inserted_value(const TargetColumn& column) const {
    switch (column.role) {
      case Role::Key:
      case Role::Pruning:
      case Role::Copied:
      case Role::InsertOnly: return merged_.fresh(column);
      case Role::InsertedAt:
      case Role::UpdatedAt: return now(column);
      case Role::ValidFrom: return moment(column, merged_);
      case Role::ValidTo: return load_.open_end.empty() ? "NULL" : load_.open_end;
      case Role::Current: return flag(column, true);
      case Role::Untouched: break;
    }
    return {};
  }

  std::string insert() const {
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const TargetColumn& column : load_.columns) {
      std::string value = inserted_value(column);
      if (value.empty()) continue;
      names.push_back(column.sql);
      values.push_back(std::move(value));
    }
    const std::string_view words = load_.writes_identity() ? pipeline_facts(load_.dialect).identity_override : "";
    return fmt::format("{}{}{}\n{}", bracketed("INSERT", names), words.empty() ? "" : " ", words,
                       bracketed("VALUES", values));
  }

  const Load& load_;
  const std::vector<const TargetColumn*> keys_ = load_.with(Role::Key);
  const Pair merged_{"t.", "s."};
};

}  // namespace

MergeText merge_text(const Load& load) {
  const MergeWriter writer(load);
  return load.history ? MergeText{writer.history()} : writer.upsert();
}

}  // namespace mergelint::generate
