#include "value/errors.hpp"

#include <fmt/core.h>

#include "text/error.hpp"
#include "value/budget.hpp"
#include "value/unicode.hpp"

namespace mergelint {

void throw_bad_value(const std::string& message, bool bad_json) {
  // TRY_TO_NUMBER and its kin may catch one for every row.
  spend(1500);
  SqlError error(ErrorCode::Conversion, message);
  error.bad_json = bad_json;
  throw std::move(error);
}

void throw_out_of_range(TypeKind kind) { throw_bad_value(fmt::format("{} out of range", kind_name(kind))); }

void throw_division_by_zero() { throw SqlError(ErrorCode::DivisionByZero, "division by zero"); }

void throw_unmodelled(std::string_view what) {
  throw SqlError(ErrorCode::Unsupported, fmt::format("{} is not modelled", what));
}

void throw_unmodelled(std::string_view what, std::string_view text) {
  throw_unmodelled(fmt::format("{} {}", what, quoted_excerpt(text)));
}

std::string quoted_excerpt(std::string_view text) {
  const std::string_view shown = first_characters(text, 60);
  return fmt::format("'{}{}'", shown, shown.size() < text.size() ? "..." : "");
}

}  // namespace mergelint
