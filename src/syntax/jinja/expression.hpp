#pragma once

#include <string_view>
#include <vector>

#include "syntax/jinja/answers.hpp"
#include "syntax/jinja/value.hpp"

namespace mergelint::syntax::jinja {

/// What an expression's names mean.
class Names {
 public:
  virtual ~Names() = default;
  virtual Value variable(std::string_view name) = 0;
  /// `name` may be dotted.
  virtual Value call(const std::string& name, const Arguments& arguments, Span call_span) = 0;
  /// A method such as append has changed a variable.
  virtual void update(std::string_view name, Value value) = 0;
  /// For a condition that depends on an unknown value. Calling this marks the text as guessed.
  virtual Answers& answers() = 0;
  /// Counts work against a budget, and throws when that is spent.
  virtual void spend(size_t steps) = 0;
};

/// Evaluates the inside of a tag while reading it. What it cannot read is Unknown.
class Expression {
 public:
  Expression(Span source, Names& names);

  /// An expression, or several with commas between them as a list.
  Value evaluate();
  /// Evaluates a condition. If its value is unknown, Names::answers() decides.
  bool holds();
  /// One that is not followed by `if ... else` or a comma.
  Value evaluate_simple() { return binary(0); }
  Value evaluate_one();
  /// Reads what follows the namespace in `{% set ns.key = value %}`.
  void set_attribute(std::string_view variable);

  bool at_end() const { return token_.empty(); }
  bool accept(std::string_view text);
  /// Empty if no name comes next.
  std::string_view accept_name();

 private:
  /// What a method such as append did to a variable.
  struct Change {
    std::string_view variable;
    Value before;
    Value after;
  };

  void make(Change change);
  /// Undoes the changes after the first `count`, and returns them.
  std::vector<Change> undo_since(size_t count);
  void advance();
  Span since(size_t begin) const;
  Value give_up();
  Value unread();
  bool truth_of(const Value& value);
  Value operation(std::string_view op, const Value& left, const Value& right);
  Value binary(size_t level);
  Value unary();
  Value postfix();
  Value method(std::string_view variable, bool is_whole, const Value& subject, std::string_view name, size_t begin);
  Value primary();
  Value string_literal();
  std::vector<Value> sequence(std::string_view closer);
  Arguments arguments();

  Span source_;
  std::string_view text_;
  Names& names_;
  std::string_view token_;
  size_t token_begin_ = 0;
  size_t previous_end_ = 0;
  int depth_ = 0;
  bool failed_ = false;
  /// Inside a condition, the value that the current operand needs for the whole condition to be true.
  std::optional<bool> preferred_;
  std::vector<Change> changes_;
};

}  // namespace mergelint::syntax::jinja
