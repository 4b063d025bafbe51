#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// SQL text under construction, and its layout.
namespace mergelint::transpile {

/// How tightly the outermost operator binds, loosest first. Engines rank a Mixed one differently, such as `||`.
enum class Binds { Or, And, Not, Predicate, Mixed, Sum, Product, Atom };

struct Sql {
  std::string text;
  Binds binds = Binds::Atom;

  bool empty() const { return text.empty(); }
  /// A condition, which on some engines is no value.
  bool is_test() const { return binds <= Binds::Predicate; }
};

/// Bytes that no UTF-8 text holds. They are gone from a finished statement.
namespace mark {
/// A line break of the user's, inside a string or a name: no indentation follows it.
inline constexpr char own_break = '\xFE';
/// Around the offset in the original of what follows, for placing comments.
inline constexpr char anchor_begin = '\xFD';
inline constexpr char anchor_end = '\xFC';
/// What holds this needs a line of its own.
inline constexpr char own_line = '\xFB';
}  // namespace mark

/// Letters, digits and underscores, with no digit first.
bool is_word(std::string_view text);
/// A string or a quoted name, safe from indentation. Throws SqlError if it holds a mark.
std::string protect(std::string text);

/// The text, in brackets if it binds more loosely than `least`.
std::string operand(const Sql& sql, Binds least);
Sql infix(const Sql& left, std::string_view op, const Sql& right, Binds binds);
Sql function_call(std::string_view name, std::span<const Sql> arguments);
/// Fills in a dialect's Form, with brackets where they are needed.
Sql fill(std::string_view form, std::span<const Sql> arguments);

/// Empty conditions are passed over, and none give an empty one.
Sql all_of(std::span<const Sql> conditions);
Sql any_of(std::span<const Sql> conditions);
inline Sql both(const Sql& a, const Sql& b) { return all_of(std::vector{a, b}); }
Sql negation(const Sql& condition);

std::vector<std::string> texts(std::span<const Sql> parts);
std::string joined(std::span<const std::string> parts, std::string_view separator);
bool fits_on_a_line(std::string_view text);
/// Every line, by one step.
std::string indented(std::string_view text);
/// Every line but the first.
std::string hanging(std::string_view text);
/// `HEAD a, b`, or an item to a line below the head.
std::string clause(std::string_view head, std::span<const std::string> items);
/// `(a, b)`, or an item to a line between the brackets.
std::string bracketed(std::span<const std::string> items);
/// A query in brackets.
std::string nested(std::string_view query);

}  // namespace mergelint::transpile
