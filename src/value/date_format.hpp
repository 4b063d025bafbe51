#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "dialect/function_facts.hpp"
#include "value/datetime_text.hpp"

/// Dates and times by a format. Both throw SqlError(Unsupported) for a format with an element that is not modelled.
namespace mergelint {

std::string format_datetime(int64_t micros, std::string_view format, FormatStyle style, Dialect dialect);
/// Nullopt if the text does not fit the format. Fields that the format lacks are those of 1970-01-01.
std::optional<WrittenTimestamp> parse_datetime(std::string_view text, std::string_view format, FormatStyle style);

/// By the formats other than ISO's that the engine tries when it is given none.
std::optional<WrittenTimestamp> parse_local_datetime(std::string_view text, Dialect dialect);

}  // namespace mergelint
