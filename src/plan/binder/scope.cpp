#include "plan/binder/scope.hpp"

#include <algorithm>

#include "plan/binder/inference.hpp"

namespace mergelint::plan {

bool is_open(const Passage& passage) {
  return std::any_of(passage.begin(), passage.end(), [](const Sketch* sketch) { return sketch->is_open(); });
}

bool Range::is_open() const { return std::any_of(passages.begin(), passages.end(), plan::is_open); }

std::vector<size_t> Range::find(const std::string& key) const {
  constexpr size_t worth_an_index = 48;
  std::vector<size_t> found;
  if (columns.size() < worth_an_index) {
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].key == key) found.push_back(i);
    }
    return found;
  }
  for (size_t i = index_.size(); i < columns.size(); ++i) index_.emplace(columns[i].key, i);
  for (auto [entry, end] = index_.equal_range(key); entry != end; ++entry) found.push_back(entry->second);
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace mergelint::plan
