// Lowerings of WHEN clauses. A row takes the first clause of its kind whose guard is true, and NULL is not true.

#include <algorithm>

#include "dialect/execution.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "transpile/merge/merge.hpp"

namespace mergelint::transpile {
namespace {

using plan::Action;
using plan::Match;

constexpr Match kinds[] = {Match::Matched, Match::NotMatched, Match::NotMatchedBySource};

void append(std::vector<plan::ColumnId>& to, const std::vector<plan::ColumnId>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

/// Oracle tests DELETE WHERE on the row as it is after the UPDATE.
When deletion_of(Writer& writer, const Destination& destination, const plan::Clause& clause, const When& update) {
  When deletion{Match::Matched, Action::Delete, {}, update.reads, {}, clause.delete_where->span};
  const std::vector<plan::ColumnId> reads = plan::columns_read(*clause.delete_where);
  append(deletion.reads, reads);
  std::map<plan::ColumnId, Sql> updated;
  for (const Setting& setting : update.settings) {
    const plan::ColumnId id = destination.id_of(setting.column);
    if (std::ranges::find(reads, id) == reads.end()) continue;
    if (!is_repeatable(*setting.origin)) refuse(setting.span, "this value cannot be written twice");
    const Type& type = destination.table().columns[setting.column].type;
    const Type& given = setting.origin->type;
    const bool is_rounded = type.kind == TypeKind::Decimal && type.scale >= 0 && given.kind == TypeKind::Decimal &&
                            (given.scale < 0 || given.scale > type.scale);
    updated[id] = is_rounded ? cast_to(writer, setting.value, type, setting.span) : setting.value;
    append(deletion.reads, plan::columns_read(*setting.origin));
  }
  writer.substitutes = std::move(updated);
  deletion.guard = both(update.guard, condition(writer, clause.delete_where));
  writer.substitutes.clear();
  return deletion;
}

Sql own_value(const Writer& writer, const Destination& destination, size_t column) {
  return writer.bindings[destination.id_of(column)].sql;
}

/// What a clause leaves in a column that it does not name.
Sql untouched(const Writer& writer, const Destination& destination, const When& when, size_t column) {
  if (when.action == Action::Update) return own_value(writer, destination, column);
  if (destination.table().open)
    refuse({when.span, help::give_ddl}, "the clauses must become one, and the defaults of this table are not known");
  return "NULL";
}

/// Clauses of one action as one, for rows that are known to take one of them.
When merged(const Writer& writer, const Destination& destination, const std::vector<const When*>& group) {
  When all = *group.front();
  if (group.size() == 1) return all;
  all.settings.clear();
  std::vector<Sql> guards;
  for (const When* when : group) {
    guards.push_back(when->guard);
    for (const Setting& setting : when->settings) {
      const auto known = std::ranges::find(all.settings, setting.column, &Setting::column);
      if (known == all.settings.end()) {
        all.settings.push_back(setting);
      } else {
        known->implied = known->implied && setting.implied;
      }
    }
  }
  all.guard = guards.back().empty() ? Sql{} : any_of(guards);
  for (Setting& setting : all.settings) {
    std::vector<Arm> arms;
    for (const When* when : group) {
      const auto own = std::ranges::find(when->settings, setting.column, &Setting::column);
      arms.push_back({when->guard, own != when->settings.end()
                                       ? own->value
                                       : untouched(writer, destination, *when, setting.column)});
      writer.spend(1, when->span);
      if (!setting.implied && (arms.back().then.empty() || arms.back().then.atom() == "DEFAULT"))
        refuse(when->span, "the clauses must become one, and DEFAULT cannot stand in a CASE");
    }
    arms.back().when = {};
    while (arms.size() > 1 && writer.same(arms[arms.size() - 2].then, arms.back().then)) arms.erase(arms.end() - 2);
    setting.value = choice(arms);
  }
  return all;
}

void add_one_per_action(const Writer& writer, const Destination& destination, const std::vector<When>& whens,
                        Match kind, std::vector<When>& lowered) {
  std::vector<const When*> writes;
  std::vector<Sql> passed;
  std::vector<Sql> deleted;
  When deletion{kind, Action::Delete};
  std::vector<plan::ColumnId> reads;
  for (const When& when : whens) {
    if (when.match != kind) continue;
    append(reads, when.reads);
    if (when.action != Action::Delete) {
      writes.push_back(&when);
      if (!when.guard.empty()) passed.push_back(not_true(writer, when.guard));
      continue;
    }
    deleted.push_back(both(all_of(passed), when.guard));
    writer.spend(passed.size(), when.span);
    deletion.reads = reads;
    if (!deletion.span) deletion.span = when.span;
  }
  if (!deleted.empty()) {
    deletion.guard = deleted.back().empty() ? Sql{} : any_of(deleted);
    lowered.push_back(std::move(deletion));
  }
  if (!writes.empty()) lowered.push_back(merged(writer, destination, writes));
}

}  // namespace

std::vector<const plan::Clause*> reachable_clauses(const plan::Merge& merge, Dialect dialect) {
  std::vector<const plan::Clause*> reachable;
  for (const Match kind : kinds) {
    std::vector<const plan::Clause*> own;
    for (const plan::Clause& clause : merge.clauses) {
      if (clause.match == kind) own.push_back(&clause);
    }
    const auto has_guard = [](const plan::Clause* clause) { return clause->guard != nullptr; };
    if (execution(dialect).tries_unconditional_clause_last) std::stable_partition(own.begin(), own.end(), has_guard);
    if (const auto last = std::ranges::find_if_not(own, has_guard); last != own.end()) own.erase(last + 1, own.end());
    while (!own.empty() && own.back()->action == Action::Nothing) own.pop_back();
    reachable.insert(reachable.end(), own.begin(), own.end());
  }
  return reachable;
}

std::vector<When> write_whens(Writer& writer, const Destination& destination, const plan::Merge& merge) {
  std::vector<When> whens;
  for (const plan::Clause* clause : reachable_clauses(merge, writer.from)) {
    When when{clause->match,
              clause->action,
              condition(writer, clause->guard),
              {},
              write_settings(writer, destination, clause->assignments, clause->action == Action::Insert),
              clause->span};
    if (clause->guard) when.reads = plan::columns_read(*clause->guard);
    if (clause->shorthand) {
      for (Setting& setting : when.settings) setting.span = {};
    }
    if (clause->delete_where) whens.push_back(deletion_of(writer, destination, *clause, when));
    whens.push_back(std::move(when));
  }
  return whens;
}

void lower_do_nothing(const Writer& writer, std::vector<When>& whens) {
  for (const Match kind : kinds) {
    std::vector<Sql> passed;
    std::vector<plan::ColumnId> reads;
    for (When& when : whens) {
      if (when.match != kind) continue;
      if (when.action == Action::Nothing) {
        passed.push_back(not_true(writer, when.guard));
        append(reads, when.reads);
      } else {
        when.guard = both(all_of(passed), when.guard);
        writer.spend(passed.size(), when.span);
        append(when.reads, reads);
      }
    }
  }
  std::erase_if(whens, [](const When& when) { return when.action == Action::Nothing; });
}

void one_clause_per_action(const Writer& writer, const Destination& destination, std::vector<When>& whens) {
  std::vector<When> lowered;
  for (const Match kind : kinds) add_one_per_action(writer, destination, whens, kind, lowered);
  whens = std::move(lowered);
}

void guard_in_values(const Writer& writer, const Destination& destination, When& update) {
  for (Setting& setting : update.settings) {
    setting.value = when(update.guard, setting.value, own_value(writer, destination, setting.column));
  }
  update.guard = {};
}

ast::MergeClause clause_of(const Writer& writer, const Destination& destination, const When& when) {
  ast::MergeClause clause{.match = when.match, .action = when.action, .guard = when.guard.tree, .span = when.span};
  if (when.action == Action::Update) clause.assignments = assignments_of(writer, destination, when.settings);
  if (when.action != Action::Insert) return clause;
  const std::vector<Setting> settings = listed(writer, destination, when.settings, when.span);
  for (const ast::Name& name : column_list(writer, destination, settings)) clause.insert_columns.push_back({{name}});
  clause.insert_values = trees(value_list(settings));
  return clause;
}

When* find_when(std::vector<When>& whens, Match match, Action action) {
  return find_or_null(whens, [&](const When& when) { return when.match == match && when.action == action; });
}

}  // namespace mergelint::transpile
