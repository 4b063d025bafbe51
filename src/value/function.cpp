#include "value/function.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <vector>

#include "dialect/function_facts.hpp"
#include "dialect/name_index.hpp"
#include "dialect/semantics.hpp"
#include "value/budget.hpp"
#include "value/cast.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/infinity.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"

namespace mergelint {
namespace {

/// For a call that no statement is running, as when a constant is folded.
constexpr uint64_t steps_for_lone_call = 10'000'000;

char parameter_letter(std::string_view parameters, size_t index) {
  char letter = 'a';
  for (const char c : parameters) {
    if (c == '|' || c == '*') continue;
    letter = c;
    if (index-- == 0) break;
  }
  return letter;
}

TypeKind kind_of_letter(char letter) {
  switch (letter) {
    case 'b': return TypeKind::Boolean;
    case 'i': return TypeKind::Integer;
    case 'n': return TypeKind::Decimal;
    case 'f': return TypeKind::Float;
    case 's':
    case 't':
    case 'u': return TypeKind::Text;
    case 'd': return TypeKind::Timestamp;
    case 'v': return TypeKind::Variant;
    default: return TypeKind::Unknown;
  }
}

bool suits(char letter, TypeKind kind) {
  if (letter == 'a' || kind == TypeKind::Unknown || kind == kind_of_letter(letter)) return true;
  if (letter == 'd') return kind == TypeKind::Date || kind == TypeKind::Time || kind == TypeKind::Interval;
  return letter == 'n' ? is_numeric(kind) : letter == 's' && kind == TypeKind::Binary;
}

Value converted(const Value& argument, char letter, const Function& function, Dialect dialect) {
  if (suits(letter, argument.kind())) return argument;
  if (letter == 'n') return functions::to_number(argument, dialect);
  if (argument.kind() == TypeKind::Boolean && function.has(Concatenates) &&
      function_facts(dialect).concatenates_initials) {
    return Value::text(argument.as_boolean() ? "t" : "f");
  }
  const TypeKind kind = kind_of_letter(letter);
  return cast(argument, {kind, kind == TypeKind::Integer ? 19 : -1}, dialect);
}

/// Nullopt if the function's own body will do.
std::optional<Value> with_infinite_date(const Function& function, std::span<const Value> arguments,
                                        const CallContext& context) {
  const auto infinite = std::ranges::find_if(arguments, is_infinite_date);
  if (infinite == arguments.end() || function.has(functions::TakesInfinity) ||
      function.is(Fn::NullIf, Fn::GreatestSkippingNulls, Fn::LeastSkippingNulls))
    return std::nullopt;
  const auto is_date = [](const Value& each) { return is_datetime(each.kind()); };
  if (is_datetime(context.result.kind) && std::ranges::count_if(arguments, is_date) == 1 &&
      function.is(Fn::Add, Fn::Subtract, Fn::DateTrunc, Fn::ToDate, Fn::AtTimeZone))
    return cast(*infinite, context.result, context.dialect);
  if (!function_facts(context.dialect).extracts_decimals &&
      function.is(Fn::Extract, Fn::Year, Fn::Month, Fn::Day, Fn::Quarter))
    return Value();
  throw_unmodelled("an infinite date in", function.name);
}

auto all_functions() {
  return functions::families | std::views::transform([](const auto family) { return family(); }) | std::views::join;
}

struct Candidate : FunctionSpelling {
  const Function* function;
};

std::span<const Candidate* const> candidates(std::string_view lower_name) {
  static const std::vector<Candidate> spellings = [] {
    std::vector<Candidate> all;
    for (const Function& function : all_functions()) {
      for (const FunctionSpelling& spelling : function.spellings) all.push_back({spelling, &function});
    }
    return all;
  }();
  static const NameIndex<Candidate> index(spellings);
  return index[lower_name];
}

}  // namespace

bool Function::accepts(size_t argument_count) const {
  const size_t required = std::min(parameters.find_first_of("|*"), parameters.size());
  const size_t most = parameters.size() - (required < parameters.size() ? 1 : 0);
  return argument_count >= required && (argument_count <= most || parameters.ends_with('*'));
}

TypeKind Function::parameter_kind(size_t index) const { return kind_of_letter(parameter_letter(parameters, index)); }

Value Function::evaluate(std::span<const Value> arguments, const CallContext& context) const {
  if (!Budget::is_set()) {
    const Budget budget(steps_for_lone_call, default_memory_budget);
    return evaluate(arguments, context);
  }
  spend(24);
  bool suitable = true;
  bool has_date = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const TypeKind kind = arguments[i].kind();
    if (strict && kind == TypeKind::Unknown) return {};
    if (kind == TypeKind::Text || kind == TypeKind::Binary) spend_on_text(arguments[i].as_text().size());
    has_date = has_date || is_datetime(kind);
    suitable = suitable && suits(parameter_letter(parameters, i), kind);
  }
  if (!suitable) {
    std::vector<Value> suited;
    suited.reserve(arguments.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      suited.push_back(converted(arguments[i], parameter_letter(parameters, i), *this, context.dialect));
    }
    return evaluate(suited, context);
  }
  if (auto result = has_date ? with_infinite_date(*this, arguments, context) : std::nullopt) return *std::move(result);
  Value result = body(arguments, context);
  if (result.kind() != TypeKind::Text) return result;
  spend_on_text(result.as_text().size());
  if (result.as_text().empty() && semantics(context.dialect).empty_string_is_null) return {};
  return result;
}

const Function* find_function(Dialect dialect, std::string_view lower_name, size_t argument_count) {
  const auto breadth = [](const Candidate* each) {
    return std::pair(each->argument_count < 0, std::popcount(each->dialects));
  };
  const Candidate* best = nullptr;
  for (const Candidate* each : candidates(lower_name)) {
    const bool fits = each->fits(dialect, argument_count) && each->function->accepts(argument_count);
    if (fits && (best == nullptr || breadth(each) < breadth(best))) best = each;
  }
  return best != nullptr ? best->function : nullptr;
}

const Function* function_named(std::string_view name) {
  for (const Function& function : all_functions()) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

const Function& function_of(Fn id) {
  auto all = all_functions();
  return *std::ranges::find(all, id, &Function::id);
}

bool sees_padding(Dialect dialect, const Function& function, size_t index, const Type& type) {
  const bool is_matched = index == 0 && function.is(Fn::Like, Fn::Ilike, Fn::LikeAny, Fn::IlikeAny, Fn::LikeAll);
  // SQL Server's LIKE minds trailing blanks only in a Unicode text.
  if (semantics(dialect).char_keeps_padding) return !(is_matched && type.narrow);
  return function_facts(dialect).shows_padding &&
         (is_matched || function.is(Fn::ConcatSkippingNulls, Fn::OctetLength) ||
          (index > 0 && function.is(Fn::ConcatWsSkippingNulls)));
}

bool is_function_name(std::string_view lower_name) { return !candidates(lower_name).empty(); }

bool is_date_part(std::string_view word) { return find_date_part(word).has_value(); }

bool is_known_deterministic(Dialect dialect, std::string_view lower_name) {
  bool is_modelled = false;
  for (const Candidate* each : candidates(lower_name)) {
    if (!dialect_set::contains(each->dialects, dialect)) continue;
    if (each->function->volatility != Volatility::Immutable) return false;
    is_modelled = true;
  }
  return is_modelled || is_unmodelled_deterministic(lower_name);
}

}  // namespace mergelint
