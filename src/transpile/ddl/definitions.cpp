// Views, sequences, ALTER TABLE and DROP.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/definition.hpp"
#include "script/ddl.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "transpile/statements.hpp"

namespace mergelint::transpile {
namespace {

using Alter = ast::AlterTable;
/// Nullopt where the change is left as a comment.
using Change = std::optional<Alter::Change>;

/// Writes one change to a table, which it is given as it is after the change.
class ChangeWriter {
 public:
  ChangeWriter(Job& job, Comments& comments, catalog::TablePtr table, Span span, Statements& statements)
      : job_(job), comments_(comments), table_(std::move(table)), span_(span), statements_(statements) {}

  Change operator()(const ast::ColumnDef& column) {
    if (column.default_value && !offers(job_.to, Construct::Defaults)) lacks();
    return parts().column(*table_->find_column(column.name.key), statements_);
  }
  Change operator()(const Alter::DropColumn& change) { return Alter::DropColumn{spelled(change.name)}; }
  Change operator()(const Alter::RenameColumn& change) {
    require("rename column", 2);
    return Alter::RenameColumn{spelled(change.from), spelled(change.to)};
  }
  Change operator()(const Alter::Rename& change) {
    require("rename table", 1);
    return Alter::Rename{object_name(table_name(job_, change.to, true))};
  }
  Change operator()(const Alter::DropConstraint& /*change*/) { lacks(); }
  Change operator()(const Alter::Swap& /*change*/) { lacks(); }

  Change operator()(const Alter::ChangeColumn& change) {
    if (change.type || change.default_value || change.drop_default) lacks();
    require(*change.not_null ? "set not null" : "drop not null", 1);
    return Alter::ChangeColumn{spelled(change.name), {}, change.not_null};
  }

  Change operator()(const ast::Constraint& constraint) {
    using Kind = ast::Constraint::Kind;
    if (constraint.kind == Kind::ForeignKey ||
        (constraint.kind == Kind::Check ? table_->checks.empty() : table_->keys.empty()))
      lacks();
    std::optional<ast::Constraint> written =
        constraint.kind == Kind::Check ? parts().check(table_->checks.size() - 1) : parts().key(table_->keys.back());
    if (written) require("add constraint", 1);
    return written;
  }

  Change operator()(const ast::Layout& layout) {
    const auto own = std::ranges::find(table_->layouts, layout.span, &catalog::Layout::origin);
    const build::Exprs keys = own == table_->layouts.end()
                                  ? build::Exprs()
                                  : parts().layout_keys(static_cast<size_t>(own - table_->layouts.begin()),
                                                        !offers(job_.to, Construct::ClusterByExpression));
    if (!keys.empty() && has_form(job_.to, "set cluster", 1)) return ast::Layout{ast::Layout::Kind::Cluster, keys};
    leave_out(job_, comments_, "it changes only how rows are stored");
    return std::nullopt;
  }

 private:
  TableWriter parts() { return {job_, comments_, table_}; }
  [[noreturn]] void lacks() const {
    refuse(fmt::format("this change to a table is not translated for {}", engine_name(job_.to)), span_);
  }

  void require(std::string_view form, size_t arguments) const {
    if (!has_form(job_.to, form, arguments)) lacks();
  }
  ast::Name spelled(const ast::Name& name) const { return build::verbatim_name(spell(name, job_.to)); }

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

ast::Statement drop_if_exists(ast::Drop::Kind kind, std::string_view name) {
  return {ast::Drop{{object_name(name)}, true, kind}};
}

Draft write_view(Job& job, const ast::CreateView& create) {
  const UnparsedTokens options = unparsed_tokens(job);
  options.refuse_any({"check option", "access policy", "masking policy"});
  for (const std::string_view kind : {"materialized", "recursive", "live"}) {
    if (options.find(kind)) refuse("this kind of view is not translated", create.name.span);
  }
  if (create.mode.if_not_exists) refuse("CREATE VIEW IF NOT EXISTS is not translated", create.name.span);
  if (create.mode.temporary) {
    job.differ(Difference::Session,
               fmt::format("{} becomes a plain view, and outlasts the session", catalog::written_name(create.name)),
               create.name.span);
  }
  const std::vector<std::string> names =
      transformed(create.columns, [&](const ast::Name& column) { return spell(column, job.to); });
  Draft draft = write_checked(job, {.query = create.query.get()}, [&](Writer& writer) {
    return Statements{{write_query(writer, *writer.statement.as<plan::Query>()->rows, Use::View, names).query}};
  });
  const std::string name = table_name(job, create.name, true);
  const bool replaces = create.mode.or_replace && offers(job.to, Construct::OrReplaceView);
  ast::Statement& view = draft.statements.front();
  view = {ast::CreateView{object_name(name), {.or_replace = replaces}, {}, *view.as<ast::QueryPtr>()}};
  if (create.mode.or_replace && !replaces)
    draft.statements.insert(draft.statements.begin(), drop_if_exists(ast::Drop::Kind::View, name));
  return draft;
}

Draft write_alteration(Job& job, Comments& comments, const ast::AlterTable& alter, Span span) {
  if (alter.changes.empty()) refuse("this change to a table is not translated", span);
  refuse_table_clauses(job);
  if (unparsed_tokens(job).find("exists"))
    refuse("IF EXISTS and IF NOT EXISTS in ALTER TABLE are not translated", span);
  catalog::Table table = *job.catalog_before(job.index).find(alter.name);
  const ast::QualifiedName name = object_name(table_name(job, alter.name));
  Draft draft;
  for (const Alter::Change& change : alter.changes) {
    if (const auto* constraint = std::get_if<ast::Constraint>(&change)) require_plain(*constraint);
    script::alter(table, change, job.from);
    const Change written = std::visit(
        ChangeWriter(job, comments, std::make_shared<const catalog::Table>(table), span, draft.statements), change);
    if (written) draft.statements.push_back({Alter{name, {*written}}});
  }
  return draft;
}

Draft write_drop(Job& job, const ast::Drop& drop, Span span) {
  const UnparsedTokens options = unparsed_tokens(job);
  const bool has_modifier = !options.all().empty() && options.all().front().span.begin < drop.names.front().span.begin;
  if (has_modifier || drop.kind == ast::Drop::Kind::Stream) refuse("what this drops is not translated", span);
  const bool cascades = options.find("cascade") && !options.find("cascade constraints");
  const bool can_cascade = has_form(job.to, "drop dependents");
  if (cascades && !can_cascade)
    job.differ(Difference::Constraints, "CASCADE is left out, so what depends on a dropped table stays", span);
  Draft draft;
  for (const ast::QualifiedName& name : drop.names) {
    draft.statements.push_back(
        {ast::Drop{{object_name(table_name(job, name))}, drop.if_exists, drop.kind, cascades && can_cascade}});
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
  if (create.mode.or_replace) draft.statements.push_back(drop_if_exists(ast::Drop::Kind::Sequence, name));
  draft.statements.push_back({ast::CreateSequence{
      object_name(name), {.if_not_exists = create.mode.if_not_exists}, create.start, create.step}});
  return draft;
}

}  // namespace mergelint::transpile
