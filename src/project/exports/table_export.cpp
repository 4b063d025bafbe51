#include "project/exports/table_export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "dialect/lexicon.hpp"
#include "syntax/parse/parser.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::project {
namespace {

using catalog::Layout;

bool has_lower_case(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return c != to_upper(c); });
}

/// KEY_COLUMN_USAGE lists foreign keys too, and only a constraint's name tells its kind.
bool names_primary_key(std::string_view constraint) {
  const std::string name = to_lower(constraint);
  const bool is_foreign = name.starts_with("fk") || name.find("_fk") != std::string::npos;
  return !is_foreign && (name.ends_with("_pkey") || name.ends_with("_pk") || name.starts_with("pk_"));
}

Type type_of(const Record& record, CellStore& cells, Dialect dialect) {
  const std::string_view written = record.text(Field::DataType);
  const ast::Expr* cast =
      written.empty() ? nullptr : cells.expression(fmt::format("NULL::{}", written), record, dialect);
  if (cast == nullptr || cast->as<ast::Cast>() == nullptr) return {};
  const ast::TypeName& name = cast->as<ast::Cast>()->type;
  std::vector<int> arguments = name.arguments;
  const auto take = [&](Field field) {
    const auto size = record.count(field);
    const bool fits = size && *size >= 0 && *size <= std::numeric_limits<int>::max();
    if (fits && name.arguments.empty()) arguments.push_back(static_cast<int>(*size));
    return fits;
  };
  const TypeKind kind = named_type(dialect, name.name).kind;
  const bool is_sized_number = name.name == "number" || name.name == "numeric" || name.name == "decimal";
  if (kind == TypeKind::Text) take(Field::Length);
  if (kind == TypeKind::Timestamp || kind == TypeKind::Time) take(Field::TimePrecision);
  if (is_sized_number) {
    // An export without precision and scale leaves them unknown: the engine's default would be a guess.
    if (!take(Field::Precision) && arguments.empty()) return {TypeKind::Decimal};
    take(Field::Scale);
  }
  Type type = named_type(dialect, name.name, arguments);
  type.collation = record.text(Field::Collation);
  return type;
}

/// Reads a cluster key written as `LINEAR(a, b)`, `(a, b)` or `a, b`.
std::optional<Layout> layout_of(const Record& record, Field field, CellStore& cells, Dialect dialect) {
  const std::string_view written = record.text(field);
  if (written.empty()) return std::nullopt;
  const ast::Expr* key = cells.expression(fmt::format("({})", written), record, dialect);
  if (key == nullptr) record.fail(fmt::format("the clustering key {} cannot be read", written));
  Layout layout{Layout::Kind::Cluster, {}, record.origin};
  const auto* call = key->as<ast::Call>();
  const auto* row = key->as<ast::Operation>();
  if (call != nullptr && call->name.back().key == "linear") {
    for (const ast::Argument& part : call->arguments) layout.parts.push_back({part.value.get(), {}});
  } else if (row != nullptr && row->name == "row") {
    for (const ast::ExprPtr& part : row->operands) layout.parts.push_back({part.get(), {}});
  } else {
    layout.parts.push_back({key, {}});
  }
  for (Layout::Part& part : layout.parts) {
    const auto* column = part.expression->as<ast::Reference>();
    if (column != nullptr && column->parts.size() == 1) part = {nullptr, column->parts.front().key};
  }
  return layout;
}

}  // namespace

Span CellStore::sql(std::string_view text, const Record& record) {
  return fragments_.emplace_back(generated_text(text, record.origin))->whole();
}

const ast::Expr* CellStore::expression(std::string_view text, const Record& record, Dialect dialect) {
  const auto known = expressions_.find(text);
  if (known != expressions_.end()) return known->second.get();
  auto& parsed = expressions_[std::string(text)];
  try {
    parsed = syntax::parse_expression(sql(text, record), dialect);
  } catch (const SqlError&) {
    return nullptr;
  }
  return parsed.get();
}

ast::Name stored_name(std::string_view text, const Record& beside, Dialect dialect) {
  const bool bare = !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '$';
  });
  // Where an engine stores bare names in upper case, a schema in lower case shows that the file was typed or converted.
  const Field witness = beside.text(Field::Schema).empty() ? Field::Table : Field::Schema;
  bool folds = true;
  switch (lexicon(dialect).name_case) {
    case Lexicon::NameCase::Upper:
      folds = bare && (!has_lower_case(text) || has_lower_case(beside.text(witness)));
      break;
    case Lexicon::NameCase::Lower: folds = bare && text == to_lower(text); break;
    case Lexicon::NameCase::Ignored: break;
  }
  return {std::string(text), folds ? to_lower(text) : fmt::format("\"{}", text), !folds, false, beside.origin};
}

std::vector<std::string> columns_in(Span key, Dialect dialect) {
  const std::vector<syntax::Token> tokens = syntax::scan(key, dialect);
  std::vector<ast::Name> names;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const bool is_name = tokens[at].kind == syntax::TokenKind::Word || tokens[at].kind == syntax::TokenKind::QuotedName;
    const std::string_view before = at == 0 ? "(" : tokens[at - 1].span.text();
    if (is_name && (before == "(" || before == ",") && tokens[at + 1].span.text() != "(") {
      syntax::append_names(names, tokens[at], dialect);
    }
  }
  return transformed(names, [](const ast::Name& column) { return to_lower(column.text); });
}

void TableExport::add(const Record& record, CellStore& cells, Dialect dialect) {
  if (!origin_) origin_ = record.origin;
  is_view_ = is_view_ || to_lower(record.text(Field::TableKind)).find("view") != std::string::npos;
  if (const auto rows = record.count(Field::Rows)) rows_ = rows;
  if (!layout_ && !record.text(Field::ClusterKey).empty()) {
    layout_ = layout_of(record, Field::ClusterKey, cells, dialect);
    layout_columns_ = columns_in(cells.sql(record.text(Field::ClusterKey), record), dialect);
  }
  if (record.has(Field::MeasuredKey)) {
    Measurement measured{layout_of(record, Field::MeasuredKey, cells, dialect),
                         columns_in(cells.sql(record.text(Field::MeasuredKey), record), dialect),
                         {std::nullopt, record.count(Field::Partitions), record.number(Field::Depth), record.origin}};
    // A report on explicitly given columns shows the present order of the rows, not a cluster key that maintains it.
    if (measured.layout && record.call_arguments.find('(') != std::string::npos)
      measured.layout->kind = Layout::Kind::Ordered;
    measurements_.push_back(std::move(measured));
  }
  if (record.text(Field::Column).empty()) return;
  if (!record.text(Field::DataType).empty() || !(record.has(Field::KeyPosition) || record.has(Field::Constraint))) {
    add_column(record, cells, dialect);
  } else if (record.has(Field::KeyPosition) || names_primary_key(record.text(Field::Constraint))) {
    add_key_part(record, dialect);
  }
}

void TableExport::add_column(const Record& record, CellStore& cells, Dialect dialect) {
  ast::Name stored = stored_name(record.text(Field::Column), record, dialect);
  catalog::Column column{std::move(stored.text), std::move(stored.key), type_of(record, cells, dialect)};
  const bool lacks_scale = column.type.kind == TypeKind::Decimal && column.type.precision < 0;
  column.type_known = column.type.kind != TypeKind::Unknown && !lacks_scale;
  if (!record.truth(Field::Nullable).value_or(true)) column.not_null = catalog::Trust::Enforced;
  if (record.truth(Field::Identity).value_or(false)) column.identity = catalog::Column::Identity{};
  const auto expression = [&](Field field) {
    return record.text(field).empty() ? nullptr : cells.expression(record.text(field), record, dialect);
  };
  if (!column.identity) column.default_value = expression(Field::Default);
  column.computed = expression(Field::Computed);
  column.origin = record.origin;
  const bool partitions = record.truth(Field::PartitionColumn).value_or(false);
  columns_.push_back({std::move(column), record.count(Field::Position), record.count(Field::ClusterPosition),
                      partitions ? 0 : record.count(Field::PartitionPosition)});
}

/// SHOW PRIMARY KEYS and SHOW UNIQUE KEYS look alike, so neither is taken to rule out NULLs.
void TableExport::add_key_part(const Record& record, Dialect dialect) {
  const std::string constraint = to_lower(record.text(Field::Constraint));
  auto key = std::ranges::find(keys_, constraint, &catalog::Key::constraint_name);
  const auto trust =
      record.truth(Field::Enforced).value_or(false) ? catalog::Trust::Enforced : catalog::Trust::Unenforced;
  if (key == keys_.end()) key = keys_.insert(key, {{}, trust, false, true, constraint, record.origin});
  std::string column = stored_name(record.text(Field::Column), record, dialect).key;
  if (std::ranges::find(key->columns, column) == key->columns.end()) key->columns.push_back(std::move(column));
}

void TableExport::fill_from(const TableExport& other) {
  if (!origin_) origin_ = other.origin_;
  is_view_ = is_view_ || other.is_view_;
  if (columns_.empty()) columns_ = other.columns_;
  if (keys_.empty()) keys_ = other.keys_;
  if (!rows_) rows_ = other.rows_;
  if (!layout_) {
    layout_ = other.layout_;
    layout_columns_ = other.layout_columns_;
  }
  measurements_.insert(measurements_.end(), other.measurements_.begin(), other.measurements_.end());
}

catalog::TablePtr TableExport::table(const catalog::Path& path) const {
  auto table = std::make_shared<catalog::Table>();
  table->id = catalog::id_of(path);
  table->name = name;
  table->origin = origin_;
  table->keys = keys_;
  std::multimap<long long, const Column*> ordered;
  std::set<std::string_view> seen;
  for (const Column& column : columns_) {
    if (seen.insert(column.column.key).second) ordered.emplace(column.position.value_or(0), &column);
  }
  // A gap in the positions may be a row that was filtered out or cut off.
  bool has_gap = false;
  for (const auto& [position, column] : ordered) {
    table->columns.push_back(column->column);
    has_gap = has_gap || (column->position && static_cast<size_t>(position) != table->columns.size());
  }
  table->defined = !columns_.empty();
  table->open = columns_.empty() || has_gap || is_view_;
  table->statistics = {rows_, std::nullopt, std::nullopt, rows_ ? origin_ : Span{}};
  add_layouts(*table);
  return table;
}

void TableExport::add_layouts(catalog::Table& table) const {
  for (const auto& [kind, position] : {std::pair(Layout::Kind::Partition, &Column::partition_position),
                                       std::pair(Layout::Kind::Cluster, &Column::cluster_position)}) {
    std::map<long long, const catalog::Column*> parts;
    for (const Column& column : columns_) {
      if (column.*position) parts.emplace(*(column.*position), &column.column);
    }
    if (parts.empty()) continue;
    table.layouts.push_back({kind, {}, parts.begin()->second->origin});
    for (const auto& [place, column] : parts) table.layouts.back().parts.push_back({nullptr, column->key});
  }
  if (layout_) table.layouts.push_back(*layout_);
  for (const Measurement& measured : measurements_) {
    table.statistics.partitions = measured.statistics.partitions;
    // A depth holds only for the columns that were measured.
    if (table.layouts.empty() && measured.layout) {
      table.layouts.push_back(*measured.layout);
    } else if (measured.columns != layout_columns_) {
      continue;
    }
    table.statistics.average_depth = measured.statistics.average_depth;
    table.statistics.origin = measured.statistics.origin;
  }
}

}  // namespace mergelint::project
