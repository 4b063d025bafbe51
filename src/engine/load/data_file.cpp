#include "engine/load/data_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/load/cells.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/csv.hpp"
#include "value/errors.hpp"

namespace mergelint::engine {
namespace {

std::vector<std::string> column_names(const catalog::Table& table) {
  std::vector<std::string> names;
  for (const catalog::Column& column : table.columns) {
    if (column.computed == nullptr) names.push_back(column.name);
  }
  return names;
}

bool is_empty(const Records::Column& column) { return std::ranges::all_of(column.cells, &Value::is_null); }

/// `Unit price` becomes `Unit_price`, which a script can write without quotes.
std::string plain_identifier(std::string_view heading) {
  std::string name;
  for (const char c : heading) {
    const bool is_mark = static_cast<unsigned char>(c) < 0x80U && !is_letter(c) && !is_digit(c) && c != '_';
    if (!is_mark) name += c;
    if (is_mark && !name.empty() && name.back() != '_') name += '_';
  }
  if (name.ends_with('_') && !heading.ends_with('_')) name.pop_back();
  return name.empty() || is_digit(name[0]) ? "_" + name : name;
}

class Loader {
 public:
  Loader(Session& session, Dialect dialect, const ast::QualifiedName& name, const SourceFile& file)
      : session_(session),
        dialect_(dialect),
        file_(file),
        table_(session.catalog()->find(name)),
        records_(read_records(file, column_names(*table_))),
        cells_(records_, dialect) {}

  Loaded load() {
    if (table_->kind != catalog::Table::Kind::Table) fail(1, fmt::format("{} is not a table", table_->name));
    if (records_.title_rows > 0) note("took this line as the header, and passed over what stands above it");
    drop_unnamed_columns();
    if (table_->defined) {
      match_columns();
    } else {
      invent_table();
    }
    const Rows rows = typed_rows();
    if (!table_->defined) table_ = session_.create(std::move(invented_));
    const Result result = session_.insert(table_, targets_, rows);
    if (result.error) throw InputError(fmt::format("{}: {}; nothing was loaded", file_.path(), result.error->what()));
    return {table_, result.inserted, std::move(notes_)};
  }

 private:
  [[noreturn]] void fail(int line, std::string_view problem) const {
    throw InputError(fmt::format("{}:{}: {}; nothing was loaded", file_.path(), line, problem));
  }

  [[noreturn]] void fail(const BadCell& cell, std::string_view column) const {
    fail(records_.lines[cell.record], fmt::format("column {}: {}", column, cell.problem));
  }

  void note(int line, std::string_view text) { notes_.push_back(fmt::format("{}:{}: {}", file_.path(), line, text)); }
  void note(std::string_view text) { note(records_.header_line, text); }

  void drop_unnamed_columns() {
    std::erase_if(records_.columns,
                  [](const Records::Column& column) { return column.name.empty() && is_empty(column); });
  }

  void invent_table() {
    if (records_.columns.empty()) fail(1, fmt::format("there are no column names, and no DDL for {}", table_->name));
    invented_ = {.id = table_->id, .name = table_->name, .defined = true, .open = false};
    for (const Records::Column& column : records_.columns) {
      targets_.push_back(invented_.columns.size());
      invented_.columns.push_back(invent_column(column));
    }
  }

  catalog::Column invent_column(const Records::Column& column) {
    // A heading of no-break spaces spells no name.
    const ast::QualifiedName spelled = syntax::parse_name(plain_identifier(column.name), dialect_);
    if (column.name.empty() || spelled.empty())
      fail(records_.header_line, fmt::format("column {} has values but no name", targets_.size()));
    const ast::Name& name = spelled.last();
    if (invented_.find_column(name.key)) fail(records_.header_line, fmt::format("two columns are named {}", name.text));
    if (name.text != column.name)
      note(fmt::format("the column {} is named {}", quoted_excerpt(column.name), name.text));
    try {
      const Type type = cells_.infer_type(column.cells);
      if (const std::optional<size_t> stray =
              type.kind == TypeKind::Text ? cells_.stray_text(column.cells) : std::nullopt) {
        note(records_.lines[*stray],
             fmt::format("{} makes {} a column of text", quoted_excerpt(to_text(column.cells[*stray])), name.text));
      }
      return {name.text, name.key, type, true};
    } catch (const BadCell& cell) {
      fail(cell, column.name);
    }
  }

  /// The table's column for a heading. An exact name is preferred, so that `a_b` and `ab` can both be loaded.
  std::optional<size_t> target_of(const std::string& heading) const {
    std::optional<size_t> loose;
    for (size_t i = 0; i < table_->columns.size(); ++i) {
      const catalog::Column& column = table_->columns[i];
      if (column.computed != nullptr) continue;
      if (column.name == heading) return i;
      if (equals_ignoring_case(column.name, heading) || (!loose && loose_name(column.name) == loose_name(heading)))
        loose = i;
    }
    return loose;
  }

  /// The table's only variant column, into which whole JSON records are loaded; nullopt if that does not apply.
  std::optional<size_t> document_column() const {
    const auto is_variant = [](const catalog::Column& column) { return column.type.kind == TypeKind::Variant; };
    if (records_.documents.empty() || std::ranges::count_if(table_->columns, is_variant) != 1) return std::nullopt;
    const auto index = static_cast<size_t>(std::ranges::find_if(table_->columns, is_variant) - table_->columns.begin());
    return targets_.empty() ? std::optional(index) : std::nullopt;
  }

  void match_columns() {
    std::vector<Records::Column> matched;
    std::vector<std::string> unused;
    for (Records::Column& column : records_.columns) {
      const std::optional<size_t> target = target_of(column.name);
      if (!target) {
        unused.push_back(quoted_excerpt(column.name));
        continue;
      }
      if (std::ranges::count(targets_, *target) > 0) {
        fail(records_.header_line, fmt::format("two columns stand for {}", table_->columns[*target].name));
      }
      targets_.push_back(*target);
      matched.push_back(std::move(column));
    }
    records_.columns = std::move(matched);
    if (const std::optional<size_t> target = document_column()) {
      targets_.push_back(*target);
      records_.columns.push_back({table_->columns[*target].name, records_.documents});
    } else if (targets_.empty() && (!unused.empty() || !records_.lines.empty())) {
      fail(records_.header_line, fmt::format("expected the names of columns of {} ({}), but found {}", table_->name,
                                             fmt::join(column_names(*table_), ", "), fmt::join(unused, ", ")));
    } else {
      note_differences(unused);
    }
  }

  void note_differences(const std::vector<std::string>& unused) {
    if (!unused.empty())
      note(fmt::format("not loaded, as {} has no such column: {}", table_->name, fmt::join(unused, ", ")));
    std::vector<std::string> absent;
    for (size_t i = 0; i < table_->columns.size(); ++i) {
      const catalog::Column& column = table_->columns[i];
      const bool fills_itself = column.default_value != nullptr || column.computed != nullptr || column.identity;
      if (!fills_itself && std::ranges::count(targets_, i) == 0) absent.push_back(column.name);
    }
    if (!absent.empty() && !records_.lines.empty())
      note(fmt::format("left NULL, as the file lacks them: {}", fmt::join(absent, ", ")));
  }

  std::vector<Value> typed_cells(const Records::Column& source, const catalog::Column& target) const {
    try {
      std::vector<Value> values = cells_.read(source.cells, target.type);
      const auto null = std::ranges::find_if(values, &Value::is_null);
      if (null == values.end() || target.not_null != catalog::Trust::Enforced) return values;
      throw BadCell{static_cast<size_t>(null - values.begin()), "it is NOT NULL, but has no value here"};
    } catch (const BadCell& cell) {
      fail(cell, source.name);
    }
  }

  Rows typed_rows() {
    const catalog::Table& table = table_->defined ? *table_ : invented_;
    Rows rows(targets_.size(), records_.lines.size());
    for (size_t i = 0; i < targets_.size(); ++i) {
      std::vector<Value> values = typed_cells(records_.columns[i], table.columns[targets_[i]]);
      for (size_t row = 0; row < values.size(); ++row) rows.edit(row)[i] = std::move(values[row]);
    }
    return rows;
  }

  Session& session_;
  Dialect dialect_;
  const SourceFile& file_;
  catalog::TablePtr table_;
  Records records_;
  CellReader cells_;
  catalog::Table invented_;
  /// For each column of the records, its place in the table.
  std::vector<size_t> targets_;
  std::vector<std::string> notes_;
};

}  // namespace

Loaded load_data_file(Session& session, Dialect dialect, const ast::QualifiedName& name, const SourceFile& file) {
  return Loader(session, dialect, name, file).load();
}

}  // namespace mergelint::engine
