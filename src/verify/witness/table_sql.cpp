#include "verify/witness/table_sql.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "dialect/definition.hpp"
#include "syntax/ast/ast.hpp"
#include "syntax/print/style.hpp"
#include "text/ascii.hpp"
#include "verify/inputs/stream_changes.hpp"
#include "verify/sandbox.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t line_width = 110;

std::string listed(const std::vector<std::string>& items, size_t lead) {
  std::string line = fmt::format("{}", fmt::join(items, ", "));
  return lead + line.size() <= line_width ? line : fmt::format("\n  {}", fmt::join(items, ",\n  "));
}

bool draws_from_sequence(const catalog::Column& column) {
  if (column.identity) return true;
  const std::string text = column.default_value ? to_lower(column.default_value->span.text()) : "";
  return text.find("nextval") != std::string::npos || text.find("next value") != std::string::npos;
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

  const std::string& name() const { return name_; }

  std::string create() const {
    std::string sql;
    std::vector<std::string> parts;
    parts.reserve(columns_.size());
    for (const size_t i : columns_) parts.push_back(definition(i, sql));
    for (const catalog::Key& key : table_.keys) {
      std::vector<std::string> names;
      for (const std::string& part : key.columns) {
        if (const auto i = table_.find_column(part)) names.push_back(column_name(*i));
      }
      if (key.trust != catalog::Trust::Enforced || names.size() != key.columns.size()) continue;
      parts.push_back(fmt::format("{} ({})", key.primary ? "PRIMARY KEY" : "UNIQUE", fmt::join(names, ", ")));
    }
    for (const catalog::Check& check : table_.checks) {
      if (check.enforced) parts.push_back(fmt::format("CHECK ({})", check.condition->span.text()));
    }
    return fmt::format("{}CREATE TABLE {} ({});\n", sql, name_, listed(parts, name_.size() + 16));
  }

  std::string insert(const engine::Rows& rows) const {
    std::string sql;
    std::vector<std::string> tuples;
    for (size_t row = 0; row < rows.size(); ++row) {
      std::vector<std::string> cells;
      cells.reserve(columns_.size());
      for (const size_t i : columns_) cells.push_back(literal(rows[row], i));
      const bool holds_json =
          std::ranges::any_of(columns_, [&](size_t i) { return table_.columns[i].type.kind == TypeKind::Variant; });
      if (holds_json && !syntax_.json_in_values) {
        sql += fmt::format("INSERT INTO {} SELECT {};\n", name_, fmt::join(cells, ", "));
      } else if (!syntax_.multi_row_values) {
        sql += fmt::format("INSERT INTO {} VALUES ({});\n", name_, fmt::join(cells, ", "));
      } else {
        tuples.push_back(fmt::format("({})", fmt::join(cells, ", ")));
      }
    }
    if (tuples.empty()) return sql;
    const std::string values = listed(tuples, name_.size() + 20);
    return fmt::format("INSERT INTO {} VALUES{}{};\n", name_, values[0] == '\n' ? "" : " ", values);
  }

  /// `others` are all the rows that the table ever holds, which the WHERE must tell `row` from.
  std::string remove(engine::Row row, const engine::Rows& others) const {
    return fmt::format("DELETE FROM {} WHERE {};\n", name_, identify(row, others));
  }

  std::string update(engine::Row from, engine::Row to, const engine::Rows& others) const {
    std::vector<std::string> assignments;
    for (const size_t i : columns_) {
      if (from[i] != to[i]) assignments.push_back(fmt::format("{} = {}", column_name(i), literal(to, i)));
    }
    return fmt::format("UPDATE {} SET {} WHERE {};\n", name_, fmt::join(assignments, ", "), identify(from, others));
  }

 private:
  std::string column_name(size_t i) const {
    const catalog::Column& column = table_.columns[i];
    if (column.source == catalog::Column::Source::Rest || table_.kind == catalog::Table::Kind::Stage)
      return column.name;
    return syntax::spell_name(column.name, column.key, dialect_);
  }

  std::string literal(engine::Row row, size_t i) const { return sql_literal(dialect_, row[i], table_.columns[i].type); }

  /// Adds to `first` what must be created before the table.
  std::string definition(size_t i, std::string& first) const {
    const catalog::Column& column = table_.columns[i];
    std::string sql = fmt::format("{} {}", column_name(i), type_sql(dialect_, column.type));
    if (draws_from_sequence(column)) {
      if (syntax_.next_value.empty()) return sql;
      const std::string sequence = fmt::format("{}_{}_seq", plain_name(name_), plain_name(column.name));
      const catalog::Column::Identity identity = column.identity.value_or(catalog::Column::Identity{});
      first += create_sequence_sql(sequence, identity.start, identity.step);
      sql += " DEFAULT " + fmt::format(fmt::runtime(syntax_.next_value), sequence);
    } else if (column.default_value) {
      sql += fmt::format(" DEFAULT {}", column.default_value->span.text());
    }
    return column.not_null == catalog::Trust::Enforced && !column.computed ? sql + " NOT NULL" : sql;
  }

  std::string identify(engine::Row row, const engine::Rows& others) const {
    std::vector<std::string> tests;
    for (const size_t i : columns_) {
      bool tells = i == columns_[0];
      for (size_t other = 0; other < others.size(); ++other) tells = tells || others[other][i] != row[i];
      if (tells) tests.push_back(column_name(i) + (row[i].is_null() ? " IS NULL" : " = " + literal(row, i)));
    }
    return fmt::format("{}", fmt::join(tests, " AND "));
  }

  const catalog::Table& table_;
  std::string name_;
  Dialect dialect_;
  DefinitionSyntax syntax_;
  std::vector<size_t> columns_;
};

/// The stream's rows in the columns of its table. Columns that the stream lacks are taken from `model`.
engine::Rows as_rows_of(const catalog::Table& base, const Example::Table& stream, const engine::Rows& harness) {
  engine::Rows rows(base.columns.size());
  for (size_t row = 0; row < stream.rows.size(); ++row) {
    const std::span<Value> cells = rows.add();
    for (size_t i = 0; i < cells.size(); ++i) {
      if (const auto same = stream.table->find_column(base.columns[i].key)) {
        cells[i] = stream.rows[row][*same];
      } else if (!harness.empty()) {
        cells[i] = harness[0][i];
      }
    }
  }
  return rows;
}

/// `base` is the example's own copy of the stream's table, if it has one.
std::string history_sql(const Example::Table& stream, const Example::Table* base, const TableNamer& name_of,
                        Dialect dialect) {
  const ChangeColumns columns = *change_columns(*stream.table);
  const catalog::Table& shape = base ? *base->table : *stream.table;
  const std::string name = name_of(*stream.table);
  const TableWriter writer(
      shape, stream.table->stream_of ? name_of(*stream.table->stream_of) : plain_name(name) + "_table", true, dialect);
  engine::Rows untouched = base ? base->rows : engine::Rows(shape.columns.size());
  const engine::Rows changes = as_rows_of(shape, stream, untouched);
  engine::Rows all = changes;
  for (size_t row = 0; row < untouched.size(); ++row) all.add(untouched[row]);

  engine::Rows old(changes.width());
  engine::Rows inserted(changes.width());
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
    for (size_t i = 0; i < untouched.size(); ++i) {
      if (engine::compare_rows(untouched[i], changes[row]) != 0) continue;
      untouched = without_rows(untouched, i);
      break;
    }
  }
  return fmt::format("{}{}{}CREATE STREAM {} ON TABLE {}{};\n{}{}{}", writer.create(), writer.insert(untouched),
                     writer.insert(old), name, writer.name(), stream.table->append_only ? " APPEND_ONLY = TRUE" : "",
                     deletes, updates, writer.insert(inserted));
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

std::string create_sequence_sql(std::string_view name, long long start, long long step) {
  const Int128 next = Int128{start} + Int128{step} * used_sequence_values;
  return fmt::format("CREATE SEQUENCE {} START WITH {} INCREMENT BY {};\n", name, to_text(Value::decimal({next, 0})),
                     step);
}

std::string create_tables_sql(const Example& example, const TableNamer& name_of, Dialect dialect) {
  // `SELECT *` must give as many columns on both sides of a UNION.
  const bool keeps_rest = std::ranges::any_of(example.tables, [](const Example::Table& each) {
    return std::ranges::any_of(
        each.shown, [&](size_t i) { return each.table->columns[i].source == catalog::Column::Source::Rest; });
  });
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
