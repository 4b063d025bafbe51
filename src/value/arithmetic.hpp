#pragma once

#include "value/function.hpp"

namespace mergelint {

enum class Arithmetic { Add, Subtract, Multiply, Divide, Remainder };

/// For two numeric types.
Type arithmetic_type(Arithmetic operation, const Type& a, const Type& b, Dialect dialect);
/// For two numbers. The context's result type, where it is known, sets the scale and the range. Throws SqlError.
Value calculate(Arithmetic operation, const Value& a, const Value& b, const CallContext& context);
/// Brings a number to the context's result type, if that is numeric. Throws SqlError.
Value fit_result(const Value& number, const CallContext& context);

}  // namespace mergelint
