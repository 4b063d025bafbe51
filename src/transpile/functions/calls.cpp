// Chooses how a call is written: by a lowering of its family, by the engine's own name for it, or as its value.

#include <algorithm>

#include "dialect/conditions.hpp"
#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "transpile/functions/calls.hpp"
#include "value/function.hpp"
#include "value/functions/families.hpp"

namespace mergelint::transpile {
namespace {

/// TO_DATE(x) and its kin, without a format.
std::optional<Sql> lower_conversion(const CallSite& site) {
  if (!site.node.function->has(Casts)) return std::nullopt;
  const bool tries = site.node.function->has(NullOnFailure);
  const plan::Expr& argument = site.argument(0);
  const Type& type = site.expr.type;
  const auto is_size = [](const plan::ExprPtr& each) { return each->type.kind == TypeKind::Integer; };
  const bool only_sizes =
      site.is(Fn::ToNumber, Fn::TryToNumber) && std::ranges::all_of(std::span(site.node.arguments).subspan(1), is_size);
  const bool is_epoch = is_numeric(argument.type.kind) && is_datetime(type.kind);
  if ((site.count() > 1 && !only_sizes) || is_epoch || type.kind == TypeKind::Unknown) return std::nullopt;
  if (argument.type.kind == TypeKind::Variant && !tries) return store_json(site.writer, argument, type);
  return convert(site.writer, value(site.writer, argument), argument.type, type, site.span, tries);
}

/// GREATEST and LEAST, of which some engines skip NULLs and the others give NULL.
std::optional<Sql> lower_extreme(const CallSite& site) {
  const bool skips_nulls = site.is(Fn::GreatestSkippingNulls, Fn::LeastSkippingNulls);
  if (!skips_nulls && !site.is(Fn::Greatest, Fn::Least)) return std::nullopt;
  const std::string_view plain = site.is(Fn::Greatest, Fn::GreatestSkippingNulls) ? "GREATEST" : "LEAST";
  const std::vector<Sql> arguments = site.all_sql();
  if (arguments.size() == 1) return arguments.front();
  if (site.expr.type.kind == TypeKind::Text && !compares_alike(site.writer, site.expr.type, site.span)) site.give_up();
  if (std::optional<Sql> same = site.try_use(site.name, arguments)) return same;
  std::vector<Sql> parts;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const bool never_null = is_present(site.argument(i));
    if (!skips_nulls) {
      if (!never_null) parts.push_back(is_null(arguments[i], true));
      continue;
    }
    // Any of the others can stand in for a NULL.
    std::vector<Sql> choices = arguments;
    std::rotate(choices.begin(), choices.begin() + static_cast<std::ptrdiff_t>(i), choices.end());
    parts.push_back(never_null ? arguments[i] : function_call("COALESCE", choices));
    site.writer.spend(choices.size(), site.span);
  }
  if (skips_nulls) return function_call(plain, parts);
  return when(all_of(parts), function_call(plain, arguments));
}

/// NULLIF compares as the original's `=` does.
std::optional<Sql> lower_null_if(const CallSite& site) {
  if (!site.is(Fn::NullIf)) return std::nullopt;
  const std::vector<Sql> arguments = site.all_sql();
  const auto key = [&](size_t index) { return comparable(site.writer, arguments[index], site.expr.type, site.span); };
  if (site.writer.same(key(0), arguments[0]) && site.writer.same(key(1), arguments[1]))
    return function_call("NULLIF", arguments);
  return when(infix(key(0), "=", key(1)), "NULL", arguments[0]);
}

/// The engine's function of the same meaning, with its result brought to the original's kind.
Sql same_function(const CallSite& site) {
  Sql sql = site.use(site.name, site.all_sql());
  const std::vector<Type> types = transformed(site.node.arguments, &plan::Expr::type);
  const std::vector<Value> constants =
      transformed(site.node.arguments, [&](const plan::ExprPtr& each) { return site.writer.constant(*each); });
  const TypeKind given = site.node.function->result_type(types, site.writer.to, constants).kind;
  const TypeKind wanted = site.expr.type.kind;
  const bool is_known = given != TypeKind::Unknown && wanted != TypeKind::Unknown;
  return is_known && given != wanted ? site.cast(sql, site.expr.type) : sql;
}

Sql lowered(const CallSite& site) {
  for (const auto lower : {lower_zone, lower_date, lower_format, lower_text, lower_string, lower_pattern, lower_digest,
                           lower_number, lower_conversion, lower_extreme, lower_null_if}) {
    if (std::optional<Sql> sql = lower(site)) return std::move(*sql);
  }
  return same_function(site);
}

/// A lowering may write an argument more than once, and nested ones multiply that.
Sql lowered_soundly(const CallSite& site) {
  Writer& writer = site.writer;
  // The lowering is given these as they are written here. Writing them anew would double the work at each level.
  std::vector<const plan::Expr*> written_ahead;
  std::vector<std::string> changing;
  for (const plan::ExprPtr& argument : site.node.arguments) {
    if (is_repeatable(*argument)) continue;
    const Sql own = value(writer, *argument);
    changing.push_back(writer.text(own));
    if (writer.moved.emplace(argument.get(), own).second) written_ahead.push_back(argument.get());
  }
  Sql sql = lowered(site);
  for (const plan::Expr* argument : written_ahead) writer.moved.erase(argument);

  const std::string whole_text = changing.empty() ? "" : writer.text(sql);
  for (const std::string& text : changing) {
    writer.spend(whole_text.size() / 64, site.span);
    ptrdiff_t written = 0;
    for (size_t at = whole_text.find(text); at != std::string::npos; at = whole_text.find(text, at + 1)) ++written;
    const auto holds = [&](const std::string& other) { return other.find(text) != std::string::npos; };
    if (written > std::ranges::count_if(changing, holds)) refuse(site.span, "these arguments cannot be written twice");
  }
  return sql;
}

void account_for_microseconds(const CallSite& site) {
  const bool counts = site.original.counts_microseconds;
  const bool reads_them =
      site.is(Fn::WholeDateDiff, Fn::WholeDateDiffUnitLast) || (!counts && site.is(Fn::MysqlFormat, Fn::JavaFormat));
  const auto is_fine = [](const plan::ExprPtr& each) {
    return each->type.kind == TypeKind::Timestamp && (each->type.precision < 0 || each->type.precision > 3);
  };
  if (!reads_them || counts == site.engine.counts_microseconds || std::ranges::none_of(site.node.arguments, is_fine))
    return;
  site.differ(Difference::EdgeValues,
              "{} reads a timestamp here only to the millisecond, which can change the second or the day",
              counts ? site.writer.to : site.writer.from);
}

/// Whether the call may give an empty text, for an engine that would have made that NULL.
bool may_be_empty(const CallSite& site) {
  if (site.expr.type.kind != TypeKind::Text ||
      site.is(Fn::Upper, Fn::Lower, Fn::Initcap, Fn::Reverse, Fn::NullIf, Fn::ToText))
    return false;
  return !site.node.function->has(Concatenates) ||
         std::ranges::none_of(site.node.arguments, [](const plan::ExprPtr& part) { return is_present(*part); });
}

}  // namespace

Sql write_call(Writer& writer, const plan::Expr& expr) {
  const CallSite site(writer, expr);
  const plan::Call& node = site.node;
  if (node.function->has(functions::RunOnly)) {
    const std::string_view text = expr.span ? expr.span.text() : "";
    const std::string name = to_lower(trim(text.substr(0, text.find('('))));
    const bool is_as_written = find_function(writer.from, name, node.arguments.size()) == node.function &&
                               text.find("=>") == std::string_view::npos;
    if (!is_as_written) refuse(expr.span, "this expression is not translated");
    return write_unknown(writer, name, node.arguments, expr.span);
  }
  const auto as_constant = [&]() -> std::optional<Sql> {
    const std::optional<Value> known = constant_value(expr, writer.from);
    return known ? std::optional(typed_literal(writer, *known, expr.type, expr.span)) : std::nullopt;
  };
  // TO_DATE('2024-04-22', ...) is one engine's way to write a constant.
  const bool reads_text = !node.arguments.empty() && node.arguments.front()->as<plan::Constant>() != nullptr &&
                          node.arguments.front()->type.kind == TypeKind::Text;
  if (reads_text && (is_datetime(expr.type.kind) || expr.type.kind == TypeKind::Binary)) {
    if (std::optional<Sql> constant = as_constant()) return std::move(*constant);
  }
  account_for_microseconds(site);
  // These go by the instant alone.
  if (!node.function->has(NamesZone) &&
      !node.function->is(Fn::Subtract, Fn::Add, Fn::ToEpochSeconds, Fn::ToEpochMillis, Fn::ToEpochMicros)) {
    for (const plan::ExprPtr& argument : node.arguments)
      account_for_offset(writer, *argument,
                         node.function->has(TruncatesDate) || node.function->is(Fn::DateTrunc) ? date_type : expr.type);
  }
  try {
    Sql sql = lowered_soundly(site);
    // Such an engine's REGEXP_LIKE is a condition, though it looks like a call.
    if (expr.type.kind == TypeKind::Boolean && node.function->has(UsesRegex) &&
        !condition_facts(writer.to).conditions_are_values) {
      sql = as_test(sql);
    }
    const bool nulls_differ = semantics(writer.from).empty_string_is_null && !semantics(writer.to).empty_string_is_null;
    return nulls_differ && may_be_empty(site) ? function_call("NULLIF", {sql, "''"}) : sql;
  } catch (const SqlError&) {
    if (std::optional<Sql> constant = as_constant()) return std::move(*constant);
    throw;
  }
}

Sql write_unknown(Writer& writer, std::string_view name, std::span<const plan::ExprPtr> arguments, Span span) {
  std::string_view written = span ? span.text() : "";
  written.remove_prefix(std::min(written.find_first_not_of("( \t\r\n"), written.size()));
  const std::string_view head = trim(written.substr(0, written.find('(')));
  const bool is_call = equals_ignoring_case(head, name) && name.find(' ') == std::string_view::npos;
  if (!is_call) refuse(span, "this expression is not translated");
  if (const std::string meaning = "call " + std::string(name); has_form(writer.to, meaning, arguments.size())) {
    if (name == "median" || name == "approx_count_distinct")
      writer.job.differ(Difference::Precision, span, "{} computes {} to another precision", writer.to, to_upper(name));
    return call(writer, meaning, values(writer, arguments), span);
  }
  if (!writer.job.options.allow_unknown_functions) {
    refuse({span, help::allow_unknown}, "the function {} is not known, so what it does on {} is not either", head,
           writer.to);
  }
  writer.job.unknown_functions.insert(std::string(name));
  if (head.size() == written.size()) return {std::string(head)};
  std::vector<Sql> parts;
  for (const plan::ExprPtr& argument : arguments) {
    const auto* constant = argument->as<plan::Constant>();
    const bool is_unit = constant != nullptr && constant->value.kind() == TypeKind::Text && argument->span &&
                         argument->span.text() == constant->value.as_text();
    parts.push_back(is_unit ? Sql{std::string(argument->span.text())} : value(writer, *argument));
  }
  return function_call(head, parts);
}

}  // namespace mergelint::transpile
