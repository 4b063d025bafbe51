#include "verify/inputs/text_format.hpp"

#include "text/error.hpp"

namespace mergelint::verify {

namespace {

/// 2024-11-01 14:35:56: all fields differ, so none can be mistaken for another, and it is the first of a month.
constexpr int64_t sample_day = 20'028;
constexpr int64_t sample_time = (sample_day * 86'400 + 52'556) * micros_per_second;

bool reads_back(const Function& function, std::vector<Value>& arguments, size_t index, const std::string& format,
                Dialect dialect) {
  const Type result;
  try {
    arguments[index] = formatted(Value::timestamp(sample_time), format);
    const Value read = function.evaluate(arguments, {.dialect = dialect, .result = result});
    return is_datetime(read.kind()) && read.as_micros() / micros_per_day == sample_day;
  } catch (const SqlError&) {
    return false;
  }
}

}  // namespace

std::string accepted_format(const Function& function, std::vector<Value> arguments, size_t index, Dialect dialect) {
  std::vector<std::string> formats;
  for (const Value& argument : arguments) {
    if (argument.kind() == TypeKind::Text) formats.emplace_back(argument.as_text());
  }
  formats.insert(formats.end(), {"YYYY-MM-DD", "YYYYMMDD", "MM/DD/YYYY", "DD/MM/YYYY", "YYYY/MM/DD", "DD-MM-YYYY",
                                 "DD.MM.YYYY", "DD-MON-YYYY", "YYYYMM", "YYYYMMDDHH24MISS", "YYYY-MM-DD HH24:MI:SS",
                                 "YYYY-MM-DD\"T\"HH24:MI:SS", "MM/DD/YYYY HH24:MI:SS", "DD/MM/YYYY HH24:MI:SS"});
  for (const std::string& format : formats) {
    if (reads_back(function, arguments, index, format, dialect)) return format;
  }
  return "";
}

Value formatted(const Value& value, const std::string& format) {
  if (format.empty() || !is_datetime(value.kind())) return Value::text(to_text(value));
  const Type result{.kind = TypeKind::Text};
  const std::vector<Value> arguments{value, Value::text(format)};
  return find_function(default_dialect, "to_char", 2)
      ->evaluate(arguments, {.dialect = default_dialect, .result = result});
}

}  // namespace mergelint::verify
