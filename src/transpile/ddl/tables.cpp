// CREATE TABLE, from a list of columns, another table or a query.

#include <algorithm>

#include "dialect/binding.hpp"
#include "dialect/definition.hpp"
#include "dialect/lexicon.hpp"
#include "dialect/word_list.hpp"
#include "script/ddl.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "transpile/merge/change.hpp"
#include "transpile/statements.hpp"

namespace mergelint::transpile {
namespace {

class TableCreator {
 public:
  TableCreator(Job& job, catalog::Table table, const ast::QualifiedName& name, const ast::CreateMode& mode)
      : job_(job),
        table_(std::make_shared<const catalog::Table>(std::move(table))),
        original_name_(name),
        name_(job.tables.write(name, table_)),
        mode_(mode) {}

  /// From the table's definition, with no rows.
  Statements empty() {
    if (table_->open)
      refuse({original_name_.span, help::give_ddl}, "the columns of {} are not all known", table_->name);
    Statements statements = preparations();
    TableWriter parts(job_, table_);
    ast::CreateTable create = head();
    std::vector<std::string> keys;
    for (size_t i = 0; i < table_->columns.size(); ++i) {
      const catalog::Column& column = table_->columns[i];
      keys.push_back(translated_key(column.name, column.key, job_.to));
      if (std::ranges::count(keys, keys.back()) > 1)
        refuse(column.origin, "{} would take {} for another column's name", job_.to, column.name);
      create.columns.push_back(parts.column(i, statements));
    }
    const auto add = [&](const std::optional<ast::Constraint>& constraint) {
      if (constraint) create.constraints.push_back(*constraint);
    };
    for (const catalog::Key& key : table_->keys) add(parts.key(key));
    for (size_t i = 0; i < table_->checks.size(); ++i) add(parts.check(i));
    create.layouts = parts.layouts();
    statements.push_back({std::move(create)});
    return statements;
  }

  /// `has_own_columns` says that the statement gives types or constraints too.
  Draft filled(const ast::Query& query, bool has_own_columns) {
    const bool in_one = definition_syntax(job_.to).create_table_as && !has_own_columns;
    Statements statements = in_one ? preparations() : empty();
    if (!in_one && mode_.if_not_exists) refuse(original_name_.span, "the table would be filled even if it exists");
    const auto refuse_if_read = [&](const plan::Rel& rows) {
      const bool is_replaced_at_once = in_one && offers(job_.to, Construct::OrReplaceTable);
      if (mode_.or_replace && !is_replaced_at_once && reads_table(rows, *table_)) {
        refuse(original_name_.span, "{} must drop the table first, and the query may read it", job_.to);
      }
    };
    Draft draft;
    if (in_one) {
      draft = write_checked(job_, {.query = &query}, [&](Writer& writer) {
        refuse_if_read(*writer.statement.as<plan::Query>()->rows);
        return write_rows(writer, Use::Table, column_names());
      });
      ast::CreateTable create = head();
      create.layouts = TableWriter(job_, table_).layouts();
      create.query = *draft.statements.front().as<ast::QueryPtr>();
      draft.statements.front() = {std::move(create)};
    } else {
      draft = write_change(job_, {.created = table_, .query = &query}, false, [&](Writer& writer) {
        refuse_if_read(*writer.statement.as<plan::Insert>()->rows);
        return write_insert(writer, original_name_);
      });
    }
    draft.statements.insert(draft.statements.begin(), statements.begin(), statements.end());
    return draft;
  }

  ast::Statement copy_rows(const ast::QualifiedName& from) const {
    return {ast::Insert{.table = object_name(name_),
                        .rows = build::select({{build::star()}}, table_sql(table_name(job_, from)))}};
  }

 private:
  std::vector<std::string> column_names() const {
    std::vector<std::string> names;
    for (size_t i = 0; i < table_->columns.size() && !table_->open; ++i)
      names.push_back(spell(table_->columns[i].name, table_->columns[i].key, job_.to));
    return names;
  }

  Statements preparations() const {
    if (mode_.or_replace && !offers(job_.to, Construct::OrReplaceTable))
      return {drop_if_exists(ast::Drop::Kind::Table, name_)};
    return {};
  }

  ast::CreateTable head() const {
    if (mode_.if_not_exists && !offers(job_.to, Construct::IfNotExists))
      refuse(original_name_.span, "{} has no CREATE TABLE IF NOT EXISTS", job_.to);
    const bool is_temporary = mode_.temporary || original_name_.last().text.find_first_of("#@") == 0;
    const bool says_temporary = is_temporary && offers(job_.to, Construct::TemporaryTable);
    if (is_temporary && !says_temporary && !has_form(job_.to, "temporary name", 1)) {
      job_.differ(Difference::Session, original_name_.span, "{} becomes a plain table on {}, and outlasts the session",
                  table_->name, job_.to);
    }
    return {object_name(name_),
            {mode_.or_replace && offers(job_.to, Construct::OrReplaceTable), mode_.if_not_exists, says_temporary}};
  }

  Job& job_;
  catalog::TablePtr table_;
  const ast::QualifiedName& original_name_;
  std::string name_;
  ast::CreateMode mode_;
};

catalog::Table defined(const Job& job, const ast::CreateTable& create) {
  return script::define(create, {job.script.search_path(job.index).complete(create.name),
                                 job.timeline.catalog_before(job.index), job.from});
}

/// Descriptions become comments, and options are named as left out.
void account_for_options(Job& job, const ast::CreateTable& create) {
  const UnparsedTokens options(job);
  const bool empties_itself = options.find("on commit") ? !options.find("on commit preserve")
                                                        : create.mode.temporary && lexicon(job.from).pl_sql_blocks;
  if (empties_itself) refuse(create.name.span, "a table that a commit empties is not translated");
  for (const std::string_view policy : {"masking policy", "access policy"}) {
    if (const Span at = options.find(policy)) refuse(at, "a policy that hides rows or values is not translated");
  }
  if (const Span at = options.find("location"); at && !create.elements.contains(at))
    job.differ(Difference::Session, at, "LOCATION is left out, and with it any rows that lie there");

  const std::vector<syntax::Token>& tokens = options.all();
  bool has_noted = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Span at = tokens[i].span;
    const bool is_of_table = at.begin > create.name.span.begin && !create.elements.contains(at);
    const std::string word = to_lower(at.text());
    const size_t text = i + (i + 1 < tokens.size() && tokens[i + 1].spells("=") ? 2 : 1);
    if (is_listed("comment description", word) && text < tokens.size() &&
        tokens[text].kind == syntax::TokenKind::String) {
      const std::string description = syntax::string_value(tokens[text], job.from);
      if (is_of_table) job.comments->add_heading(description);
      if (!is_of_table) job.comments->add(tokens[text].span, description);
      i = text;
    } else if (is_of_table && !has_noted && tokens[i].kind == syntax::TokenKind::Word &&
               !is_listed("on commit preserve rows", word)) {
      job.note(at, "options of a table that only its own engine knows are left out");
      has_noted = true;
    }
  }
}

void account_for_constraints(Job& job, const ast::CreateTable& create) {
  const bool is_enforced = binding_facts(job.from).enforces_keys;
  for (const ast::Constraint& constraint : create.constraints) {
    require_plain(constraint);
    if (constraint.kind != ast::Constraint::Kind::ForeignKey) continue;
    if (is_enforced && constraint.has_action)
      refuse(create.name.span, "a foreign key that changes rows is not translated");
    if (is_enforced) job.differ(Difference::Constraints, constraint.span, "a foreign key is left as a comment");
    if (!is_enforced) job.note(constraint.span, "a foreign key is left as a comment");
    job.comments->add_line(constraint.span, constraint.span.text());
  }
}

}  // namespace

void refuse_table_clauses(const Job& job) {
  UnparsedTokens(job).refuse_any({"default on null", "period for", "exclude using", "including all",
                                  "including defaults", "including constraints", "including indexes",
                                  "ignore_dup_key = on"});
}

void require_plain(const ast::Constraint& constraint) {
  if (constraint.nulls_not_distinct) refuse(constraint.span, "NULLS NOT DISTINCT is not translated");
}

Draft write_table(Job& job, const ast::CreateTable& create) {
  if (create.self_filling) refuse(create.name.span, "a table that its engine fills is not translated");
  if (create.incomplete) refuse(create.name.span, "not all of this table's columns are known");
  refuse_table_clauses(job);
  account_for_options(job, create);
  account_for_constraints(job, create);
  TableCreator creator(job, defined(job, create), create.name, create.mode);
  if (create.query && !create.with_no_data) {
    const bool has_own_columns =
        !create.constraints.empty() || std::ranges::any_of(create.columns, [](const ast::ColumnDef& column) {
          return !column.type.name.empty() || column.not_null || column.default_value;
        });
    return creator.filled(*create.query, has_own_columns);
  }
  Draft draft{creator.empty()};
  if (create.clone.empty()) return draft;
  const UnparsedTokens options(job);
  const bool is_of_the_past = options.find("at") || options.find("before") || options.find("as of");
  if (is_of_the_past || create.mode.if_not_exists) refuse(create.clone.span, "this form of CLONE is not translated");
  draft.statements.push_back(creator.copy_rows(create.clone));
  return draft;
}

Draft write_stream(Job& job, const ast::CreateStream& create) {
  catalog::Table stream = *job.catalog_before(job.index + 1).find(create.name);
  if (!stream.stream_of) refuse(create.name.span, "this stream is not translated");
  account_for_stream(job, stream, create.name.span);
  if (has_form(job.to, "start change feed", 1))
    return {Statements{{build::verbatim_query(phrase(job.to, "start change feed", table_name(job, create.on)))}}};
  if (stream.open) return leave_out(job, "the columns of its table are not known");
  return {TableCreator(job, std::move(stream), create.name, create.mode).empty()};
}

Draft write_table_of(Job& job, const ast::QualifiedName& name, bool temporary, const ast::Query& query) {
  const ast::CreateMode mode{.temporary = temporary};
  catalog::Table table = defined(job, {.name = name, .mode = mode});
  const plan::Statement rows = plan::bind_query(query, job.catalog_before(job.index), job.from);
  for (const plan::ColumnId id : rows.as<plan::Query>()->rows->columns) {
    const plan::Column& column = rows.columns[id];
    table.open = table.open || column.rest;
    if (!column.rest) table.columns.push_back(stored_column(column));
  }
  return TableCreator(job, std::move(table), name, mode).filled(query, false);
}

}  // namespace mergelint::transpile
