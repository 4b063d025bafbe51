#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"
#include "project/exports/record.hpp"

namespace mergelint::project {

/// Keeps the SQL in an export's cells, and its trees, alive.
class CellStore {
 public:
  /// The text as SQL that points back at its record.
  Span sql(std::string_view text, const Record& record);
  /// Parses each text once. Null if it is not an expression.
  const ast::Expr* expression(std::string_view text, const Record& record, Dialect dialect);

 private:
  std::vector<std::shared_ptr<const Fragment>> fragments_;
  std::map<std::string, std::shared_ptr<const ast::Expr>, std::less<>> expressions_;
};

/// A name as a catalog stores it. `beside` is its table's row, which shows whether the export kept letter case.
ast::Name stored_name(std::string_view text, const Record& beside, Dialect dialect);

/// The columns that a clustering key reads, in order and in lower case, however the key is spelled.
std::vector<std::string> columns_in(Span key, Dialect dialect);

/// All that the exports say of one table.
class TableExport {
 public:
  /// Throws InputError for a cell that cannot be read.
  void add(const Record& record, CellStore& cells, Dialect dialect);
  /// Takes what the other knows and this does not.
  void fill_from(const TableExport& other);
  catalog::TablePtr table(const catalog::Path& path) const;
  /// What columns_in gives for its clustering key.
  const std::vector<std::string>& key_columns() const { return layout_columns_; }

  std::string name;

 private:
  struct Column {
    catalog::Column column;
    std::optional<long long> position;
    std::optional<long long> cluster_position;
    std::optional<long long> partition_position;
  };
  struct Measurement {
    std::optional<catalog::Layout> layout;
    std::vector<std::string> columns;
    catalog::Statistics statistics;
  };

  void add_column(const Record& record, CellStore& cells, Dialect dialect);
  void add_key_part(const Record& record, Dialect dialect);
  void add_layouts(catalog::Table& table) const;

  Span origin_;
  bool is_view_ = false;
  std::vector<Column> columns_;
  std::vector<catalog::Key> keys_;
  std::optional<catalog::Layout> layout_;
  std::vector<std::string> layout_columns_;
  std::optional<long long> rows_;
  std::vector<Measurement> measurements_;
};

}  // namespace mergelint::project
