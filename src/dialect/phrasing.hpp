#pragma once

#include <array>
#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// What an engine makes of the few phrases that mean different things on different engines.
struct Phrasing {
  /// CONVERT(INT, x) is a cast, not a change of character set.
  bool convert_is_cast = false;
  /// As an argument, `x -> y` is a lambda.
  bool arrow_lambdas = false;
  /// `x -> 'key'` reads JSON.
  bool arrow_paths = false;
  /// `SELECT total = a + b` and `SELECT 'a' 'total'` name a column.
  bool loose_aliases = false;
  /// The binary operators that bind less tightly than `*` and `/`, in levels from the tightest. Any other binds least.
  std::array<std::string_view, 5> looser_operators{"+ -"};
  /// Those that bind as tightly as `*`, and more tightly.
  std::string_view products = "* / % // div";
  std::string_view powers = "^ **";
  /// Prefixes that bind as loosely as the binary operator of the same sign: `~a + b` is `~(a + b)`.
  std::string_view loose_prefixes;
  /// `a = b IN (...)` compares a with the test. So it is for LIKE and BETWEEN, and after IS DISTINCT FROM for `=` too.
  bool ranks_tests = false;
  /// TRIM(characters, text), and not the reverse.
  bool trims_second_argument = false;
  /// `SET x = 1` sets a variable, not one of the engine's parameters.
  bool set_is_variable = false;
  /// geography::Point(...) calls a method of the type.
  bool static_methods = false;
  /// SELECT FROM t
  bool empty_select_lists = false;
  /// Any type's name may stand before a string, as in `UINT256 '7'`.
  bool any_typed_literal = false;
  /// A reserved word is a name where only a name can stand, as in `WHEN from = to`.
  bool reserves_nothing = false;
  /// `==` is another spelling of `=`, also in SET.
  bool assigns_by_double_equals = false;
  /// A field's name may be all digits: `answers.1042`.
  bool numbered_fields = false;
  /// INTERSECT binds more tightly than UNION and EXCEPT.
  bool intersect_first = true;
};

const Phrasing& phrasing(Dialect dialect);

}  // namespace mergelint
