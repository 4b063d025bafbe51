#include "verify/witness/table_sql.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "dialect/definition.hpp"
#include "syntax/outline/signs.hpp"
#include "syntax/print/build.hpp"
#include "text/ascii.hpp"
#include "verify/inputs/constraints.hpp"
#include "verify/inputs/element_type.hpp"
#include "verify/inputs/stream_changes.hpp"
#include "verify/sandbox.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {

namespace {

bool is_numbered(const catalog::Column& column, Dialect dialect) {
  const Span text = column.default_value != nullptr ? column.default_value->span : Span();
  return column.identity || (text && syntax::draws_from_sequence(text, dialect));
}

/// One table, in the columns that its SQL has.
class TableWriter {
 public:
  TableWriter(const catalog::Table& table, std::string name, bool keeps_rest, Dialect dialect)
      : table_(table), name_(std::move(name)), dialect_(dialect), syntax_(definition_syntax(dialect)) {
    const std::optional<ChangeColumns> changes = change_columns(table);
    for (size_t i = 0; i < table.columns.size(); ++i) {
      const bool is_rest = table.columns[i].source == catalog::Column::Source::Rest;
      if (!(changes && changes->holds(i)) && !is_rest) columns_.push_back(i);
    }
    for (size_t i = 0; i < table.columns.size(); ++i) {
      if (table.columns[i].source == catalog::Column::Source::Rest && (keeps_rest || columns_.empty()))
        columns_.push_back(i);
    }
  }

  ast::QualifiedName name() const { return build::qualified(build::verbatim_name(name_)); }

  std::string create() const {
    using Kind = ast::Constraint::Kind;
    std::string sql;
    ast::CreateTable created{name()};
    for (const size_t i : columns_) created.columns.push_back(definition(i, sql));
    for (const catalog::Key& key : table_.keys) {
      ast::Constraint unique{key.primary ? Kind::PrimaryKey : Kind::Unique};
      for (const size_t i : key_columns(table_, key)) unique.columns.push_back(column_name(i));
      if (key.trust == catalog::Trust::Enforced && unique.columns.size() == key.columns.size())
        created.constraints.push_back(std::move(unique));
    }
    for (const catalog::Check& check : table_.checks) {
      if (check.enforced) created.constraints.push_back({.kind = Kind::Check, .check = as_written(*check.condition)});
    }
    return sql + statement_sql({std::move(created)}, dialect_);
  }

  std::string insert(const engine::Rows& rows) const {
    const bool selects = !syntax_.json_in_values && std::ranges::any_of(columns_, [&](size_t i) {
      return table_.columns[i].type.kind == TypeKind::Variant;
    });
    std::string sql;
    ast::Values values;
    const auto add = [&](ast::QueryPtr query) {
      sql += statement_sql({ast::Insert{.table = name(), .rows = std::move(query)}}, dialect_);
    };
    for (size_t row = 0; row < rows.size(); ++row) {
      build::Exprs& cells = values.rows.emplace_back();
      for (const size_t i : columns_) cells.push_back(literal(rows[row], i));
      if (selects) {
        std::vector<ast::SelectItem> items;
        for (const ast::ExprPtr& cell : cells) items.push_back({cell});
        add(build::select(std::move(items)));
      } else if (!syntax_.multi_row_values || row + 1 == rows.size()) {
        add(build::query(std::exchange(values, {})));
      }
    }
    return sql;
  }

  /// `others` are all the rows that the table ever holds, which the WHERE must tell `row` from.
  std::string remove(engine::Row row, const engine::Rows& others) const {
    return statement_sql({ast::Delete{.target = *build::table(name()), .where = identify(row, others)}}, dialect_);
  }

  std::string update(engine::Row from, engine::Row to, const engine::Rows& others) const {
    ast::Update change{.target = *build::table(name()), .where = identify(from, others)};
    for (const size_t i : columns_) {
      if (from[i] != to[i]) change.assignments.push_back({{build::qualified(column_name(i))}, literal(to, i)});
    }
    return statement_sql({std::move(change)}, dialect_);
  }

 private:
  /// Its span covers any brackets that it needs where it stood.
  static ast::ExprPtr as_written(const ast::Expr& expr) { return build::verbatim(expr.span, ast::Precedence::Atom); }

  ast::Name column_name(size_t i) const {
    const catalog::Column& column = table_.columns[i];
    if (column.source == catalog::Column::Source::Rest || table_.kind == catalog::Table::Kind::Stage)
      return build::verbatim_name(column.name);
    return build::name(column.name, column.key);
  }

  ast::ExprPtr literal(engine::Row row, size_t i) const {
    const catalog::Column& column = table_.columns[i];
    ast::ExprPtr value = build::constant(dialect_, row[i], column.type);
    // An array of no items, or of NULLs, has no type of its own.
    return element_type(column, dialect_).kind == TypeKind::Unknown ? value : build::cast(value, declared_type(column));
  }

  ast::TypeName declared_type(const catalog::Column& column) const {
    const Type element = element_type(column, dialect_);
    return build::type(element.kind == TypeKind::Unknown ? type_sql(dialect_, column.type)
                                                         : type_sql(dialect_, element) + "[]");
  }

  /// Adds to `first` what must be created before the table.
  ast::ColumnDef definition(size_t i, std::string& first) const {
    const catalog::Column& column = table_.columns[i];
    ast::ColumnDef defined{column_name(i), declared_type(column)};
    if (is_numbered(column, dialect_)) {
      if (syntax_.next_value.empty()) return defined;
      const std::string sequence = fmt::format("{}_{}_seq", plain_name(name_), plain_name(column.name));
      const catalog::Column::Identity identity = column.identity.value_or(catalog::Column::Identity{});
      first += create_sequence_sql(sequence, identity.start, identity.step, dialect_);
      defined.default_value = build::verbatim(fmt::format(fmt::runtime(syntax_.next_value), sequence));
    } else if (column.default_value) {
      defined.default_value = as_written(*column.default_value);
    }
    defined.not_null = column.not_null == catalog::Trust::Enforced && !column.computed;
    return defined;
  }

  ast::ExprPtr identify(engine::Row row, const engine::Rows& others) const {
    build::Exprs tests;
    for (const size_t i : columns_) {
      bool tells = i == columns_[0];
      for (size_t other = 0; other < others.size(); ++other) tells = tells || others[other][i] != row[i];
      const ast::ExprPtr column = build::column(column_name(i));
      if (tells) tests.push_back(row[i].is_null() ? build::is_null(column) : build::equal(column, literal(row, i)));
    }
    return build::all_of(tests);
  }

  const catalog::Table& table_;
  std::string name_;
  Dialect dialect_;
  DefinitionSyntax syntax_;
  std::vector<size_t> columns_;
};

/// `base` is the example's own copy of the stream's table, if it has one.
std::string history_sql(const Example::Table& stream, const Example::Table* base, const TableNamer& name_of,
                        Dialect dialect) {
  const ChangeColumns columns = *change_columns(*stream.table);
  const catalog::Table& shape = base ? *base->table : *stream.table;
  const std::string name = name_of(*stream.table);
  const TableWriter writer(
      shape, stream.table->stream_of ? name_of(*stream.table->stream_of) : plain_name(name) + "_table", true, dialect);
  const engine::Rows stored = base ? base->rows : engine::Rows(shape.columns.size());
  const engine::Rows changes = rows_by_name(stream, shape, stored.empty() ? engine::Row() : stored[0]);
  engine::Rows all = changes;
  for (size_t row = 0; row < stored.size(); ++row) all.add(stored[row]);

  engine::Rows old(changes.width());
  engine::Rows inserted(changes.width());
  engine::Rows written(changes.width());
  std::string deletes;
  std::string updates;
  for (size_t row = 0; row < changes.size(); ++row) {
    if (columns.pair_at(stream.rows, row)) {
      old.add(changes[row]);
      updates += writer.update(changes[row], changes[row + 1], all);
      ++row;
    } else if (columns.deletes(stream.rows[row])) {
      old.add(changes[row]);
      deletes += writer.remove(changes[row], all);
      continue;
    } else {
      inserted.add(changes[row]);
    }
    written.add(changes[row]);
  }
  const ast::CreateStream created{.name = build::qualified(build::verbatim_name(name)),
                                  .on = writer.name(),
                                  .append_only = stream.table->append_only};
  return writer.create() + writer.insert(rows_not_in(stored, written)) + writer.insert(old) +
         statement_sql({created}, dialect) + deletes + updates + writer.insert(inserted);
}

/// It is then kept in all tables, as `SELECT *` must give as many columns on both sides of a UNION.
bool shows_rest(const Example& example) {
  return std::ranges::any_of(example.tables, [](const Example::Table& each) {
    return std::ranges::any_of(
        each.shown, [&](size_t i) { return each.table->columns[i].source == catalog::Column::Source::Rest; });
  });
}

}  // namespace

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const char c : name) {
    if (is_letter(c) || is_digit(c)) {
      plain += to_lower(c);
    } else if (!plain.empty() && plain.back() != '_') {
      plain += '_';
    }
  }
  if (plain.ends_with('_')) plain.pop_back();
  return plain.empty() || is_digit(plain[0]) ? "t" + plain : plain;
}

std::string statement_sql(const ast::Statement& statement, Dialect dialect) {
  constexpr size_t line_width = 110;
  const std::string line = syntax::print(statement, dialect, syntax::Lines::One);
  return (line.size() <= line_width ? line : syntax::print(statement, dialect)) + ";\n";
}

std::string create_sequence_sql(std::string_view name, long long start, long long step, Dialect dialect) {
  using Limits = std::numeric_limits<long long>;
  const auto next = static_cast<long long>(
      std::clamp<Int128>(Int128{start} + Int128{step} * used_sequence_values, Limits::min(), Limits::max()));
  return statement_sql({ast::CreateSequence{build::qualified(build::name(name)), {}, next, step}}, dialect);
}

std::string change_tables_sql(const Example& before, const Example& after, const TableNamer& name_of, Dialect dialect) {
  std::string sql;
  for (size_t i = 0; i < after.tables.size(); ++i) {
    const engine::Rows& old = before.tables[i].rows;
    const Example::Table& now = after.tables[i];
    const TableWriter writer(*now.table, name_of(*now.table), shows_rest(after), dialect);
    const engine::Rows gone = rows_not_in(old, now.rows);
    for (size_t row = 0; row < gone.size(); ++row) sql += writer.remove(gone[row], old);
    sql += writer.insert(rows_not_in(now.rows, old));
  }
  return sql;
}

std::string create_tables_sql(const Example& example, const TableNamer& name_of, Dialect dialect) {
  const bool keeps_rest = shows_rest(example);
  const auto base_of = [&](const Example::Table& each) {
    return each.table->stream_of ? example.find(each.table->stream_of->id) : nullptr;
  };
  std::string sql;
  for (const Example::Table& each : example.tables) {
    if (change_columns(*each.table)) {
      sql += history_sql(each, base_of(each), name_of, dialect);
    } else if (std::ranges::find(example.tables, &each, base_of) == example.tables.end()) {
      const TableWriter writer(*each.table, name_of(*each.table), keeps_rest, dialect);
      sql += writer.create();
      sql += writer.insert(each.rows);
    }
  }
  return sql;
}

}  // namespace mergelint::verify
