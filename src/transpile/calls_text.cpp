// Joining and matching texts, where NULL and the backslash mean different things.

#include <algorithm>

#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "transpile/writer.hpp"
#include "value/collation.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

bool is_present(const plan::Expr& expr) {
  const auto* constant = expr.as<plan::Constant>();
  return constant != nullptr && !constant->value.is_null();
}

bool is_concatenation(const Writer& writer, const plan::Call& node) {
  const std::string_view name = node.function->name;
  if (name == "||" || name == "concat" || name == "concat_skipping_nulls") return true;
  if (name != "+" || !semantics(writer.from).plus_concatenates) return false;
  const auto has = [&](auto is_kind) {
    return std::ranges::any_of(node.arguments, [&](const plan::ExprPtr& part) {
      const auto* inner = part->as<plan::Call>();
      const bool joins = part->type.kind == TypeKind::Unknown && inner != nullptr && is_concatenation(writer, *inner);
      return is_kind(joins ? TypeKind::Text : part->type.kind);
    });
  };
  return has([](TypeKind kind) { return kind == TypeKind::Text; }) &&
         !has([](TypeKind kind) { return kind != TypeKind::Text && kind != TypeKind::Unknown; });
}

/// The parts of a chain such as a || b || c.
void gather(const Writer& writer, const plan::Call& node, std::vector<const plan::Expr*>& parts) {
  for (const plan::ExprPtr& part : node.arguments) {
    const auto* inner = part->as<plan::Call>();
    if (inner != nullptr && inner->function == node.function && is_concatenation(writer, *inner)) {
      gather(writer, *inner, parts);
    } else {
      parts.push_back(part.get());
    }
  }
}

Sql lower_concatenation(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  std::vector<const plan::Expr*> written;
  gather(writer, node, written);
  const bool skips = node.function->name == "concat_skipping_nulls";
  const bool engine_skips = semantics(writer.to).empty_string_is_null;
  const Function* concat = find_function(writer.to, "concat", written.size());
  const bool has_skipping_call =
      !engine_skips && written.size() > 1 && concat != nullptr && concat == node.function && skips;
  std::vector<Sql> parts;
  std::vector<Sql> tests;
  for (const plan::Expr* part : written) {
    Sql sql = part->type.kind == TypeKind::Binary ? value(writer, *part) : as_text(writer, *part);
    // The original turns anything into text, and this part may be anything.
    if (part->type.kind == TypeKind::Unknown && !has_skipping_call &&
        semantics(writer.to).coercion == Coercion::Strict) {
      sql = cast_to(writer, sql, {TypeKind::Text}, part->span);
    }
    if (!is_present(*part)) tests.push_back(is_null(sql, true));
    const bool needs_blank = skips && !engine_skips && !has_skipping_call && !is_present(*part);
    parts.push_back(needs_blank ? function_call("COALESCE", std::vector<Sql>{sql, {"''"}}) : sql);
  }
  if (has_skipping_call) return function_call("CONCAT", parts);
  Sql whole = concatenate(writer, parts);
  if (skips || !engine_skips) return whole;
  if (!is_repeatable(expr)) refuse("these arguments cannot be written twice", expr.span);
  return choice(std::vector<Arm>{{all_of(tests), whole}});
}

/// A constant pattern with `escape` before each character that stands for itself but would not.
std::string respelled(const Writer& writer, std::string_view pattern, std::string_view old_escape, char escape,
                      Span span) {
  std::string result;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const bool is_escaped = old_escape.size() == 1 && pattern[i] == old_escape[0] && i + 1 < pattern.size();
    const char c = is_escaped ? pattern[++i] : pattern[i];
    if (c == '[' && !is_escaped && function_facts(writer.from).like_has_classes)
      refuse("a class of characters in LIKE is not translated", span);
    const bool is_special = c == escape || (is_escaped && (c == '%' || c == '_')) ||
                            (c == '[' && function_facts(writer.to).like_has_classes);
    if (is_special) result += escape;
    result += c;
  }
  return result;
}

Sql lower_like(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  std::vector<Sql> arguments = arguments_of(writer, node);
  const bool escaped_by_default = function_facts(writer.from).like_escapes_by_default;
  const bool engine_escapes = function_facts(writer.to).like_escapes_by_default;
  const std::optional<Value> pattern = folded(*node.arguments[1], writer.from);
  const std::optional<Value> own_escape =
      arguments.size() == 3 ? folded(*node.arguments[2], writer.from) : Value::text(escaped_by_default ? "\\" : "");
  if (pattern && pattern->kind() == TypeKind::Text && own_escape && own_escape->as_text().size() <= 1) {
    const char escape = engine_escapes ? '\\' : '!';
    const std::string text = respelled(writer, pattern->as_text(), own_escape->as_text(), escape, expr.span);
    arguments = {arguments[0], text_literal(writer, text)};
    if (!engine_escapes && text.find(escape) != std::string::npos) arguments.push_back({"'!'"});
  } else if (arguments.size() == 2 && escaped_by_default != engine_escapes) {
    if (escaped_by_default) arguments.push_back(text_literal(writer, "\\"));
    if (!escaped_by_default)
      arguments[1] =
          function_call("REPLACE", std::vector{arguments[1], text_literal(writer, "\\"), text_literal(writer, "\\\\")});
  }
  const Type& type = node.arguments[0]->type;
  const bool is_folded = type.kind == TypeKind::Text &&
                         (!type.collation.empty() || !writer.job.options.plain_comparisons) &&
                         text_comparison(writer.from, type).ignores_case && !semantics(writer.to).ignores_case;
  const std::string_view meaning = is_folded ? "ilike" : node.function->name;
  if (std::optional<Sql> same = try_call(writer, meaning, arguments)) return std::move(*same);
  for (size_t i = 0; i < 2; ++i) arguments[i] = function_call("LOWER", {&arguments[i], 1});
  if (meaning == "like") writer.lacks("ESCAPE in LIKE", expr.span);
  return call(writer, "like", arguments, expr.span);
}

}  // namespace

Sql concatenate(const Writer& writer, const std::vector<Sql>& parts) {
  if (parts.size() == 1) return parts.front();
  std::vector<std::string> operands;
  operands.reserve(parts.size());
  for (const Sql& part : parts) operands.push_back(operand(part, Binds::Atom));
  // Redshift takes both.
  const bool uses_plus = semantics(writer.to).plus_concatenates && semantics(writer.to).numeric_booleans;
  std::string line = joined(operands, uses_plus ? " + " : " || ");
  return {fits_on_a_line(line) ? std::move(line) : joined(operands, uses_plus ? "\n  + " : "\n  || "), Binds::Mixed};
}

std::optional<Sql> lower_text(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  if (is_concatenation(writer, node)) return lower_concatenation(writer, expr, node);
  const std::string_view name = node.function->name;
  if (name == "like" || name == "ilike") return lower_like(writer, expr, node);
  return std::nullopt;
}

}  // namespace mergelint::transpile
