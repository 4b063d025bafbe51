#include "catalog/table.hpp"

namespace mergelint::catalog {

std::optional<size_t> Table::find_column(std::string_view key) const {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].key == key) return i;
  }
  return std::nullopt;
}

std::optional<std::vector<size_t>> Table::find_columns(const std::vector<std::string>& column_keys) const {
  std::vector<size_t> indexes;
  for (const std::string& key : column_keys) {
    const std::optional<size_t> index = find_column(key);
    if (!index) return std::nullopt;
    indexes.push_back(*index);
  }
  return indexes;
}

Column& Table::infer_column(const std::string& column_name, const std::string& key) {
  if (const auto index = find_column(key)) return columns[*index];
  return columns.emplace_back(Column{.name = column_name, .key = key, .source = Column::Source::Inferred});
}

}  // namespace mergelint::catalog
