#include "project/history/export_query.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "dialect/query_history.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::project::history {

std::string export_query(Dialect dialect, size_t days, const std::string& region) {
  const QueryHistory history = query_history(dialect);
  if (history.export_query.empty()) {
    std::vector<std::string_view> known;
    for (const Dialect each : all_dialects()) {
      if (!query_history(each).export_query.empty()) known.push_back(dialect_name(each));
    }
    throw InputError(fmt::format("the query history of {} is not read; --history takes the dialects {}",
                                 engine_name(dialect), fmt::join(known, ", ")));
  }
  if (!region.empty() && history.default_region.empty())
    throw InputError(fmt::format("{} does not keep its history by region; leave out --region", engine_name(dialect)));
  std::string place = to_lower(region.empty() ? history.default_region : region);
  if (place.starts_with("region-")) place.erase(0, place.find('-') + 1);
  if (!std::ranges::all_of(place, [](char c) { return is_letter(c) || is_digit(c) || c == '-'; }))
    throw InputError(fmt::format("--region takes a name such as eu or us-east1, not '{}'", region));
  return "-- Save the result as CSV or JSON, and give the file to mergelint cost --history.\n" +
         fmt::format(fmt::runtime(history.export_query), fmt::arg("days", days), fmt::arg("region", place));
}

}  // namespace mergelint::project::history
