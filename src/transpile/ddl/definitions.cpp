// Views, sequences, ALTER TABLE and DROP.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/definition.hpp"
#include "script/ddl.hpp"
#include "text/ascii.hpp"
#include "transpile/statements.hpp"

namespace mergelint::transpile {
namespace {

using Alter = ast::AlterTable;

/// Writes one change to a table, which it is given as it is after the change.
class ChangeWriter {
 public:
  ChangeWriter(Job& job, Comments& comments, catalog::TablePtr table, Span span, Statements& statements)
      : job_(job), comments_(comments), table_(std::move(table)), span_(span), statements_(statements) {}

  std::string operator()(const ast::ColumnDef& column) {
    if (column.default_value && !offers(job_.to, Construct::Defaults)) lacks();
    return say("add column", {parts().column(*table_->find_column(column.name.key), statements_)});
  }
  std::string operator()(const Alter::DropColumn& change) { return "DROP COLUMN " + spell(change.name, job_.to); }
  std::string operator()(const Alter::RenameColumn& change) {
    return say("rename column", {spell(change.from, job_.to), spell(change.to, job_.to)});
  }
  std::string operator()(const Alter::Rename& change) {
    return say("rename table", {table_name(job_, change.to, true)});
  }
  std::string operator()(const Alter::DropConstraint& /*change*/) { lacks(); }
  std::string operator()(const Alter::Swap& /*change*/) { lacks(); }

  std::string operator()(const Alter::ChangeColumn& change) {
    if (change.type || change.default_value || change.drop_default) lacks();
    return say(*change.not_null ? "set not null" : "drop not null", {spell(change.name, job_.to)});
  }

  std::string operator()(const ast::Constraint& constraint) {
    using Kind = ast::Constraint::Kind;
    if (constraint.kind == Kind::ForeignKey ||
        (constraint.kind == Kind::Check ? table_->checks.empty() : table_->keys.empty()))
      lacks();
    const std::string text =
        constraint.kind == Kind::Check ? parts().check(table_->checks.size() - 1) : parts().key(table_->keys.back());
    return text.empty() ? "" : say("add constraint", {text});
  }

  std::string operator()(const ast::Layout& layout) {
    const auto own = std::ranges::find(table_->layouts, layout.span, &catalog::Layout::origin);
    const std::vector<std::string> keys = own == table_->layouts.end()
                                              ? std::vector<std::string>()
                                              : parts().layout_keys(static_cast<size_t>(own - table_->layouts.begin()),
                                                                    !offers(job_.to, Construct::ClusterByExpression));
    std::string text = keys.empty() ? "" : phrase(job_.to, "set cluster", {joined(keys, ", ")});
    if (text.empty()) leave_out(job_, comments_, "it changes only how rows are stored");
    return text;
  }

 private:
  TableWriter parts() { return {job_, comments_, table_}; }
  [[noreturn]] void lacks() const {
    refuse(fmt::format("this change to a table is not translated for {}", engine_name(job_.to)), span_);
  }

  std::string say(std::string_view meaning, const std::vector<std::string>& arguments) const {
    std::string text = phrase(job_.to, meaning, arguments);
    if (text.empty()) lacks();
    return text;
  }

  Job& job_;
  Comments& comments_;
  catalog::TablePtr table_;
  Span span_;
  Statements& statements_;
};

}  // namespace

std::string table_name(Job& job, const ast::QualifiedName& name, bool afterwards) {
  return job.tables.write(name, job.catalog_before(job.index + (afterwards ? 1 : 0)).find(name));
}

Draft write_view(Job& job, Comments& comments, const ast::CreateView& create) {
  const UnparsedTokens options = unparsed_tokens(job);
  options.refuse_any({"check option", "access policy", "masking policy"});
  for (const std::string_view kind : {"materialized", "recursive", "live"}) {
    if (options.find(kind)) refuse("this kind of view is not translated", create.name.span);
  }
  if (create.mode.if_not_exists) refuse("CREATE VIEW IF NOT EXISTS is not translated", create.name.span);
  if (create.mode.temporary) {
    job.remark(Remark::Level::Warning,
               fmt::format("{} becomes a plain view, and outlasts the session", catalog::written_name(create.name)),
               create.name.span);
  }
  std::vector<std::string> names;
  names.reserve(create.columns.size());
  for (const ast::Name& column : create.columns) names.push_back(spell(column, job.to));
  Draft draft = write_checked(job, comments, {.query = create.query.get()}, [&](Writer& writer) {
    return Statements{write_query(writer, *writer.statement.as<plan::Query>()->rows, Use::View, names).sql};
  });
  const std::string name = table_name(job, create.name, true);
  const bool replaces = create.mode.or_replace && offers(job.to, Construct::OrReplaceView);
  draft.statements.front().insert(0, fmt::format("CREATE {}VIEW {} AS\n", replaces ? "OR REPLACE " : "", name));
  if (create.mode.or_replace && !replaces)
    draft.statements.insert(draft.statements.begin(), "DROP VIEW IF EXISTS " + name);
  return draft;
}

Draft write_alteration(Job& job, Comments& comments, const ast::AlterTable& alter, Span span) {
  if (alter.changes.empty()) refuse("this change to a table is not translated", span);
  refuse_table_clauses(job);
  if (unparsed_tokens(job).find("exists"))
    refuse("IF EXISTS and IF NOT EXISTS in ALTER TABLE are not translated", span);
  catalog::Table table = *job.catalog_before(job.index).find(alter.name);
  const std::string head = "ALTER TABLE " + table_name(job, alter.name) + " ";
  Draft draft;
  for (const Alter::Change& change : alter.changes) {
    if (const auto* constraint = std::get_if<ast::Constraint>(&change)) require_plain(*constraint);
    script::alter(table, change, job.from);
    const std::string text = std::visit(
        ChangeWriter(job, comments, std::make_shared<const catalog::Table>(table), span, draft.statements), change);
    if (!text.empty()) draft.statements.push_back(head + text);
  }
  return draft;
}

Draft write_drop(Job& job, const ast::Drop& drop, Span span) {
  const UnparsedTokens options = unparsed_tokens(job);
  const bool has_modifier = !options.all().empty() && options.all().front().span.begin < drop.names.front().span.begin;
  if (has_modifier || drop.kind == ast::Drop::Kind::Stream) refuse("what this drops is not translated", span);
  const std::string_view kind =
      drop.kind == ast::Drop::Kind::Table ? "TABLE" : (drop.kind == ast::Drop::Kind::View ? "VIEW" : "SEQUENCE");
  const bool cascades = options.find("cascade") && !options.find("cascade constraints");
  const std::string ending = cascades ? phrase(job.to, "drop dependents") : "";
  if (cascades && ending.empty())
    job.remark(Remark::Level::Warning, "CASCADE is left out, so what depends on a dropped table stays", span);
  Draft draft;
  for (const ast::QualifiedName& name : drop.names) {
    draft.statements.push_back(
        fmt::format("DROP {} {}{}{}", kind, drop.if_exists ? "IF EXISTS " : "", table_name(job, name), ending));
  }
  return draft;
}

Draft write_sequence(Job& job, const ast::CreateSequence& create) {
  if (definition_syntax(job.to).next_value.empty())
    refuse(fmt::format("{} has no sequences", engine_name(job.to)), create.name.span);
  const UnparsedTokens options = unparsed_tokens(job);
  const auto asks_for = [&](const std::string& option) {
    return options.find(option) && !options.find("no " + option);
  };
  if (asks_for("maxvalue") || asks_for("cycle") ||
      (create.mode.if_not_exists && !offers(job.to, Construct::IfNotExists))) {
    refuse("this form of sequence is not translated", create.name.span);
  }
  const std::string name = table_name(job, create.name, true);
  Draft draft;
  if (create.mode.or_replace) draft.statements.push_back("DROP SEQUENCE IF EXISTS " + name);
  draft.statements.push_back(fmt::format("CREATE SEQUENCE {}{} START WITH {} INCREMENT BY {}",
                                         create.mode.if_not_exists ? "IF NOT EXISTS " : "", name, create.start,
                                         create.step));
  return draft;
}

}  // namespace mergelint::transpile
