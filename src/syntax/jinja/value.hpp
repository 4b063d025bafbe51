#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/span.hpp"

/// Jinja, evaluated as far as a template allows without the values that it would be given.
namespace mergelint::syntax::jinja {

/// Immutable and cheap to copy. Whatever would grow too large or too deep is Unknown instead.
struct Value {
  enum class Kind { Unknown, None, Boolean, Integer, String, List, Dict } kind = Kind::Unknown;
  /// Of None: Jinja's Undefined, which prints nothing and is not `none`.
  bool undefined = false;
  /// Of a dict: it has no keys but those it lists.
  bool complete = false;
  long long number = 0;
  /// A string's text; for an unknown, the expression that gave it.
  std::string text;
  /// A list's items; a dict's keys and values in turn.
  std::shared_ptr<const std::vector<Value>> contents;
  /// How many values and characters it holds, and how deep.
  size_t weight = 1;
  int depth = 0;
  /// Where it was written, if it was.
  Span origin;

  static Value unknown(std::string_view expression);
  static Value none() { return {.kind = Kind::None}; }
  static Value missing() { return {.kind = Kind::None, .undefined = true}; }
  static Value boolean(bool value) { return {.kind = Kind::Boolean, .number = value ? 1 : 0}; }
  static Value integer(long long value) { return {.kind = Kind::Integer, .number = value}; }
  static Value string(std::string value, Span written = {});
  static Value list(std::vector<Value> items);
  static Value dict(std::vector<Value> keys_and_values);

  bool is(Kind other) const { return kind == other; }
  /// Neither unknown nor a string with a placeholder in it.
  bool known() const;
  std::optional<bool> truth() const;
  /// What `{{ value }}` writes: a placeholder for an unknown.
  std::string printed() const;
  /// For naming an unknown after the values that went into it.
  std::string described() const;

  const std::vector<Value>& items() const;
  /// A dict's value; null if there is none.
  const Value* find(std::string_view key) const;
};

std::optional<bool> equal(const Value& a, const Value& b);

struct Arguments {
  std::vector<Value> positional;
  /// Names and values in turn, as in a dict.
  std::vector<Value> named;

  /// The argument of that name, else at that position; null if there is none.
  const Value* find(size_t position, std::string_view name) const;
  std::string described() const;
};

Value apply_operator(std::string_view op, const Value& left, const Value& right);
/// A filter or a method, which share most of their names.
Value apply_filter(std::string_view name, const Value& subject, const Arguments& arguments);
Value apply_test(std::string_view name, const Value& subject);
/// `subject.key` and `subject[key]`.
Value element(const Value& subject, const Value& key);
Value range(const Arguments& arguments);

}  // namespace mergelint::syntax::jinja
