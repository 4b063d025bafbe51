// A MERGE as plain statements. Each must decide on the rows as they were before the first.

#include <algorithm>

#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "transpile/merge/merge.hpp"

namespace mergelint::transpile {
namespace {

using plan::Action;
using plan::Match;

class StatementsWriter {
 public:
  StatementsWriter(Writer& writer, MergeParts& parts)
      : writer_(writer), parts_(parts), merge_(*parts.merge), destination_(parts.destination) {}

  Statements write() {
    one_clause_per_action(writer_, destination_, parts_.whens);
    const bool only_deletes =
        std::ranges::all_of(parts_.whens, [](const When& when) { return when.action == Action::Delete; });
    if (parts_.whens.size() > 1 && !only_deletes) fix_source();
    if (merge_.remove_duplicates) {
      // Every column is replaced, so the matched rows can go, however many they are.
      statements_.push_back(delete_statement(writer_, destination_, {}, matched({})));
      const When& insert = *find(Match::NotMatched, Action::Insert);
      statements_.push_back(insert.settings.empty() ? insertion_by_position() : insertion(insert, {}));
    } else {
      write_each_action();
    }
    for (const std::string& name : temporaries_) statements_.push_back({ast::Drop{{object_name(name)}}});
    return in_transaction(writer_, std::move(statements_), writer_.statement.span);
  }

 private:
  When* find(Match match, Action action) { return find_when(parts_.whens, match, action); }
  Sql matched(const Sql& guard) const { return exists(parts_.source.sql, both(parts_.on, guard)); }
  Sql unmatched(const Sql& guard) const { return both(negation(matched({})), guard); }
  bool changes_join(Match match) const { return !changed_join_columns(writer_, merge_, match).empty(); }

  std::string keep(std::string_view wanted, ast::QueryPtr query) {
    if (!writer_.offers(Construct::TemporaryTable))
      writer_.lacks(writer_.statement.span, "temporary table, which this MERGE would need");
    temporaries_.push_back(unused_name(wanted, transformed(writer_.statement.tables, &catalog::Table::name)));
    statements_.push_back({ast::CreateTable{
        .name = object_name(temporaries_.back()), .mode = {.temporary = true}, .query = std::move(query)}});
    return temporaries_.back();
  }

  /// Every statement must see the same source.
  void fix_source() {
    const auto check = [&](const plan::ExprPtr& expr) {
      if (!expr) return;
      plan::walk(*expr, {.rel = [&](const plan::Rel& rel) {
        if (rel.as<plan::Scan>() != nullptr && reads_table(rel, destination_.table())) {
          refuse(
              rel.span,
              "this MERGE must become several statements, and a later one would see here what an earlier one changed");
        }
      }});
    };
    check(merge_.on);
    for (const plan::Clause& clause : merge_.clauses) {
      check(clause.guard);
      check(clause.delete_where);
      for (const plan::Assignment& assignment : clause.assignments) check(assignment.value);
    }
    Range& source = parts_.source;
    const bool may_change = reads_table(*merge_.source, destination_.table()) || !is_repeatable(*merge_.source);
    if (!may_change && (!source.query || !writer_.offers(Construct::TemporaryTable))) return;
    source.sql =
        table_sql(keep("merge_source", source.query ? source.query : build::select({{build::star()}}, source.sql)),
                  source.qualifier);
  }

  ast::Statement insertion(const When& insert, const Sql& where) const {
    const std::vector<Setting> settings = listed(writer_, destination_, insert.settings, insert.span);
    std::vector<ast::SelectItem> items;
    for (const Sql& value : value_list(settings)) items.push_back(select_item(value));
    return insert_statement(writer_, destination_, settings, build::select(items, parts_.source.sql, where.tree));
  }

  ast::Statement insertion_by_position() const {
    if (!parts_.source.exact) refuse_star(merge_.source_span);
    return insert_statement(writer_, destination_, {}, build::select({{build::star()}}, parts_.source.sql));
  }

  /// The last statement. The new rows are put aside first if the others would change which they are.
  ast::Statement prepare_insertion(const When& insert) {
    const Sql where = both(negation(exists(destination_.range.sql, parts_.on)), insert.guard);
    const bool is_affected = find(Match::Matched, Action::Delete) != nullptr || changes_join(Match::Matched) ||
                             changes_join(Match::NotMatchedBySource);
    if (!is_affected) return insertion(insert, where);
    const std::vector<Setting> settings = listed(writer_, destination_, insert.settings, insert.span);
    std::vector<ast::SelectItem> items;
    std::vector<ast::SelectItem> kept;
    for (const Setting& setting : settings) {
      // A constant would get a type of its own in the temporary table.
      const bool is_constant = setting.origin == nullptr || (setting.origin->as<plan::Constant>() != nullptr &&
                                                             setting.value.as<ast::Case>() == nullptr);
      const std::string name = name_of(writer_, destination_.id_of(setting.column));
      kept.push_back(select_item(is_constant ? setting.value : column_sql(name)));
      if (!is_constant) items.push_back(select_item(setting.value, name));
    }
    if (items.empty()) items.push_back(select_item("1", "one"));
    const std::string table = keep("merge_new_rows", build::select(items, parts_.source.sql, where.tree));
    return insert_statement(writer_, destination_, settings, build::select(kept, table_sql(table)));
  }

  void write_each_action() {
    const When* insert = find(Match::NotMatched, Action::Insert);
    const auto last = insert != nullptr ? std::optional(prepare_insertion(*insert)) : std::nullopt;
    std::vector<Sql> deleted;
    if (const When* deletion = find(Match::Matched, Action::Delete)) deleted.push_back(matched(deletion->guard));
    if (const When* deletion = find(Match::NotMatchedBySource, Action::Delete))
      deleted.push_back(unmatched(deletion->guard));
    if (!deleted.empty()) statements_.push_back(delete_statement(writer_, destination_, {}, any_of(deleted)));

    Statements updates;
    if (const When* update = find(Match::Matched, Action::Update)) {
      if (!writer_.offers(Construct::UpdateFrom)) writer_.lacks(update->span, "UPDATE ... FROM");
      updates.push_back(
          update_statement(writer_, destination_, update->settings, parts_.source.sql, both(parts_.on, update->guard)));
    }
    if (const When* update = find(Match::NotMatchedBySource, Action::Update)) {
      if (changes_join(Match::Matched) && changes_join(Match::NotMatchedBySource)) {
        refuse(update->span, "this MERGE must become several statements, and both its UPDATEs change what ON compares");
      }
      updates.insert(changes_join(Match::Matched) ? updates.begin() : updates.end(),
                     update_statement(writer_, destination_, update->settings, {}, unmatched(update->guard)));
    }
    statements_.insert(statements_.end(), updates.begin(), updates.end());
    if (last) statements_.push_back(*last);
  }

  Writer& writer_;
  MergeParts& parts_;
  const plan::Merge& merge_;
  const Destination& destination_;
  Statements statements_;
  std::vector<std::string> temporaries_;
};

}  // namespace

Statements write_as_statements(Writer& writer, MergeParts& parts) { return StatementsWriter(writer, parts).write(); }

}  // namespace mergelint::transpile
