// Sends each kind of statement to its writer.

#include "transpile/statements.hpp"

#include <algorithm>

#include "dialect/definition.hpp"
#include "dialect/execution.hpp"
#include "dialect/merge_syntax.hpp"
#include "dialect/word_list.hpp"
#include "syntax/outline/effects.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/fill_in.hpp"
#include "text/one_line.hpp"
#include "text/ranges.hpp"
#include "transpile/merge/merge.hpp"

namespace mergelint::transpile {
namespace {

using syntax::StatementKind;

/// From the table of OUTPUT INTO to the end of the clause, which add_returning() reads; else nowhere.
Span output_table(const ast::Statement& statement) {
  return std::visit(
      [](const auto& node) -> Span {
        if constexpr (requires { node.returning; }) {
          if (node.returning && !node.returning->into.empty())
            return node.returning->into.span.through(node.returning->span);
        }
        return {};
      },
      statement.node);
}

void refuse_problems(const plan::Statement& statement, Span read_later) {
  for (const plan::Problem& problem : statement.problems) {
    if (statement.as<plan::Insert>() != nullptr && fills_by_position(problem)) continue;
    refuse({problem.span ? problem.span : statement.span,
            problem.cause == plan::Problem::Cause::UnknownColumns || fills_by_position(problem) ? help::give_ddl : ""},
           "{}", problem.message);
  }
  for (const ast::Unparsed* part : statement.unparsed) {
    if (part->words.ends_with(" overriding system value") || (read_later && read_later.contains(part->span))) continue;
    // Whoever loads the table that stands for the files must read them so.
    if (part->words.find("( file_format =>") != std::string::npos ||
        part->words.find("( pattern =>") != std::string::npos)
      continue;
    if (part->bearing != ast::Unparsed::Bearing::Hint || part->tokens.front().spells("for"))
      refuse(part->span, "{} is not modelled", on_one_line(part->span.text(), 60));
  }
}

/// Other hints choose only a plan, or the size of what is locked.
void account_for_hints(Job& job, const plan::Statement& statement) {
  constexpr std::pair<std::string_view, std::string_view> effects[] = {
      {"holdlock serializable updlock xlock tablock tablockx repeatableread isolation",
       "another session may change the rows meanwhile, and two runs at once may both insert a key"},
      {"readpast", "rows that another session has locked are no longer skipped"},
      {"nolock readuncommitted", "another session's uncommitted rows are no longer read"},
      {"nowait readcommittedlock", "it waits otherwise for another session's locks"}};
  for (const ast::Unparsed* part : statement.unparsed) {
    for (const syntax::Token& token : part->tokens) {
      for (const auto& [hints, effect] : effects) {
        if (!is_listed(hints, to_lower(token.span.text()))) continue;
        job.differ(Difference::Locks, token.span, "{} is left out, so {}", to_upper(token.span.text()), effect);
      }
    }
  }
}

std::vector<std::string> printed(const Job& job, const Statements& translation) {
  std::vector<std::string> texts;
  size_t size = 0;
  for (const ast::Statement& statement : translation) {
    texts.push_back(
        within_length(job, [&] { return syntax::print(statement, job.to, syntax::Lines::AsNeeded, job.most_bytes); }));
    size += texts.back().size();
    if (size > job.most_bytes) refuse_length(job.found().keyword);
  }
  return texts;
}

void note_unknown_types(Job& job, const plan::Statement& statement) {
  for (const catalog::TablePtr& table : statement.tables) {
    if ((table->defined && is_typed(*table)) || table->kind == catalog::Table::Kind::Stage) continue;
    job.note({mention_of(statement, *table), help::give_ddl},
             "{} has no DDL{}, so no cast that its types may need is added", table->name,
             table->defined ? " for some columns" : "");
  }
}

Statements with_leading_ctes(Writer& writer, bool leads, const std::function<Statements()>& write) {
  if (!leads && writer.offers(Construct::NestedWith)) return write();
  WithScope scope(writer);
  Statements statements = write();
  const ast::With with = scope.close();
  if (with.ctes.empty()) return statements;
  if (statements.size() > 1 && writer.offers(Construct::NestedWith)) return write();
  for (ast::Statement& statement : statements) {
    // A DELETE of all rows reads nothing.
    if (const auto* deletion = statement.as<ast::Delete>(); deletion != nullptr && !deletion->where) continue;
    std::visit(
        [&](auto& node) {
          if constexpr (requires { node.with = with; }) {
            node.with.ctes.insert(node.with.ctes.begin(), with.ctes.begin(), with.ctes.end());
            node.with.recursive = with.recursive;
          }
        },
        statement.node);
  }
  return statements;
}

struct StatementWriter {
  Job& job;
  const ast::Statement& statement;

  Draft operator()(const ast::Merge& merge) {
    const bool may_recur = std::ranges::any_of(merge.with.ctes, [](const ast::Cte& cte) {
      return cte.query && std::holds_alternative<ast::SetOperation>(cte.query->body);
    });
    const bool leads = !merge.with.ctes.empty() && !rejects(job.to, MergeForm::LeadingWith) &&
                       !(may_recur && rejects(job.to, MergeForm::RecursiveWith));
    Draft draft = write_change(job, {&statement}, leads, [&](Writer& writer) {
      return write_merge(writer, *writer.statement.as<plan::Merge>(), merge.target,
                         has_unique_source(job.timeline.bind(job.index)));
    });
    return draft.statements.empty() ? leave_out(job, "it changes no row") : draft;
  }

  Draft operator()(const ast::QueryPtr& query) {
    const ast::Query* first = query.get();
    while (const auto* combined = std::get_if<ast::SetOperation>(&first->body)) first = combined->inputs.front().get();
    if (const auto* select = std::get_if<ast::Select>(&first->body); select != nullptr && !select->into.empty()) {
      const bool is_table = select->into.size() == 1 && !job.found().objects.empty();
      if (!is_table) refuse(select->into.front().span, "variables are not translated");
      return write_table_of(job, select->into.front(), select->into_temporary, *query);
    }
    return write_checked(job, {&statement}, [](Writer& writer) { return write_rows(writer, Use::Result); });
  }

  Draft operator()(const ast::Insert& insert) {
    return write_change(job, {&statement}, false, [&](Writer& writer) { return write_insert(writer, insert.table); });
  }
  Draft operator()(const ast::Update& update) {
    return write_change(job, {&statement}, false, [&](Writer& writer) { return write_update(writer, update); });
  }
  Draft operator()(const ast::Delete& deletion) {
    return write_change(job, {&statement}, false, [&](Writer& writer) { return write_delete(writer, deletion); });
  }

  Draft operator()(const ast::Truncate& truncate) {
    for (const ast::Unparsed& part : statement.unparsed) {
      if (!part.words.ends_with(" drop storage")) refuse(statement.span, "this form of TRUNCATE is not translated");
    }
    return {transformed(truncate.tables, [&](const ast::QualifiedName& name) -> ast::Statement {
      const std::string table = table_name(job, name);
      const auto counts = [](const catalog::Column& column) { return column.identity.has_value(); };
      if (execution(job.from).truncate_restarts_identity != execution(job.to).truncate_restarts_identity &&
          std::ranges::any_of(job.catalog_before(job.index).find(name)->columns, counts)) {
        job.differ(Difference::Sequences, name.span, "TRUNCATE starts the identity of {} anew only on {}",
                   name.span.text(), execution(job.from).truncate_restarts_identity ? job.from : job.to);
      }
      if (offers(job.to, Construct::Truncate)) return {ast::Truncate{{object_name(table)}}};
      return {ast::Delete{.target = *table_sql(table)}};
    })};
  }

  Draft operator()(const ast::CreateTable& create) { return write_table(job, create); }
  Draft operator()(const ast::CreateView& create) { return write_view(job, create); }
  Draft operator()(const ast::CreateStream& create) { return write_stream(job, create); }
  Draft operator()(const ast::CreateSequence& create) { return write_sequence(job, create); }
  Draft operator()(const ast::AlterTable& alter) { return write_alteration(job, alter, statement.span); }
  Draft operator()(const ast::Drop& drop) { return write_drop(job, drop, statement.span); }
  Draft operator()(const ast::Use& use) { return write_use(job, use, statement.span); }
  Draft operator()(const ast::Set& set) { return write_setting(job, set, statement.span); }
  Draft operator()(const ast::Transaction& transaction) { return write_transaction(job, transaction, statement.span); }
};

/// Of the statements that are known only by their first words, those that can be kept.
Draft write_unparsed(Job& job, const syntax::FoundStatement& found) {
  const auto schema = syntax::created_schema(found.span, job.from);
  const std::string_view form = definition_syntax(job.to).create_schema;
  if (schema && schema->is_plain && schema->name.parts.size() == 1 && !form.empty()) {
    return {Statements{{build::verbatim_query(fill_in(form, spell(schema->name.last(), job.to)))}}};
  }
  if (syntax::is_idle(found, job.from) && !is_listed("grant revoke deny lock", to_lower(found.keyword.text()))) {
    return leave_out(job, "it changes no row");
  }
  refuse(found.keyword, "this kind of statement is not translated: {}", kind_of(found.span, job.from));
}

}  // namespace

std::string kind_of(Span statement, Dialect dialect) {
  constexpr size_t longest_word = 20;
  syntax::Scanner scanner(statement, dialect);
  std::string words;
  for (syntax::Token token = scanner.next(); token.kind != syntax::TokenKind::End; token = scanner.next()) {
    const std::string word = to_lower(on_one_line(token.span.text(), longest_word));
    if (token.kind == syntax::TokenKind::Comment ||
        (!words.empty() && is_listed("or replace alter temp temporary secure", word)))
      continue;
    words += to_upper(word);
    if (!is_listed("create alter drop execute ! external", word)) break;
    if (word != "!") words += ' ';
  }
  return std::string(trim(words));
}

Draft leave_out(Job& job, std::string_view reason) {
  const syntax::FoundStatement& found = job.found();
  job.note(found.keyword, "{} is left as a comment: {}", to_upper(found.keyword.text()), reason);
  job.comments->add(found.span, std::string(found.span.text()) + ";");
  return {};
}

Draft write_checked(Job& job, plan::BindRequest request, const std::function<Statements(Writer&)>& write,
                    const ast::Statement* rewritten) {
  request.catalog = &job.catalog_before(job.index);
  request.dialect = job.from;
  request.read_snapshots = false;
  request.variables = &job.variables;
  // A guessed type must leave no trace in what is written.
  std::vector<plan::FromItem> items;
  plan::BindRequest unguessed = request;
  unguessed.guesses_types = false;
  if (rewritten != nullptr) unguessed.statement = rewritten;
  unguessed.from_items = &items;
  const plan::Statement statement = plan::bind(unguessed);
  for (const catalog::TablePtr& table : statement.tables) {
    if (table->kind != catalog::Table::Kind::Unmodelled) require_readable(job, *table, mention_of(statement, *table));
  }
  refuse_problems(statement, request.statement != nullptr ? output_table(*request.statement) : Span());
  account_for_hints(job, statement);
  job.divides_roughly = false;
  job.expected_difference.reset();
  job.parameters.clear();
  job.writes_stand_ins = job.needs_stand_ins = false;
  // A `*` is written out.
  constexpr size_t bytes_per_column = 200;
  job.most_bytes += bytes_per_column * statement.columns.size();
  Writer writer(job, statement, items);
  Draft draft{write(writer)};
  std::vector<std::string> texts = printed(job, draft.statements);
  if (job.needs_stand_ins) {
    job.writes_stand_ins = true;
    Writer second(job, statement, items);
    texts = printed(job, write(second));
    job.writes_stand_ins = false;
  }
  note_unknown_types(job, statement);
  if (!draft.statements.empty()) draft.check = check_translation(job, request, texts);
  return draft;
}

Draft write_change(Job& job, const plan::BindRequest& request, bool leads,
                   const std::function<Statements(Writer&)>& write, const ast::Statement* rewritten) {
  const auto write_with_ctes = [&](Writer& writer) {
    return with_leading_ctes(writer, leads, [&] {
      writer.qualifiers.clear();
      return write(writer);
    });
  };
  return write_checked(job, request, write_with_ctes, rewritten);
}

Draft write_statement(Job& job) {
  const syntax::FoundStatement& found = job.found();
  if (found.derived || found.one_of_several())
    refuse(found.keyword, "a template that can be expanded in several ways is not translated");
  if (found.kind >= StatementKind::Load) return write_unparsed(job, found);
  if (std::optional<Draft> merge = write_as_merge(job)) return *std::move(merge);
  const ast::Statement& statement = job.script.parse(job.index);
  return std::visit(StatementWriter{job, statement}, statement.node);
}

}  // namespace mergelint::transpile
