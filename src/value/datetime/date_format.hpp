#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dialect/function_facts.hpp"
#include "value/datetime/datetime_text.hpp"

/// Dates and times by a format. All throw SqlError(Unsupported) for a format with an element that is not modelled.
namespace mergelint {

enum class FormatField {
  Year,
  Month,
  Day,
  Hour,
  Minute,
  Second,
  ShortYear,
  Hour12,
  Fraction,
  MonthName,
  DayName,
  Noon,
  Zone,
  Literal
};

struct FormatElement {
  std::string_view spelling;
  FormatField field;
  /// Digits of a number, or letters of a name; 0 for as many as it takes.
  int width = 2;
};

/// Each element's spelling is as the format has it.
std::vector<FormatElement> read_format(std::string_view format, FormatStyle style);
std::string format_datetime(int64_t micros, std::string_view format, FormatStyle style, Dialect dialect);
/// Nullopt if the text does not fit the format. Fields that the format lacks are those of 1970-01-01.
std::optional<WrittenTimestamp> parse_datetime(std::string_view text, std::string_view format, FormatStyle style);

/// By the formats other than ISO's that the engine tries when it is given none.
std::optional<WrittenTimestamp> parse_local_datetime(std::string_view text, Dialect dialect);

}  // namespace mergelint
