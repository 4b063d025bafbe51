#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "dialect/function_facts.hpp"
#include "transpile/writer.hpp"
#include "value/decimal.hpp"
#include "value/function.hpp"

/// What the lowerings of functions and operators share.
namespace mergelint::transpile {

/// A place in the original that is being translated. Refusals and warnings point at it.
struct Site {
  Writer& writer;
  Span span;
  const FunctionFacts& original = function_facts(writer.from);
  const FunctionFacts& engine = function_facts(writer.to);

  /// See try_call(), call() and cast_to().
  std::optional<Sql> try_use(std::string_view meaning, const std::vector<Sql>& arguments) const {
    return try_call(writer, meaning, arguments);
  }
  Sql use(std::string_view meaning, const std::vector<Sql>& arguments) const {
    return call(writer, meaning, arguments, span);
  }
  Sql cast(const Sql& operand, const Type& type, bool or_null = false) const {
    return cast_to(writer, operand, type, span, or_null);
  }
  template <class... Parts>
  void differ(Difference difference, fmt::format_string<Parts...> message, Parts&&... parts) const {
    writer.job.differ(difference, span, message, std::forward<Parts>(parts)...);
  }
  [[noreturn]] void give_up() const { writer.give_up(span); }
};

/// One call, as it is being translated.
struct CallSite : Site {
  CallSite(Writer& statement_writer, const plan::Expr& call_expr)
      : Site{statement_writer, call_expr.span}, expr(call_expr) {}

  const plan::Expr& expr;
  const plan::Call& node = *expr.as<plan::Call>();
  /// The function's own name, by which try_use() finds it.
  std::string_view name = node.function->name;

  template <class... Ids>
  bool is(Ids... ids) const {
    return node.function->is(ids...);
  }
  size_t count() const { return node.arguments.size(); }
  const plan::Expr& argument(size_t index) const { return *node.arguments[index]; }
  TypeKind kind(size_t index) const { return argument(index).type.kind; }
  /// Converted to the kind of its parameter.
  Sql sql(size_t index) const;
  std::vector<Sql> all_sql() const;
  /// Nullopt unless the argument is there, and is a constant of that kind.
  std::optional<int64_t> known_integer(size_t index) const;
  std::optional<std::string> known_text(size_t index) const;
  /// Refuses any other, naming it as `what`.
  std::string constant_text(size_t index, std::string_view what) const;
};

// Each family gives nullopt for the calls of others, and for those that need only the engine's name for them.
std::optional<Sql> lower_date(const CallSite& site);
std::optional<Sql> lower_zone(const CallSite& site);
std::optional<Sql> lower_format(const CallSite& site);
std::optional<Sql> lower_text(const CallSite& site);
std::optional<Sql> lower_string(const CallSite& site);
std::optional<Sql> lower_pattern(const CallSite& site);
std::optional<Sql> lower_digest(const CallSite& site);
std::optional<Sql> lower_number(const CallSite& site);

/// An argument as the text that the original's engine makes of it for this function.
Sql text_argument(Writer& writer, const plan::Call& node, size_t index);
/// A date or timestamp as text, by a format such as YYYY-MM-DD HH24:MI:SS.FF3.
Sql formatted(const Site& site, const Typed& moment, std::string_view format_model);
/// A constant of blanks, the first of which is a space, in a form that a reader can see.
Sql visible_blanks(const Site& site, std::string_view blanks);
/// A float, rounded to a whole number. A tie goes to the even one, or else away from zero.
Sql rounded_float(const Site& site, const Sql& number, bool to_even);
/// A quotient of the type that the original's engine gives it.
Sql divide(const Site& site, const Typed& dividend, const Typed& divisor, const Type& result);

/// Whether it is a constant other than NULL.
inline bool is_present(const plan::Expr& expr) {
  const auto* constant = expr.as<plan::Constant>();
  return constant != nullptr && !constant->value.is_null();
}

inline Sql ten_to(int64_t power) { return whole(static_cast<int64_t>(power_of_ten(static_cast<int>(power)))); }
inline Sql plus(const Sql& a, const Sql& b) { return infix(a, "+", b); }
inline Sql minus(const Sql& a, const Sql& b) { return infix(a, "-", b); }
inline Sql plus(const Sql& a, int64_t b) { return b == 0 ? a : b < 0 ? minus(a, whole(-b)) : plus(a, whole(b)); }
inline Sql times(const Sql& a, const Sql& b) { return infix(a, "*", b); }
inline Sql or_empty(const Sql& text) { return function_call("COALESCE", {text, "''"}); }
/// NULL for NULL, which GREATEST is not everywhere.
inline Sql at_least(const Sql& number, int64_t least) {
  return when(infix(number, "<", whole(least)), whole(least), number);
}

}  // namespace mergelint::transpile
