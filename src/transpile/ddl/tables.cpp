// CREATE TABLE, from a list of columns, another table or a query.

#include <fmt/core.h>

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
  TableCreator(Job& job, Comments& comments, const catalog::TablePtr& table, const ast::QualifiedName& name,
               const ast::CreateMode& mode)
      : job_(job),
        comments_(comments),
        table_(table),
        original_name_(name),
        name_(job.tables.write(name, table)),
        mode_(mode) {}

  /// From the table's definition, with no rows.
  Statements empty() {
    if (table_->open)
      refuse(fmt::format("the columns of {} are not all known", table_->name), original_name_.span, help::give_ddl);
    Statements statements = preparations();
    TableWriter parts(job_, comments_, table_);
    ast::CreateTable create = head();
    std::vector<std::string> keys;
    for (size_t i = 0; i < table_->columns.size(); ++i) {
      const catalog::Column& column = table_->columns[i];
      keys.push_back(translated_key(column.name, column.key, job_.to));
      if (std::ranges::count(keys, keys.back()) > 1)
        refuse(fmt::format("{} would take {} for another column's name", engine_name(job_.to), column.name),
               column.origin);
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
    if (!in_one && mode_.if_not_exists) refuse("the table would be filled even if it exists", original_name_.span);
    const auto refuse_if_read = [&](const plan::Rel& rows) {
      const bool is_replaced_at_once = in_one && offers(job_.to, Construct::OrReplaceTable);
      if (mode_.or_replace && !is_replaced_at_once && reads_table(rows, *table_)) {
        refuse(fmt::format("{} must drop the table first, and the query may read it", engine_name(job_.to)),
               original_name_.span);
      }
    };
    Draft draft;
    if (in_one) {
      draft = write_checked(job_, {.query = &query}, [&](Writer& writer) {
        const plan::Rel& rows = *writer.statement.as<plan::Query>()->rows;
        refuse_if_read(rows);
        return Statements{{write_query(writer, rows, Use::Table, column_names()).query}};
      });
      ast::CreateTable create = head();
      create.layouts = TableWriter(job_, comments_, table_).layouts();
      create.query = *draft.statements.front().as<ast::QueryPtr>();
      draft.statements.front() = {std::move(create)};
    } else {
      draft = write_checked(job_, {.created = table_, .query = &query}, [&](Writer& writer) {
        refuse_if_read(*writer.statement.as<plan::Insert>()->rows);
        return with_leading_ctes(
            writer, false, [&] { return write_insert(writer, *writer.statement.as<plan::Insert>(), original_name_); });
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
    const std::string_view engine = engine_name(job_.to);
    if (mode_.if_not_exists && !offers(job_.to, Construct::IfNotExists))
      refuse(fmt::format("{} has no CREATE TABLE IF NOT EXISTS", engine), original_name_.span);
    const bool is_temporary = mode_.temporary || original_name_.last().text.find_first_of("#@") == 0;
    const bool says_temporary = is_temporary && offers(job_.to, Construct::TemporaryTable);
    if (is_temporary && !says_temporary && !has_form(job_.to, "temporary name", 1)) {
      job_.differ(Difference::Session,
                  fmt::format("{} becomes a plain table on {}, and outlasts the session", table_->name, engine),
                  original_name_.span);
    }
    return {object_name(name_),
            {mode_.or_replace && offers(job_.to, Construct::OrReplaceTable), mode_.if_not_exists, says_temporary}};
  }

  Job& job_;
  Comments& comments_;
  catalog::TablePtr table_;
  const ast::QualifiedName& original_name_;
  std::string name_;
  ast::CreateMode mode_;
};

/// Descriptions become comments, and options are named as left out.
void account_for_options(Job& job, Comments& comments, const ast::CreateTable& create) {
  const UnparsedTokens options = unparsed_tokens(job);
  const bool empties_itself = options.find("on commit") ? !options.find("on commit preserve")
                                                        : create.mode.temporary && lexicon(job.from).pl_sql_blocks;
  if (empties_itself) refuse("a table that a commit empties is not translated", create.name.span);
  for (const std::string_view policy : {"masking policy", "access policy"}) {
    if (const Span at = options.find(policy)) refuse("a policy that hides rows or values is not translated", at);
  }
  if (const Span at = options.find("location"); at && !create.elements.contains(at))
    job.differ(Difference::Session, "LOCATION is left out, and with it any rows that lie there", at);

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
      if (is_of_table) comments.add_heading(description);
      if (!is_of_table) comments.add(tokens[text].span, description);
      i = text;
    } else if (is_of_table && !has_noted && tokens[i].kind == syntax::TokenKind::Word &&
               !is_listed("on commit preserve rows", word)) {
      job.note("options of a table that only its own engine knows are left out", at);
      has_noted = true;
    }
  }
}

void account_for_constraints(Job& job, Comments& comments, const ast::CreateTable& create) {
  const bool is_enforced = binding_facts(job.from).enforces_keys;
  for (const ast::Constraint& constraint : create.constraints) {
    require_plain(constraint);
    if (constraint.kind != ast::Constraint::Kind::ForeignKey) continue;
    if (is_enforced && constraint.has_action)
      refuse("a foreign key that changes rows is not translated", create.name.span);
    if (is_enforced) job.differ(Difference::Constraints, "a foreign key is left as a comment", constraint.span);
    if (!is_enforced) job.note("a foreign key is left as a comment", constraint.span);
    comments.add_line(constraint.span, constraint.span.text());
  }
}

}  // namespace

void refuse_table_clauses(const Job& job) {
  unparsed_tokens(job).refuse_any({"default on null", "period for", "exclude using", "including all",
                                   "including defaults", "including constraints", "including indexes",
                                   "ignore_dup_key = on"});
}

void require_plain(const ast::Constraint& constraint) {
  if (constraint.nulls_not_distinct) refuse("NULLS NOT DISTINCT is not translated", constraint.span);
}

Draft write_table(Job& job, Comments& comments, const ast::CreateTable& create) {
  if (create.self_filling) refuse("a table that its engine fills is not translated", create.name.span);
  if (create.incomplete) refuse("not all of this table's columns are known", create.name.span);
  refuse_table_clauses(job);
  account_for_options(job, comments, create);
  account_for_constraints(job, comments, create);
  const script::Script& script = job.timeline.script();
  const auto table = std::make_shared<const catalog::Table>(script::define(
      create, {script.search_path(job.index).complete(create.name), job.timeline.catalog_before(job.index), job.from}));
  TableCreator creator(job, comments, table, create.name, create.mode);
  if (create.query && !create.with_no_data) {
    const bool has_own_columns =
        !create.constraints.empty() || std::ranges::any_of(create.columns, [](const ast::ColumnDef& column) {
          return !column.type.name.empty() || column.not_null || column.default_value;
        });
    return creator.filled(*create.query, has_own_columns);
  }
  Draft draft{creator.empty()};
  if (create.clone.empty()) return draft;
  const UnparsedTokens options = unparsed_tokens(job);
  const bool is_of_the_past = options.find("at") || options.find("before") || options.find("as of");
  if (is_of_the_past || create.mode.if_not_exists) refuse("this form of CLONE is not translated", create.clone.span);
  draft.statements.push_back(creator.copy_rows(create.clone));
  return draft;
}

Draft write_stream(Job& job, Comments& comments, const ast::CreateStream& create) {
  catalog::Table stream = *job.catalog_before(job.index + 1).find(create.name);
  if (!stream.stream_of) refuse("this stream is not translated", create.name.span);
  account_for_stream(job, stream, create.name.span);
  if (has_form(job.to, "start change feed", 1))
    return {Statements{{build::verbatim_query(phrase(job.to, "start change feed", table_name(job, create.on)))}}};
  if (stream.open) return leave_out(job, comments, "the columns of its table are not known");
  return {
      TableCreator(job, comments, std::make_shared<const catalog::Table>(std::move(stream)), create.name, create.mode)
          .empty()};
}

Draft write_table_of(Job& job, Comments& comments, const ast::QualifiedName& name, bool temporary,
                     const ast::Query& query) {
  const script::Script& script = job.timeline.script();
  const ast::CreateMode mode{.temporary = temporary};
  catalog::Table table =
      script::define(ast::CreateTable{.name = name, .mode = mode},
                     {script.search_path(job.index).complete(name), job.timeline.catalog_before(job.index), job.from});
  const plan::Statement rows = plan::bind_query(query, job.catalog_before(job.index), job.from);
  for (const plan::ColumnId id : rows.as<plan::Query>()->rows->columns) {
    const plan::Column& column = rows.columns[id];
    table.open = table.open || column.rest;
    if (!column.rest)
      table.columns.push_back({.name = column.name,
                               .key = column.key,
                               .type = column.type,
                               .type_known = column.type_known,
                               .origin = column.span});
  }
  return TableCreator(job, comments, std::make_shared<const catalog::Table>(std::move(table)), name, mode)
      .filled(query, false);
}

}  // namespace mergelint::transpile
