#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "catalog/path.hpp"

namespace mergelint::script {

/// A map from table paths, which finds all that a partial name may mean without visiting other schemas' tables.
template <class Value>
class PathMap {
 public:
  using Entry = std::pair<const catalog::Path, Value>;

  PathMap() = default;
  PathMap(PathMap&&) noexcept = default;
  PathMap& operator=(PathMap&&) noexcept = default;

  Value& operator[](const catalog::Path& path) {
    const auto [entry, is_new] = values_.try_emplace(path);
    if (is_new) by_qualifiers_.emplace(qualifiers_of(path), &*entry);
    return entry->second;
  }

  /// Those for which catalog::may_be_same holds, in a fixed order.
  std::vector<const Entry*> fitting(const catalog::Path& wanted) const {
    std::vector<const Entry*> found;
    const auto add = [&](const Qualifiers& first, const auto& is_within) {
      for (auto at = by_qualifiers_.lower_bound(first); at != by_qualifiers_.end() && is_within(at->first); ++at) {
        if (catalog::may_be_same(at->second->first, wanted)) found.push_back(at->second);
      }
    };
    const Qualifiers own = qualifiers_of(wanted);
    if (own.first.empty()) {
      add({}, [](const Qualifiers&) { return true; });
      return found;
    }
    for (const std::string& schema : {own.first, std::string()}) {
      const auto in_schema = [&](const Qualifiers& other) { return other.first == schema; };
      add({schema, ""},
          [&](const Qualifiers& other) { return in_schema(other) && (own.second.empty() || other.second.empty()); });
      if (own.second.empty()) continue;
      add({schema, own.second},
          [&](const Qualifiers& other) { return in_schema(other) && other.second == own.second; });
    }
    return found;
  }

 private:
  /// The schema and the database; empty where they are not known.
  using Qualifiers = std::pair<std::string, std::string>;

  static Qualifiers qualifiers_of(const catalog::Path& path) {
    const auto part = [&](size_t back) {
      return path.size() < back || catalog::is_unknown_part(path[path.size() - back]) ? "" : path[path.size() - back];
    };
    return {part(2), part(3)};
  }

  std::map<catalog::Path, Value> values_;
  std::multimap<Qualifiers, const Entry*> by_qualifiers_;
};

}  // namespace mergelint::script
