#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "text/span.hpp"

namespace mergelint {

/// The job cannot be done: a missing or unreadable file, bad configuration. The message names the place.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class ErrorCode {
  Syntax,
  Invalid,      ///< The engine rejects the statement before running it.
  Unsupported,  ///< The engine may accept it, but mergelint does not model it.
  MultiMatch,
  Constraint,
  Conversion,  ///< A failed cast, an overflow, a string too long for its column.
  DivisionByZero,
  Cardinality,  ///< A scalar subquery gave several rows.
  Raised,       ///< The script asked for the error.
  Limit,        ///< Past one of mergelint's own limits or budgets.
};

/// One statement failed. Code that knows no place leaves the span empty for its caller to fill.
class SqlError : public std::runtime_error {
 public:
  SqlError(ErrorCode error_code, const std::string& message, Span error_span = {})
      : std::runtime_error(message), code(error_code), span(error_span) {}

  /// Whether it is mergelint's own limitation, and so says nothing about the engine.
  bool is_unmodelled() const { return code == ErrorCode::Unsupported || code == ErrorCode::Limit; }

  ErrorCode code;
  Span span;
  /// A Conversion error from reading a text as JSON.
  bool bad_json = false;
  /// An Unsupported error for a date outside the years 1 to 9999.
  bool past_calendar = false;
};

}  // namespace mergelint
