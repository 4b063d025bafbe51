#include "lint/probe/load_sql.hpp"

#include <algorithm>
#include <map>

#include "dialect/binding.hpp"
#include "lint/spelling.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::lint {
namespace {

/// Up to its last token, so that a comment at its end cannot swallow what is put after it.
Span tokens_between(const Context& context, uint32_t begin, uint32_t end, size_t skipped = 0) {
  const std::vector<syntax::Token> tokens =
      syntax::scan({context.statement().span.fragment, begin, end}, context.dialect());
  return tokens.size() < skipped + 2 ? Span() : tokens[skipped].span.through(tokens[tokens.size() - 2].span);
}

bool qualifies_a_column(Span mention, Span statement) {
  return trim(Span{statement.fragment, mention.end, statement.end}.text()).starts_with('.');
}

}  // namespace

LoadSql::LoadSql(const Context& context, TableNamer namer) : context_(context), namer_(std::move(namer)) {
  const plan::Statement& statement = context.statement();
  const ast::Merge& syntax = *context.merge().syntax;
  if (!syntax.with.ctes.empty()) with_ = tokens_between(context, statement.span.begin, syntax.keyword.begin, 1);
  if (syntax.on) {
    source_ = tokens_between(context, syntax.source.span.begin, syntax.on_keyword.begin);
  } else if (syntax.source.column_aliases.empty()) {
    source_ = syntax.source.span.through(syntax.source.alias ? syntax.source.alias->span : syntax.source.span);
  }
  std::map<uint32_t, Mention> ordered;
  for (const plan::TableMention& mention : statement.table_mentions) {
    if (!statement.span.contains(mention.span) || qualifies_a_column(mention.span, statement.span)) continue;
    for (const auto* tables : {&statement.named, &statement.tables}) {
      const auto table = std::ranges::find(*tables, mention.id, &catalog::Table::id);
      if (table != tables->end()) ordered.emplace(mention.span.begin, Mention{table->get(), mention.span});
    }
  }
  for (const auto& [begin, mention] : ordered) mentions_.push_back(mention);
}

std::vector<LoadSql::Mention> LoadSql::tables_in(Span part) const {
  std::vector<Mention> inside;
  std::ranges::copy_if(mentions_, std::back_inserter(inside),
                       [&](const Mention& each) { return part.contains(each.span); });
  return inside;
}

std::string LoadSql::name_of(const Mention& mention) const {
  if (std::string given = namer_ ? namer_(*mention.table, mention.span) : ""; !given.empty()) return given;
  const Dialect dialect = context_.dialect();
  std::string written(mention.span.text());
  const ast::QualifiedName name = syntax::parse_name(written, dialect);
  catalog::SearchPath search_path = context_.script().search_path(context_.index());
  if (name.empty() || mention.table->kind == catalog::Table::Kind::Stage) return written;
  // Of several schemas only the session can choose, unless DDL shows which has the table.
  if (name.parts.size() == 1 && (!search_path.further_schemas.empty() || !search_path.preferred_schema.empty()))
    return mention.table->defined && !mention.table->inexact ? mention.table->qualified_name : written;
  if (search_path.schema.empty() && !search_path.database.empty())
    search_path.schema = binding_facts(dialect).default_schema;
  catalog::Path added = search_path.complete(name);
  added.resize(added.size() - name.parts.size());
  // A part that is not known is left to the session, with all before it.
  added.erase(added.begin(), std::find_if(added.rbegin(), added.rend(), catalog::is_unknown_part).base());
  return added.empty() ? written : catalog::path_sql(added, dialect) + "." + written;
}

std::string LoadSql::text(Span part) const {
  std::string sql;
  for (const Mention& mention : tables_in(part)) {
    if (mention.span.begin < part.begin) continue;
    sql.append(Span{part.fragment, part.begin, mention.span.begin}.text()).append(name_of(mention));
    part.begin = mention.span.end;
  }
  return sql.append(part.text());
}

ast::With LoadSql::with() const {
  if (!with_) return {};
  // The printer takes a placeholder for whole CTEs.
  ast::Name ctes = build::verbatim_name(text(with_));
  ctes.placeholder = true;
  return {.ctes = {{std::move(ctes)}}};
}

ast::RelationPtr LoadSql::source() const { return build::table(build::qualified(build::verbatim_name(text(source_)))); }

ast::RelationPtr LoadSql::target() const {
  const plan::Merge& merge = context_.merge();
  return build::table(build::qualified(build::verbatim_name(text(merge.target_name->span))),
                      merge.syntax->target.alias);
}

Span LoadSql::on_text() const { return context_.merge().syntax->on ? context_.merge().syntax->on->span : Span(); }

ast::ExprPtr LoadSql::on() const {
  if (const ast::ExprPtr& written = context_.merge().syntax->on) return build::verbatim(text(written->span));
  build::Exprs conditions;
  for (const analysis::KeyPair& pair : context_.on().keys) {
    const ast::ExprPtr target = qualified_sql(context_, *pair.target);
    const ast::ExprPtr source = qualified_sql(context_, *pair.source);
    if (!target || !source) return nullptr;
    conditions.push_back(build::equal(target, source));
  }
  return build::all_of(conditions);
}

ast::ExprPtr LoadSql::on_source(const plan::Expr& value) const {
  const ast::ExprPtr sql = qualified_sql(context_, value);
  return !sql && context_.merge().source_qualifier.empty() ? written_sql(context_, value) : sql;
}

}  // namespace mergelint::lint
