// Views, sequences, ALTER TABLE and DROP.

#include <algorithm>

#include "dialect/definition.hpp"
#include "dialect/execution.hpp"
#include "script/ddl.hpp"
#include "text/ranges.hpp"
#include "transpile/statements.hpp"

namespace mergelint::transpile {
namespace {

using Alter = ast::AlterTable;
/// Nullopt where the change is left as a comment.
using Change = std::optional<Alter::Change>;

/// Writes one change to a table, which it is given as it is after the change.
struct ChangeWriter {
  Job& job;
  const ast::QualifiedName& name;
  catalog::TablePtr table;
  Span span;
  Statements& preparations;

  Change operator()(const ast::ColumnDef& column) {
    if (column.default_value && !offers(job.to, Construct::Defaults)) lacks();
    ast::ColumnDef written = parts().column(*table->find_column(column.name.key), preparations);
    if (!definition_syntax(job.to).adds_plain_columns) return written;
    if (written.computed) lacks();
    if (!std::exchange(written.not_null, false)) return written;
    preparations.push_back({Alter{name, {written}}});
    return Alter::ChangeColumn{spelled(column.name), {}, true};
  }
  Change operator()(const Alter::DropColumn& change) { return Alter::DropColumn{spelled(change.name)}; }
  Change operator()(const Alter::RenameColumn& change) {
    require("rename column", 2);
    return Alter::RenameColumn{spelled(change.from), spelled(change.to)};
  }
  Change operator()(const Alter::Rename& change) {
    require("rename table", 1);
    return Alter::Rename{object_name(table_name(job, change.to, true))};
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
        (constraint.kind == Kind::Check ? table->checks.empty() : table->keys.empty()))
      lacks();
    std::optional<ast::Constraint> written =
        constraint.kind == Kind::Check ? parts().check(table->checks.size() - 1) : parts().key(table->keys.back());
    if (written) require("add constraint", 1);
    return written;
  }

  Change operator()(const ast::Layout& layout) {
    const auto own = std::ranges::find(table->layouts, layout.span, &catalog::Layout::origin);
    const auto index = static_cast<size_t>(own - table->layouts.begin());
    const build::Exprs keys = own == table->layouts.end() ? build::Exprs() : parts().layout_keys(index);
    if (!keys.empty() && has_form(job.to, "set cluster", 1)) return ast::Layout{ast::Layout::Kind::Cluster, keys};
    leave_out(job, "it changes only how rows are stored");
    return std::nullopt;
  }

  TableWriter parts() { return {job, table}; }
  [[noreturn]] void lacks() const { refuse(span, "this change to a table is not translated for {}", job.to); }

  void require(std::string_view form, size_t arguments) const {
    if (!has_form(job.to, form, arguments)) lacks();
  }
  ast::Name spelled(const ast::Name& own) const { return build::verbatim_name(spell(own, job.to)); }
};

}  // namespace

std::string table_name(Job& job, const ast::QualifiedName& name, bool afterwards) {
  return job.tables.write(name, job.catalog_before(job.index + (afterwards ? 1 : 0)).find(name));
}

ast::Statement drop_if_exists(ast::Drop::Kind kind, std::string_view name) {
  return {ast::Drop{{object_name(name)}, true, kind}};
}

Draft write_view(Job& job, const ast::CreateView& create) {
  const UnparsedTokens options(job);
  options.refuse_any({"check option", "access policy", "masking policy"});
  for (const std::string_view kind : {"materialized", "recursive", "live"}) {
    if (options.find(kind)) refuse(create.name.span, "this kind of view is not translated");
  }
  if (create.mode.if_not_exists) refuse(create.name.span, "CREATE VIEW IF NOT EXISTS is not translated");
  if (create.mode.temporary) {
    job.differ(Difference::Session, create.name.span, "{} becomes a plain view, and outlasts the session",
               catalog::written_name(create.name));
  }
  const std::vector<std::string> names =
      transformed(create.columns, [&](const ast::Name& column) { return spell(column, job.to); });
  Draft draft = write_checked(job, {.query = create.query.get()},
                              [&](Writer& writer) { return write_rows(writer, Use::View, names); });
  const std::string name = table_name(job, create.name, true);
  const bool replaces = create.mode.or_replace && offers(job.to, Construct::OrReplaceView);
  ast::Statement& view = draft.statements.front();
  view = {ast::CreateView{object_name(name), {.or_replace = replaces}, {}, *view.as<ast::QueryPtr>()}};
  if (create.mode.or_replace && !replaces)
    draft.statements.insert(draft.statements.begin(), drop_if_exists(ast::Drop::Kind::View, name));
  return draft;
}

Draft write_alteration(Job& job, const ast::AlterTable& alter, Span span) {
  if (alter.changes.empty()) refuse(span, "this change to a table is not translated");
  refuse_table_clauses(job);
  if (UnparsedTokens(job).find("exists")) refuse(span, "IF EXISTS and IF NOT EXISTS in ALTER TABLE are not translated");
  catalog::Table table = *job.catalog_before(job.index).find(alter.name);
  const ast::QualifiedName name = object_name(table_name(job, alter.name));
  Draft draft;
  for (const Alter::Change& change : alter.changes) {
    if (const auto* constraint = std::get_if<ast::Constraint>(&change)) require_plain(*constraint);
    script::alter(table, change, job.from);
    ChangeWriter writer{job, name, std::make_shared<const catalog::Table>(table), span, draft.statements};
    if (const Change written = std::visit(writer, change)) draft.statements.push_back({Alter{name, {*written}}});
  }
  return draft;
}

Draft write_drop(Job& job, const ast::Drop& drop, Span span) {
  const UnparsedTokens options(job);
  const bool has_modifier = !options.all().empty() && options.all().front().span.begin < drop.names.front().span.begin;
  if (has_modifier || drop.kind == ast::Drop::Kind::Stream) refuse(span, "what this drops is not translated");
  const bool cascades = options.find("cascade") && !options.find("cascade constraints");
  const bool can_cascade = has_form(job.to, "drop dependents");
  if (cascades && !can_cascade)
    job.differ(Difference::Constraints, span, "CASCADE is left out, so what depends on a dropped table stays");
  return {transformed(drop.names, [&](const ast::QualifiedName& name) -> ast::Statement {
    return {ast::Drop{{object_name(table_name(job, name))}, drop.if_exists, drop.kind, cascades && can_cascade}};
  })};
}

Draft write_sequence(Job& job, const ast::CreateSequence& create) {
  if (definition_syntax(job.to).next_value.empty()) refuse(create.name.span, "{} has no sequences", job.to);
  const UnparsedTokens options(job);
  const auto asks_for = [&](const std::string& option) {
    return options.find(option) && !options.find("no " + option);
  };
  // The engines bound a falling sequence differently.
  const bool has_implied_bound = create.step < 0 || (!create.states_start && execution(job.from).sequences_start_least);
  if (asks_for("maxvalue") || asks_for("cycle") || has_implied_bound ||
      (create.mode.if_not_exists && !offers(job.to, Construct::IfNotExists))) {
    refuse(create.name.span, "this form of sequence is not translated");
  }
  const std::string name = table_name(job, create.name, true);
  Draft draft;
  if (create.mode.or_replace) draft.statements.push_back(drop_if_exists(ast::Drop::Kind::Sequence, name));
  draft.statements.push_back({ast::CreateSequence{
      object_name(name), {.if_not_exists = create.mode.if_not_exists}, create.start, create.step}});
  return draft;
}

}  // namespace mergelint::transpile
