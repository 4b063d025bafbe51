// INSERT, UPDATE and DELETE.

#include <algorithm>

#include "dialect/definition.hpp"
#include "syntax/ast/statement.hpp"
#include "transpile/merge/merge.hpp"

namespace mergelint::transpile {
namespace {

template <class Plan, class Syntax>
Statements returning_rows(Writer& writer, Statements change, const Destination& destination, const Plan& plan,
                          const Syntax* syntax) {
  if (plan.returning && syntax != nullptr)
    add_returning(writer, change, destination, *plan.returning, *syntax->returning);
  return change;
}

/// The FROM or USING beside a target.
Block write_joined(Writer& writer, const plan::Rel& rel) {
  if (rel.as<plan::Join>() != nullptr) return write_from(writer, rel, {});
  return {.from = write_source(writer, rel).sql};
}

class InsertWriter {
 public:
  InsertWriter(Writer& writer, const ast::QualifiedName& table)
      : writer_(writer), destination_(write_destination(writer, insert_.target, table, nullptr, false)) {
    writer_.qualifiers.clear();
  }

  Statements write() {
    const auto* list = insert_.rows->as<plan::Values>();
    Statements statements{list != nullptr ? of_values(*list) : of_query()};
    if (!insert_.overwrite) return returning_rows(writer_, statements, destination_, insert_, syntax());
    if (has_form(writer_.to, "insert overwrite")) {
      std::get<ast::Insert>(statements.front().node).overwrite = true;
      return statements;
    }
    if (reads_table(*insert_.rows, destination_.table()))
      writer_.lacks(writer_.statement.span, "INSERT OVERWRITE, and these rows come from the table itself");
    if (!destination_.table().layouts.empty() &&
        destination_.table().layouts.front().kind == catalog::Layout::Kind::Partition) {
      refuse(writer_.statement.span, "which partitions INSERT OVERWRITE replaces depends on the session");
    }
    statements.insert(statements.begin(), delete_statement(writer_, destination_, {}, {}));
    return in_transaction(writer_, statements, writer_.statement.span);
  }

 private:
  const ast::Insert* syntax() const { return writer_.job.script.parse(writer_.job.index).as<ast::Insert>(); }

  bool is_by_position() const { return std::ranges::any_of(writer_.statement.problems, fills_by_position); }

  std::vector<Setting> settings_of(std::span<const plan::Assignment> assignments) {
    return listed(writer_, destination_, write_settings(writer_, destination_, assignments, true),
                  writer_.statement.span);
  }

  /// The assignments, with this row's cells in place of the columns of the rows.
  std::vector<Setting> settings_for(const std::vector<plan::ExprPtr>& row) {
    std::vector<plan::Assignment> assignments = insert_.assignments;
    for (plan::Assignment& assignment : assignments) {
      if (assignment.defaulted) continue;
      assignment.value = row[*plan::find_position(insert_.rows->columns, assignment.value->as<plan::ColumnRef>()->id)];
    }
    return settings_of(assignments);
  }

  ast::Statement of_values(const plan::Values& values) {
    Block rows;
    std::vector<Setting> first;
    for (const std::vector<plan::ExprPtr>& row : values.rows) {
      std::vector<Sql>& cells = rows.rows.emplace_back();
      if (is_by_position()) {
        for (const plan::ExprPtr& cell : row) cells.push_back(anchored(cell->span, plain_value(writer_, *cell)));
        continue;
      }
      const std::vector<Setting> settings = settings_for(row);
      cells = value_list(settings);
      if (rows.rows.size() == 1) first = settings;
      if (cells.size() != rows.rows.front().size())
        refuse(writer_.statement.span, "DEFAULT for an identity column in only some rows is not translated");
    }
    const bool is_list = rows.rows.size() == 1 || definition_syntax(writer_.to).multi_row_values;
    const ast::QueryPtr list = is_list ? values_of(writer_, rows.rows) : nullptr;
    rows.items.resize(rows.rows.front().size());
    return insert_statement(writer_, destination_, first, list ? list : render(writer_, rows, Use::Whole).query);
  }

  ast::Statement of_query() {
    if (is_by_position()) {
      return {ast::Insert{.table = object_name(destination_.name),
                          .columns = listed_names(),
                          .rows = write_query(writer_, *insert_.rows, Use::Result)}};
    }
    WithScope scope(writer_);
    // The stored values become one more projection, which joins the query's own where it can.
    Block block = select_all(writer_, *insert_.rows);
    const std::vector<Setting> settings = project_settings(block);
    const ast::QueryPtr rows = render(writer_, block, Use::Result).query;
    rows->with = scope.close();
    return insert_statement(writer_, destination_, settings, rows);
  }

  std::vector<Setting> project_settings(Block& block) {
    const auto settings_over_items = [&] {
      for (const Item& item : block.items) writer_.bindings[item.id] = {item.sql};
      return settings_of(insert_.assignments);
    };
    std::vector<Setting> settings = settings_over_items();
    const bool is_unchanged = std::ranges::equal(settings, block.items, [&](const Setting& setting, const Item& item) {
      return writer_.same(setting.value, item.sql);
    });
    if (is_unchanged) return settings;
    if (block.stage != Block::Stage::Items) {
      const Demand demand;
      Block outer;
      outer.from = close(writer_, block, "new_rows", {.alone = &demand}).sql;
      for (const Item& item : block.items) outer.items.push_back(item_for(writer_, item.id));
      block = std::move(outer);
      settings = settings_over_items();
    }
    block.items.clear();
    for (const Setting& setting : settings) block.items.push_back({.sql = setting.value});
    return settings;
  }

  std::vector<ast::Name> listed_names() const {
    std::vector<std::string> names;
    for (size_t i = 0; syntax() != nullptr && i < syntax()->columns.size(); ++i)
      names.push_back(spell(syntax()->columns[i], writer_.to));
    return name_list(names);
  }

  Writer& writer_;
  const plan::Insert& insert_ = *writer_.statement.as<plan::Insert>();
  Destination destination_;
};

}  // namespace

bool fills_by_position(const plan::Problem& problem) { return problem.cause == plan::Problem::Cause::UnknownOrder; }

Statements write_insert(Writer& writer, const ast::QualifiedName& table) { return InsertWriter(writer, table).write(); }

Statements write_update(Writer& writer, const ast::Update& syntax) {
  const plan::Update& update = *writer.statement.as<plan::Update>();
  if (update.from && !writer.offers(Construct::UpdateFrom)) return update_as_merge(writer, update, syntax);
  const Destination destination = write_destination(writer, update.target, syntax.target,
                                                    writer.offers(Construct::WrittenTableAlias), !update.from);
  const Block from = update.from ? write_joined(writer, *update.from) : Block{};
  const ast::Statement change =
      update_statement(writer, destination, write_settings(writer, destination, update.assignments, false), from.from,
                       both(from.where, condition(writer, update.where)));
  return returning_rows(writer, {change}, destination, update, &syntax);
}

Statements write_delete(Writer& writer, const ast::Delete& syntax) {
  const plan::Delete& deletion = *writer.statement.as<plan::Delete>();
  const Destination destination = write_destination(writer, deletion.target, syntax.target,
                                                    writer.offers(Construct::WrittenTableAlias), !deletion.from);
  const Block from = deletion.from ? write_joined(writer, *deletion.from) : Block{};
  const Sql where = both(from.where, condition(writer, deletion.where));
  const ast::Statement change = !deletion.from || writer.offers(Construct::DeleteUsing)
                                    ? delete_statement(writer, destination, from.from, where)
                                    : delete_statement(writer, destination, {}, exists(from.from, where));
  return returning_rows(writer, {change}, destination, deletion, &syntax);
}

}  // namespace mergelint::transpile
