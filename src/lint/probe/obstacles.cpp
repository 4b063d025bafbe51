#include "lint/probe/obstacles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "dialect/builtin_names.hpp"
#include "dialect/introspection.hpp"
#include "dialect/word_list.hpp"
#include "lint/new_sql.hpp"
#include "plan/walk.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::lint {
namespace {

std::string obstacle_in_tokens(Span part, Dialect dialect) {
  const std::vector<syntax::Token> tokens = syntax::scan(part, dialect);
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const syntax::Token& token = tokens[i];
    if (token.placeholder) return fmt::format("a template fills in {}", excerpt(token.span));
    if (token.kind == syntax::TokenKind::Variable) return fmt::format("it reads the variable {}", excerpt(token.span));
    if (token.kind != syntax::TokenKind::Word) continue;
    const std::string word = to_lower(token.span.text());
    if (is_listed("nextval setval", word)) return "it changes a sequence";
    const bool is_name =
        tokens[i + 1].spells("(") || (i > 0 && is_listed(". : as", to_lower(tokens[i - 1].span.text())));
    if (!is_name && is_listed("insert update delete merge into", word)) return "it changes or locks rows as it reads";
  }
  return {};
}

bool is_dropped_later(const Context& context, const catalog::Table& table) {
  const script::Script& script = context.script();
  const std::vector<size_t>& naming = script.statements_naming(table.id.substr(table.id.rfind('.') + 1));
  if (naming.empty() || naming.back() < context.index()) return false;
  const syntax::FoundStatement& last = script.statements()[naming.back()];
  return last.kind == syntax::StatementKind::Drop && analysis::may_name(last.objects, table);
}

std::string obstacle_in_table(const Context& context, const LoadSql::Mention& mention) {
  const catalog::Table& table = *mention.table;
  const std::string name = excerpt(mention.span);
  const std::string lower = to_lower(name);
  if (table.temporary || name.starts_with('#') || lower.starts_with("_session.") || lower.starts_with("pg_temp."))
    return fmt::format("{} is temporary", name);
  if (table.requires_partition_filter) return fmt::format("{} requires a partition filter", name);
  if (is_dropped_later(context, table)) return fmt::format("its script drops {}", name);
  if (!table.defined && context.found().scope != 0 && is_listed("inserted deleted", lower))
    return fmt::format("only a trigger can read {}", name);
  return {};
}

std::string side_effect_of(const plan::Expr& expr, Dialect dialect) {
  if (expr.as<plan::NextValue>() != nullptr) return "it changes a sequence";
  const auto* call = expr.as<plan::Opaque>();
  if (call != nullptr && is_listed("nextval setval", call->name)) return "it changes a sequence";
  if (call == nullptr || call->deterministic || !expr.span || !introspection(dialect).functions_may_write) return {};
  if (is_scalar_builtin(call->name) || expr.span.text().find('(') == std::string_view::npos) return {};
  return fmt::format("{} may change data", excerpt(expr.span));
}

/// Also looks into the views that it reads.
template <class Node>
std::string side_effect_in(const Node& node, Dialect dialect) {
  std::string found;
  const auto note_rel = [&](const plan::Rel& rel) {
    const auto* scan = rel.as<plan::Scan>();
    if (found.empty() && scan != nullptr && introspection(dialect).functions_may_write &&
        scan->table->kind == catalog::Table::Kind::Unmodelled)
      found = fmt::format("{} may change data", excerpt(scan->table->origin));
  };
  const auto note_expr = [&](const plan::Expr& expr) {
    if (found.empty()) found = side_effect_of(expr, dialect);
  };
  plan::walk(node, {note_rel, note_expr});
  return found;
}

std::string first_of(std::initializer_list<std::string> obstacles) {
  const auto* found = std::ranges::find_if_not(obstacles, &std::string::empty);
  return found != obstacles.end() ? *found : "";
}

}  // namespace

std::string obstacle_in(const Context& context, const LoadSql& sql, Span part) {
  if (!part) return {};
  if (std::string found = obstacle_in_tokens(part, context.dialect()); !found.empty()) return found;
  for (const plan::ParameterMention& parameter : context.statement().parameter_mentions) {
    if (part.contains(parameter.span)) return fmt::format("it reads the variable {}", excerpt(parameter.span));
  }
  for (const LoadSql::Mention& mention : sql.tables_in(part)) {
    if (std::string found = obstacle_in_table(context, mention); !found.empty()) return found;
  }
  for (const plan::Problem& problem : context.statement().problems) {
    if (problem.kind != plan::Problem::Kind::Unmodelled && part.contains(problem.span)) return problem.message;
  }
  std::string found;
  plan::walk(context.statement(), {.expr = [&](const plan::Expr& expr) {
               if (found.empty() && part.contains(expr.span)) found = side_effect_of(expr, context.dialect());
             }});
  return found;
}

std::string obstacle_in_source(const Context& context, const LoadSql& sql) {
  if (context.found().one_of_several()) return "its template can expand in several ways";
  if (!sql.source_text()) return "its source renames columns, and it has no ON";
  return first_of({obstacle_in(context, sql, sql.with_text()), obstacle_in(context, sql, sql.source_text()),
                   side_effect_in(*context.merge().source, context.dialect())});
}

std::string obstacle_in_target(const Context& context, const LoadSql& sql) {
  const ast::QualifiedName* name = context.merge().target_name;
  if (name == nullptr || sql.tables_in(name->span).empty()) return "its target is a query";
  const auto is_target = [&](const ast::Cte& cte) {
    return name->parts.size() == 1 && cte.name.key == name->last().key;
  };
  if (std::ranges::any_of(context.merge().syntax->with.ctes, is_target)) return "its target is a query";
  if (std::ranges::any_of(name->parts, &ast::Name::placeholder))
    return fmt::format("the name {} is filled in when it runs", excerpt(name->span));
  return obstacle_in(context, sql, name->span);
}

std::string obstacle_in_join(const Context& context, const LoadSql& sql) {
  const plan::Merge& merge = context.merge();
  const bool is_clear = analysis::side_of(*merge.on, merge) != analysis::Side::Unknown && sql.on();
  return first_of({obstacle_in_source(context, sql), obstacle_in_target(context, sql),
                   obstacle_in(context, sql, sql.on_text()), side_effect_in(*merge.on, context.dialect()),
                   is_clear ? "" : "ON does not qualify its columns"});
}

}  // namespace mergelint::lint
