#include "catalog/table.hpp"

namespace mergelint::catalog {

std::optional<size_t> Table::find_column(std::string_view key) const {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].key == key) return i;
  }
  return std::nullopt;
}

}  // namespace mergelint::catalog
