#include "catalog/column_names.hpp"

#include <algorithm>
#include <initializer_list>

#include "text/ascii.hpp"

namespace mergelint::catalog {

TypeKind kind_by_name(std::string_view name) {
  const std::string lower = "_" + to_lower(name);
  const auto ends_in = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](std::string_view ending) { return lower.ends_with(ending); });
  };
  if (ends_in({"_at", "_ts", "time", "timestamp", "_dttm", "_hour", "_minute", "_created", "_updated", "_modified"}))
    return TypeKind::Timestamp;
  if (ends_in({"date", "_dt", "_day", "_on", "_week", "_month", "_quarter"})) return TypeKind::Date;
  if (lower.starts_with("_is_") || lower.ends_with("$isupdate")) return TypeKind::Boolean;
  if (ends_in({"id", "key", "_no", "_num", "count", "amount", "qty", "quantity", "price", "total", "version", "_year",
               "_number", "_index", "_seq", "_amt", "_cost", "_score"})) {
    return TypeKind::Integer;
  }
  return TypeKind::Text;
}

}  // namespace mergelint::catalog
