// Joining and matching texts, where NULL and the backslash mean different things.

#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "transpile/functions/calls.hpp"
#include "value/collation.hpp"
#include "value/function.hpp"
#include "value/unicode.hpp"

namespace mergelint::transpile {
namespace {

bool is_concatenation(const Writer& writer, const plan::Call& node) {
  if (node.function->is(Fn::ConcatOperator, Fn::Concat, Fn::ConcatSkippingNulls)) return true;
  if (!node.function->is(Fn::Add) || !semantics(writer.from).plus_concatenates) return false;
  bool has_text = false;
  for (const plan::ExprPtr& part : node.arguments) {
    const TypeKind kind = part->type.kind;
    if (kind != TypeKind::Text && kind != TypeKind::Unknown) return false;
    const auto* inner = part->as<plan::Call>();
    has_text = has_text || kind == TypeKind::Text || (inner != nullptr && is_concatenation(writer, *inner));
  }
  return has_text;
}

/// The parts of a chain such as a || b || c, each as a call and the index of its argument.
void gather(const Writer& writer, const plan::Call& node, std::vector<std::pair<const plan::Call*, size_t>>& parts) {
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const auto* inner = node.arguments[i]->as<plan::Call>();
    if (inner != nullptr && inner->function == node.function && is_concatenation(writer, *inner)) {
      gather(writer, *inner, parts);
    } else {
      parts.emplace_back(&node, i);
    }
  }
}

Sql lower_concatenation(Writer& writer, const plan::Call& node) {
  std::vector<std::pair<const plan::Call*, size_t>> written;
  gather(writer, node, written);
  const bool skips = node.function->is(Fn::ConcatSkippingNulls);
  const bool engine_skips = semantics(writer.to).empty_string_is_null;
  const Function* concat = find_function(writer.to, "concat", written.size());
  const bool has_skipping_call =
      !engine_skips && written.size() > 1 && concat == node.function && skips && !writer.ignores_session;
  std::vector<Sql> parts;
  std::vector<Sql> tests;
  for (const auto& [owner, index] : written) {
    const plan::Expr* part = owner->arguments[index].get();
    const auto is_text = [](const plan::ExprPtr& other) { return other->type.kind == TypeKind::Text; };
    // Each engine writes bytes as text in its own way.
    if (part->type.kind == TypeKind::Binary && !writer.keeps_engine() && std::ranges::any_of(owner->arguments, is_text))
      writer.give_up(part->span);
    Sql sql = part->type.kind == TypeKind::Binary ? value(writer, *part) : text_argument(writer, *owner, index);
    // The original turns anything into text, and this part may be anything.
    if (part->type.kind == TypeKind::Unknown && !has_skipping_call &&
        semantics(writer.to).coercion == Coercion::Strict) {
      sql = cast_to(writer, sql, {TypeKind::Text}, part->span);
    }
    if (!is_present(*part)) tests.push_back(is_null(sql, true));
    const bool needs_blank = skips && !engine_skips && !has_skipping_call && !is_present(*part);
    parts.push_back(needs_blank ? or_empty(sql) : sql);
  }
  if (has_skipping_call) return function_call("CONCAT", parts);
  Sql all = concatenate(parts);
  if (skips || !engine_skips) return all;
  return when(all_of(tests), all);
}

/// A constant pattern with `escape` before each character that stands for itself but would not.
std::string respelled(const Writer& writer, std::string_view pattern, std::string_view old_escape, char escape) {
  std::string result;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const bool is_escaped = old_escape.size() == 1 && pattern[i] == old_escape[0] && i + 1 < pattern.size();
    const char c = is_escaped ? pattern[++i] : pattern[i];
    const bool is_special = c == escape || (is_escaped && (c == '%' || c == '_')) ||
                            (c == '[' && function_facts(writer.to).like_has_classes);
    if (is_special) result += escape;
    result += c;
  }
  return result;
}

/// A pattern with classes, such as `[0-9]%`.
std::string like_as_regex(std::string_view pattern, std::string_view escape, Span span) {
  std::string regex = "^";
  for (size_t i = 0; i < pattern.size(); ++i) {
    const bool is_escaped = escape.size() == 1 && pattern[i] == escape[0] && i + 1 < pattern.size();
    const char c = is_escaped ? pattern[++i] : pattern[i];
    if (!is_escaped && c == '[') {
      const size_t end = pattern.find(']', i);
      const std::string_view members = pattern.substr(i + 1, end - i - 1);
      if (end == std::string_view::npos || members.empty() || members.find_first_of("\\[&") != std::string_view::npos) {
        refuse(span, "this class of characters in LIKE is not translated");
      }
      regex += pattern.substr(i, end - i + 1);
      i = end;
    } else if (!is_escaped && (c == '%' || c == '_')) {
      regex += c == '%' ? "(\\s|\\S)*" : "(\\s|\\S)";
    } else {
      if (std::string_view(R"(\^$.|?*+()[]{})").find(c) != std::string_view::npos) regex += '\\';
      regex += c;
    }
  }
  constexpr std::string_view anything = "(\\s|\\S)*";
  regex = regex.ends_with(anything) ? regex.substr(0, regex.size() - anything.size()) : regex + "$";
  return regex.substr(1).starts_with(anything) ? regex.substr(1 + anything.size()) : regex;
}

/// The first argument against the pattern at `place`.
Sql lower_like(const CallSite& site, size_t place) {
  Writer& writer = site.writer;
  std::vector<Sql> arguments{site.sql(0), site.sql(place)};
  if (site.is(Fn::Like, Fn::Ilike) && site.count() == 3) arguments.push_back(site.sql(2));
  const Type& type = site.argument(0).type;
  const bool is_folded = type.kind == TypeKind::Text &&
                         (!type.collation.empty() || !writer.job.options.plain_comparisons) &&
                         text_comparison(writer.from, type).ignores_case && !semantics(writer.to).ignores_case;
  const bool escaped_by_default = site.original.like_escapes_by_default;
  const bool engine_escapes = site.engine.like_escapes_by_default;
  const std::optional<Value> pattern = constant_value(site.argument(place), writer.from);
  const std::optional<Value> own_escape = arguments.size() == 3 ? constant_value(site.argument(2), writer.from)
                                                                : Value::text(escaped_by_default ? "\\" : "");
  if (pattern && pattern->kind() == TypeKind::Text && own_escape && own_escape->as_text().size() <= 1) {
    if (site.original.like_has_classes && pattern->as_text().find('[') != std::string_view::npos) {
      if (site.engine.like_has_classes) return site.use("like", arguments);
      const std::string regex = like_as_regex(is_folded ? lower_case(pattern->as_text()) : pattern->as_text(),
                                              own_escape->as_text(), site.span);
      const Sql text = is_folded ? function_call("LOWER", {arguments[0]}) : arguments[0];
      return as_test(site.use("regexp_contains", {text, text_literal(writer, regex)}));
    }
    const char escape = engine_escapes ? '\\' : '!';
    const std::string text = respelled(writer, pattern->as_text(), own_escape->as_text(), escape);
    arguments = {arguments[0], text_literal(writer, text)};
    if (!engine_escapes && text.find(escape) != std::string::npos) arguments.push_back({"'!'"});
  } else if (arguments.size() == 2 && escaped_by_default != engine_escapes) {
    if (escaped_by_default) arguments.push_back(text_literal(writer, "\\"));
    if (!escaped_by_default)
      arguments[1] = function_call("REPLACE", {arguments[1], text_literal(writer, "\\"), text_literal(writer, "\\\\")});
  }
  const std::string_view meaning = is_folded || site.is(Fn::Ilike, Fn::IlikeAny) ? "ilike" : "like";
  if (std::optional<Sql> same = site.try_use(meaning, arguments)) return std::move(*same);
  for (size_t i = 0; i < 2; ++i) arguments[i] = function_call("LOWER", {arguments[i]});
  if (meaning == "like") site.writer.lacks(site.span, "ESCAPE in LIKE");
  return site.use("like", arguments);
}

}  // namespace

std::optional<Sql> lower_text(const CallSite& site) {
  if (is_concatenation(site.writer, site.node)) return lower_concatenation(site.writer, site.node);
  if (site.is(Fn::Like, Fn::Ilike)) return lower_like(site, 1);
  if (!site.is(Fn::LikeAny, Fn::LikeAll, Fn::IlikeAny)) return std::nullopt;
  std::vector<Sql> tests;
  for (size_t place = 1; place < site.count(); ++place) tests.push_back(lower_like(site, place));
  return site.is(Fn::LikeAll) ? all_of(tests) : any_of(tests);
}

}  // namespace mergelint::transpile
