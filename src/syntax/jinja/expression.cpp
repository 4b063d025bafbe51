#include "syntax/jinja/expression.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "dialect/word_list.hpp"
#include "syntax/scan/placeholder.hpp"
#include "syntax/scan/unquote.hpp"

namespace mergelint::syntax::jinja {
namespace {

using Kind = Value::Kind;
constexpr int deepest_expression = 16;

/// Operators from the loosest to the tightest.
constexpr std::array<std::string_view, 6> levels = {"or", "and", "== != < > <= >= in not", "+ -", "~", "* / // % **"};
constexpr size_t comparison_level = 2;

Value negated(const Value& value) {
  const auto truth = value.truth();
  return truth ? Value::boolean(!*truth) : Value::unknown("not " + value.described());
}

size_t token_size(std::string_view text) {
  size_t size = 1;
  if (text.front() == '\'' || text.front() == '"') {
    while (size < text.size() && text[size] != text.front()) size += text[size] == '\\' ? 2 : 1;
    return size + 1;
  }
  if (is_name_part(text.front())) {
    const bool number = is_digit(text.front());
    while (size < text.size() && (is_name_part(text[size]) || (number && text[size] == '.'))) ++size;
    return size;
  }
  return is_listed("== != <= >= // **", text.substr(0, 2)) ? 2 : 1;
}

Value updated(const Value& dict, const Value& more) {
  std::vector<Value> entries = dict.items();
  for (size_t at = 0; at + 1 < more.items().size(); at += 2) {
    size_t own = 0;
    while (own < entries.size() && equal(entries[own], more.items()[at]) != true) own += 2;
    if (own == entries.size()) entries.insert(entries.end(), {more.items()[at], Value::none()});
    entries[own + 1] = more.items()[at + 1];
  }
  return Value::dict(std::move(entries));
}

}  // namespace

Expression::Expression(Span source, Names& names) : source_(source), text_(source.text()), names_(names) { advance(); }

void Expression::advance() {
  previous_end_ = token_begin_ + token_.size();
  token_begin_ = std::min(text_.find_first_not_of(" \t\r\n\xC2\xA0", previous_end_), text_.size());
  const std::string_view rest = text_.substr(token_begin_);
  token_ = rest.empty() ? rest : rest.substr(0, token_size(rest));
  names_.spend(1);
}

Span Expression::since(size_t begin) const { return source_.part(begin, std::max(begin, previous_end_)); }

bool Expression::accept(std::string_view text) {
  if (token_ != text) return false;
  advance();
  return true;
}

std::string_view Expression::accept_name() {
  const std::string_view name = token_;
  if (name.empty() || !is_name_start(name.front())) return {};
  advance();
  return name;
}

Value Expression::give_up() {
  failed_ = true;
  token_begin_ = text_.size();
  token_ = {};
  return Value::unknown(trim(text_));
}

/// An unknown that is named after the text and the values of its variables, so that it changes whenever they do.
Value Expression::unread() {
  std::string name(trim(text_));
  token_begin_ = 0;
  token_ = {};
  for (advance(); !at_end();) {
    const std::string_view word = accept_name();
    if (word.empty()) advance();
    const std::string value = word.empty() || token_ == "=" ? std::string(word) : names_.variable(word).described();
    if (value != word) name.append("|").append(value);
  }
  return Value::unknown(name);
}

void Expression::set_attribute(std::string_view variable) {
  const Value key = Value::string(std::string(accept(".") ? accept_name() : ""));
  const Value entry = Value::dict({key, accept("=") ? evaluate() : unread()});
  const Value old = names_.variable(variable);
  names_.update(variable, old.is(Kind::Dict) ? updated(old, entry) : apply_operator("+", old, entry));
}

Value Expression::evaluate() {
  std::vector<Value> values = {evaluate_one()};
  while (accept(",")) values.push_back(evaluate_one());
  if (failed_ || !at_end()) return unread();
  return values.size() == 1 ? values.front() : Value::list(std::move(values));
}

Value Expression::evaluate_one() {
  if (depth_ == deepest_expression) return give_up();
  ++depth_;
  const size_t earlier = changes_.size();
  Value value = binary(0);
  if (accept("if")) {
    // Both arms are evaluated as they are read, but only the chosen one may change a variable.
    const std::vector<Change> of_first = undo_since(earlier);
    const std::optional<bool> outer = std::exchange(preferred_, true);
    const bool chooses_first = truth_of(binary(0));
    preferred_ = outer;
    const size_t before_second = changes_.size();
    const Value otherwise = accept("else") ? evaluate_one() : Value::string("");
    const std::vector<Change> of_second = undo_since(before_second);
    if (!chooses_first) value = otherwise;
    for (const Change& change : chooses_first ? of_first : of_second) make(change);
  }
  --depth_;
  return value;
}

void Expression::make(Change change) {
  names_.update(change.variable, change.after);
  changes_.push_back(std::move(change));
}

std::vector<Expression::Change> Expression::undo_since(size_t count) {
  std::vector<Change> undone(changes_.begin() + static_cast<ptrdiff_t>(count), changes_.end());
  for (; changes_.size() > count; changes_.pop_back()) names_.update(changes_.back().variable, changes_.back().before);
  return undone;
}

bool Expression::holds() {
  preferred_ = true;
  return truth_of(evaluate());
}

bool Expression::truth_of(const Value& value) {
  const std::optional<bool> truth = value.truth();
  return truth ? *truth : names_.answers().is_true(value, *preferred_);
}

/// In a condition, each unknown operand is answered separately, so that conditions which share it stay consistent.
Value Expression::operation(std::string_view op, const Value& left, const Value& right) {
  Value result = apply_operator(op, left, right);
  if (!result.is(Kind::Unknown)) return result;
  const bool preferred = preferred_.value_or(true);
  if (op == "==") return Value::boolean(names_.answers().are_equal(left, right, preferred));
  if (op == "!=") return Value::boolean(!names_.answers().are_equal(left, right, !preferred));
  if (op == "in" && right.is(Kind::List)) {
    const auto is_it = [&](const Value& item) { return names_.answers().are_equal(left, item, preferred); };
    return Value::boolean(std::ranges::any_of(right.items(), is_it));
  }
  if (!preferred_ || (op != "and" && op != "or")) return result;
  return Value::boolean(op == "and" ? truth_of(left) && truth_of(right) : truth_of(left) || truth_of(right));
}

Value Expression::binary(size_t level) {
  if (level == levels.size()) return unary();
  const auto invert_preferred = [this](bool inverts) {
    if (inverts && preferred_) preferred_ = !*preferred_;
  };
  bool negate = false;
  while (level == comparison_level && accept("not")) negate = !negate;
  invert_preferred(negate);
  Value left = binary(level + 1);
  while (is_listed(levels[level], token_)) {
    const bool inverted = accept("not");
    const std::string_view op = token_;
    advance();
    const Value right = binary(level + 1);
    names_.spend(left.weight + right.weight);
    invert_preferred(inverted);
    left = operation(op, left, right);
    invert_preferred(inverted);
    if (inverted) left = negated(left);
  }
  if (negate) left = preferred_ ? Value::boolean(!truth_of(left)) : negated(left);
  invert_preferred(negate);
  return left;
}

Value Expression::unary() { return accept("-") ? apply_operator("-", Value::integer(0), postfix()) : postfix(); }

Value Expression::postfix() {
  const size_t begin = token_begin_;
  const std::string_view variable = token_;
  Value value = primary();
  for (bool is_whole = true;; is_whole = false) {
    names_.spend(value.weight / 16);
    if (accept(".")) {
      const std::string_view name = accept_name();
      value = token_ == "(" ? method(variable, is_whole, value, name, begin)
                            : element(value, Value::string(std::string(name)));
    } else if (accept("[")) {
      const auto bound = [this] { return token_ == ":" || token_ == "]" ? Value::none() : evaluate_one(); };
      Arguments bounds{{bound()}, {}};
      while (accept(":")) bounds.positional.push_back(bound());
      value =
          bounds.positional.size() == 1 ? element(value, bounds.positional[0]) : apply_filter("part", value, bounds);
      if (!accept("]")) value = give_up();
    } else if (token_ == "(") {
      const Arguments given = arguments();
      const bool makes_dict = value.is(Kind::Unknown) && (value.text == "dict" || value.text == "namespace") &&
                              given.positional.size() <= 1 &&
                              (given.positional.empty() || given.positional[0].is(Kind::Dict));
      value = makes_dict
                  ? updated(given.positional.empty() ? Value::dict({}) : given.positional[0], Value::dict(given.named))
                  : names_.call(value.described(), given, since(begin));
    } else if (accept("|")) {
      const std::string_view name = accept_name();
      value = apply_filter(name, value, arguments());
    } else if (accept("is")) {
      const bool inverted = accept("not");
      std::string test(accept_name());
      if (token_ == "(") test += arguments().described();
      value = apply_test(test, value);
      if (inverted) value = negated(value);
    } else {
      return value;
    }
  }
}

/// A method call. `subject` is `variable` itself if `is_whole`, else a part of it; `variable` may name nothing.
Value Expression::method(std::string_view variable, bool is_whole, const Value& subject, std::string_view name,
                         size_t begin) {
  const Arguments given = arguments();
  const bool grows = (name == "append" || name == "extend") && given.positional.size() == 1;
  const bool changes = grows || is_listed("update pop remove insert clear sort reverse setdefault", name);
  const auto result = [&] {
    return subject.is(Kind::Unknown)
               ? names_.call(std::string(subject.text).append(".").append(name), given, since(begin))
               : apply_filter(name, subject, given);
  };
  if (!changes) return result();
  names_.spend(subject.items().size());
  Change change{variable, names_.variable(variable)};
  change.after = apply_operator(".", change.before, apply_filter(name, subject, given));
  if (grows && is_whole)
    change.after = apply_operator("+", subject, name == "append" ? Value::list(given.positional) : given.positional[0]);
  const bool updates = name == "update" && is_whole && subject.is(Kind::Dict) && given.named.empty() &&
                       given.positional.size() == 1 && given.positional[0].is(Kind::Dict);
  if (updates) change.after = updated(subject, given.positional[0]);
  make(std::move(change));
  return (grows && subject.contents) || updates ? Value::none() : result();
}

Value Expression::primary() {
  const size_t begin = token_begin_;
  if (at_end()) return give_up();
  if (token_.front() == '\'' || token_.front() == '"') return string_literal();
  if (is_digit(token_.front())) {
    long long number = 0;
    const auto [end, error] = std::from_chars(token_.data(), token_.data() + token_.size(), number);
    const bool whole = error == std::errc() && end == token_.data() + token_.size();
    Value value = whole ? Value::integer(number) : Value::unknown(token_);
    advance();
    return value;
  }
  if (token_ == "(" || token_ == "[" || token_ == "{") {
    const char opener = token_.front();
    std::vector<Value> items = sequence(opener == '(' ? ")" : opener == '[' ? "]" : "}");
    const std::string_view written = since(begin).text();
    if (opener == '(' && items.size() == 1 && !trim(written.substr(0, written.size() - 1)).ends_with(',')) {
      // The name of `(a + b) * c` keeps its brackets.
      const Value& inner = items.front();
      const bool is_sum = inner.is(Kind::Unknown) && inner.text.find_first_of("+-*/%") != std::string::npos;
      return is_sum ? Value::unknown("(" + inner.text + ")") : inner;
    }
    if (opener == '{' && items.size() % 2 != 0) return give_up();
    Value value = opener == '{' ? Value::dict(std::move(items)) : Value::list(std::move(items));
    value.complete = value.is(Kind::Dict);
    for (size_t key = 0; key < value.items().size(); key += 2) value.complete &= value.items()[key].known();
    value.origin = since(begin);
    return value;
  }
  const std::string_view name = accept_name();
  if (name.empty()) return give_up();
  if (is_listed("true True false False", name)) return Value::boolean(name.size() == 4);
  if (name == "none" || name == "None") return Value::none();
  return token_ == "(" ? Value::unknown(name) : names_.variable(name);
}

Value Expression::string_literal() {
  const size_t begin = token_begin_;
  std::string text;
  while (token_.starts_with('\'') || token_.starts_with('"')) {
    if (token_.size() < 2) return give_up();
    const Span inside = source_.part(token_begin_ + 1, token_begin_ + token_.size() - 1);
    text += unquote({inside, {.closer = {token_.front()}, .backslashes = true}, python_escapes});
    advance();
  }
  return Value::string(std::move(text), since(begin));
}

std::vector<Value> Expression::sequence(std::string_view closer) {
  std::vector<Value> items;
  advance();
  while (!at_end() && token_ != closer) {
    items.push_back(evaluate_one());
    if (!accept(",") && !accept(":")) break;
  }
  if (!accept(closer)) give_up();
  return items;
}

Arguments Expression::arguments() {
  Arguments given;
  if (!accept("(")) return given;
  while (!at_end() && token_ != ")") {
    const std::string_view after = trim(text_.substr(token_begin_ + token_.size(), 256));
    if (is_name_start(token_.front()) && after.starts_with('=') && !after.starts_with("==")) {
      given.named.push_back(Value::string(std::string(accept_name())));
      advance();
      given.named.push_back(evaluate_one());
    } else if (accept("**")) {
      const Value more = evaluate_one();
      if (more.is(Kind::Dict)) {
        given.named.insert(given.named.end(), more.items().begin(), more.items().end());
      } else {
        given.positional.push_back(more);
      }
    } else {
      given.positional.push_back(evaluate_one());
    }
    if (!accept(",")) break;
  }
  if (!accept(")")) give_up();
  return given;
}

}  // namespace mergelint::syntax::jinja
