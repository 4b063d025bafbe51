#include "plan/binder/scope.hpp"

#include <algorithm>

#include "plan/binder/inference.hpp"
#include "text/ranges.hpp"

namespace mergelint::plan {

bool is_open(const StarSource& star_source) {
  return std::ranges::any_of(star_source, [](const InferredTable* inferred) { return inferred->is_open(); });
}

std::vector<ColumnId> Bound::column_ids() const { return transformed(columns, &Visible::id); }

bool Range::is_open() const { return std::ranges::any_of(star_sources, plan::is_open); }

Range::Matches Range::find(const std::string& key) const {
  constexpr size_t worth_an_index = 48;
  const auto add = [](Matches& matches, size_t index) {
    if (matches.count++ == 0) matches.first = index;
  };
  if (columns.size() < worth_an_index) {
    Matches found;
    const char initial = key[0];
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].key[0] == initial && columns[i].key == key) add(found, i);
    }
    return found;
  }
  if (!index_) {
    auto index = std::make_shared<std::unordered_map<std::string, Matches>>(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) add((*index)[columns[i].key], i);
    index_ = std::move(index);
  }
  const auto found = index_->find(key);
  return found == index_->end() ? Matches{} : found->second;
}

}  // namespace mergelint::plan
