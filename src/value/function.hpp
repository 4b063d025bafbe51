#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "dialect/builtin_names.hpp"
#include "dialect/forms.hpp"
#include "value/function_id.hpp"
#include "value/spelling.hpp"
#include "value/value.hpp"

namespace mergelint {

/// The seeded source of what RANDOM() and UUID_STRING() return.
class Entropy {
 public:
  explicit Entropy(uint64_t seed = 0) : state_(seed) {}
  uint64_t next() { return state_ = mix_bits(state_); }

 private:
  uint64_t state_;
};

struct CallContext {
  Dialect dialect;
  /// What result_type gave for this call. May be Unknown.
  const Type& result;
  /// The statement's time, in microseconds since 1970.
  int64_t clock = 0;
  /// Needed by Volatile functions only.
  Entropy* entropy = nullptr;
  /// The row's number among those that its operator reads, from 0.
  int64_t ordinal = 0;
  /// An argument's collation tells cases apart, whatever the engine's default does.
  bool heeds_case = false;
};

/// What is known of a call before it runs.
struct CallTypes {
  Dialect dialect;
  std::span<const Type> arguments;
  /// The value of each argument that is a constant, and NULL for the others. May be empty.
  std::span<const Value> constants;
};

enum class Volatility {
  Immutable,
  Clock,  ///< One value for the whole statement.
  Volatile,
};

/// How a function departs from the usual, which is strict, never NULL and unable to fail; and what kind of work it
/// does.
enum FunctionTrait : uint16_t {
  TakesNulls = 1U << 0U,
  MayBeNull = 1U << 1U,
  MayFail = 1U << 2U,
  ReadsClock = 1U << 3U,
  IsRandom = 1U << 4U,
  NamesZone = 1U << 5U,      ///< It works in a time zone other than the session's.
  Converts = 1U << 6U,       ///< It gives its first argument in another type.
  Casts = 1U << 7U,          ///< It Converts, and without a format just as CAST does.
  ReadsFormat = 1U << 8U,    ///< It reads a text by a format.
  NullOnFailure = 1U << 9U,  ///< As TRY_CAST.
  Digests = 1U << 10U,
  UsesRegex = 1U << 11U,
  Concatenates = 1U << 12U,  ///< CONCAT and CONCAT_WS, but not the operator.
  ReadsJson = 1U << 13U,     ///< It takes JSON as a text too.
  TruncatesDate = 1U << 14U,
  SearchesText = 1U << 15U,  ///< Its body knows the engine's default collation, and CallContext::heeds_case.
};

/// A built-in scalar function or operator. All live in static tables, so their addresses identify them.
struct Function {
  using Typing = Type (*)(const CallTypes&);
  using Body = Value (*)(std::span<const Value>, const CallContext&);

  /// The same in all dialects for the same meaning and order of arguments.
  std::string_view name;
  Fn id = Fn::Other;
  /// A letter for each parameter, to whose kind evaluate() converts the argument: (b)oolean, (i)nteger, (n)umber,
  /// (f)loat, (t)ext, (s)tring of text or bytes, (d)ate or time, (v)ariant, (u)nit word, (a)ny. Those after `|` are
  /// optional, and a final `*` repeats the last.
  std::string_view parameters;
  Typing typing = nullptr;
  Body body = nullptr;
  unsigned traits = 0;
  /// NULL in any argument gives NULL.
  bool strict = !has(TakesNulls);
  /// Not NULL when no argument is. Two things break this: a JSON null that is converted to a parameter's kind, and
  /// a text result on engines whose empty string is NULL.
  bool never_null = !has(MayBeNull);
  /// Even on arguments of the parameters' own kinds.
  bool can_fail = has(MayFail);
  Volatility volatility =
      has(IsRandom) ? Volatility::Volatile : (has(ReadsClock) ? Volatility::Clock : Volatility::Immutable);
  /// The argument that may be a bare unit word such as DAY, to be passed as a text; -1 (npos) if none.
  int date_part = static_cast<int>(parameters.find('u'));
  ShortList<FunctionSpelling, 6> spellings;
  /// How to write it where an engine's name for it will not do.
  ShortList<Form, 8> forms;

  /// These build a table's row. Where two functions have one name, the spelling for fewer engines wins.
  constexpr Function called(dialect_set::Set dialects, std::string_view names = {}, int argument_count = -1) const {
    Function row = *this;
    row.spellings.add({dialects, names.empty() ? name : names, argument_count});
    return row;
  }
  constexpr Function written(dialect_set::Set dialects, std::string_view form) const {
    Function row = *this;
    row.forms.add({name, dialects, form});
    return row;
  }

  template <class... Ids>
  bool is(Ids... ids) const {
    return ((id == ids) || ...);
  }
  /// Any of them.
  constexpr bool has(unsigned wanted) const { return (traits & wanted) != 0; }

  bool accepts(size_t argument_count) const;
  /// Unknown if the argument may be of any kind. A number is Decimal, and a date or timestamp is Timestamp.
  TypeKind parameter_kind(size_t index) const;
  /// Unknown where it depends on an Unknown argument, or on a value that `constants` (see CallTypes) lacks.
  Type result_type(std::span<const Type> arguments, Dialect dialect, std::span<const Value> constants = {}) const {
    return typing({dialect, arguments, constants});
  }
  /// Takes arguments uncast. Throws SqlError; Unsupported for a form that is not modelled.
  Value evaluate(std::span<const Value> arguments, const CallContext& context) const;
};

/// Null if the call is not modelled. Operators go by the names that ast::Operation gives them.
const Function* find_function(Dialect dialect, std::string_view lower_name, size_t argument_count);

const Function& function_of(Fn id);
/// By Function::name; null if there is none.
const Function* function_named(std::string_view name);
/// Whether any engine has a modelled function of this name.
bool is_function_name(std::string_view lower_name);

/// Whether the function gets this argument, a CHAR(n), with the blanks that fill it.
bool sees_padding(Dialect dialect, const Function& function, size_t index, const Type& type);

/// DAY, dd, Months: in any case.
bool is_date_part(std::string_view word);
/// A built-in scalar function, modelled or not, whose result depends on its arguments alone.
bool is_known_deterministic(Dialect dialect, std::string_view lower_name);

}  // namespace mergelint
