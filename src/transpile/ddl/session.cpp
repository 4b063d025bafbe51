// USE, SET and transactions.

#include <algorithm>
#include <utility>

#include "dialect/binding.hpp"
#include "dialect/execution.hpp"
#include "dialect/word_list.hpp"
#include "dialect/zone_names.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "transpile/statements.hpp"

namespace mergelint::transpile {
namespace {

using syntax::StatementKind;
using End = ast::Transaction::Kind;

bool is_ddl(StatementKind kind) { return kind >= StatementKind::CreateTable && kind <= StatementKind::Drop; }

/// How the transaction that holds the statement at hand ends; nullopt if the script does not say.
std::optional<End> next_end(const Job& job) {
  for (size_t index = job.index + 1; index < job.script.statements().size(); ++index) {
    const StatementKind kind = job.script.statements()[index].kind;
    if (is_ddl(kind) && execution(job.from).ddl_commits) break;
    const ast::Statement* statement = kind == StatementKind::Transaction ? job.script.try_parse(index) : nullptr;
    if (statement != nullptr && statement->as<ast::Transaction>()->kind != End::Begin)
      return statement->as<ast::Transaction>()->kind;
  }
  return std::nullopt;
}

/// Whether writing the value at each use gives what computing it once did.
bool can_be_written_in_place(const plan::Expr& value) {
  return !plan::has_node<plan::Subquery>(value) && !plan::has_node<plan::ColumnRef>(value) && is_repeatable(value);
}

/// A value holds those of the variables that it reads, so a run of assignments can double it again and again.
void require_small(const plan::Expr& value, Span span) {
  constexpr size_t most_parts = 2'000;
  size_t parts = 0;
  plan::walk(value, {.expr = [&](const plan::Expr& /*part*/) {
               if (++parts > most_parts) refuse_length(span);
             }});
}

void remember_variables(Job& job, const ast::Set& set, Span span) {
  const plan::Statement bound = plan::bind({.statement = &job.script.parse(job.index),
                                            .catalog = &job.catalog_before(job.index),
                                            .dialect = job.from,
                                            .guesses_types = false,
                                            .variables = &job.variables});
  if (!bound.problems.empty()) refuse(bound.problems.front().span, "{}", bound.problems.front().message);
  if (set.items.empty()) refuse(span, "this kind of statement is not translated");
  for (size_t i = 0; i < set.items.size(); ++i) {
    const ast::Set::Item& item = set.items[i];
    if (item.type) job.variable_types[item.name] = named_type(job.from, item.type->name, item.type->arguments);
    plan::ExprPtr value = bound.as<plan::Evaluate>()->values[i];
    if (!value && !item.type) refuse(span, "this variable is not translated");
    if (value && !can_be_written_in_place(*value))
      refuse(value->span, "a variable whose value is queried or drawn is not translated");
    if (!value) value = std::make_shared<const plan::Expr>(plan::Expr{plan::Constant{}});
    if (const auto declared = job.variable_types.find(item.name);
        declared != job.variable_types.end() && declared->second != value->type) {
      value = std::make_shared<const plan::Expr>(plan::Expr{plan::Cast{value}, declared->second, true, value->span});
    }
    if (const std::optional<Value> constant = constant_value(*value, job.from)) {
      value = std::make_shared<const plan::Expr>(plan::Expr{plan::Constant{*constant}, value->type, value->type_known});
    }
    require_small(*value, span);
    job.variables[item.name] = value;
  }
}

/// Nothing where a change opens a transaction by itself.
Statements step(const Job& job, End kind) {
  return kind == End::Begin && !has_form(job.to, "begin") ? Statements{} : Statements{{ast::Transaction{kind}}};
}

}  // namespace

Draft write_use(Job& job, const ast::Use& use, Span span) {
  if (use.kind == ast::Use::Kind::Other) return leave_out(job, "roles and warehouses are an engine's own");
  std::vector<std::string> parts =
      transformed(use.name.parts, [&](const ast::Name& part) { return spell(part, job.to); });
  const bool is_schema = use.kind == ast::Use::Kind::Schema ||
                         (use.kind == ast::Use::Kind::Default && binding_facts(job.from).use_chooses_schema);
  const bool has_databases = has_form(job.to, "use database", 1) || binding_facts(job.to).use_chooses_schema;
  if (is_schema && !has_databases && parts.size() > 1) parts.erase(parts.begin());
  if (has_form(job.to, is_schema ? "use schema" : "use database", 1))
    return {Statements{{ast::Use{is_schema ? ast::Use::Kind::Schema : ast::Use::Kind::Database, {name_list(parts)}}}}};
  job.differ(Difference::Session, span, "a script cannot choose its {} on {}: connect to it",
             is_schema ? "schema" : "database", job.to);
  job.comments->add(span, std::string(span.text()) + ";");
  return {};
}

Draft write_setting(Job& job, const ast::Set& set, Span span) {
  if (!set.session_parameter) {
    remember_variables(job, set, span);
    return leave_out(job, "a variable's value is written where it is read");
  }
  if (set.items.size() == 1 && set.items[0].value && !set.items[0].value->span.text().empty()) {
    const std::string& name = set.items[0].name;
    const std::string value = to_lower(set.items[0].value->span.text());
    if (name == "nocount" || (value == "on" && is_listed("xact_abort ansi_nulls quoted_identifier", name)))
      return leave_out(job, "it changes no row");
    if ((is_time_zone_parameter(name) && is_listed("'utc' 'etc/utc'", value)) ||
        (name == "quoted_identifiers_ignore_case" && value == "false"))
      return leave_out(job, "every translation takes this setting for granted");
  }
  constexpr std::string_view idle =
      "error_on_nondeterministic_merge query_tag statement_timeout statement_timeout_in_seconds lock_timeout "
      "use_cached_result client_min_messages work_mem";
  const auto is_idle = [&](const ast::Set::Item& item) { return is_listed(idle, item.name); };
  if (set.items.empty() || !std::ranges::all_of(set.items, is_idle)) refuse(span, "this setting is not translated");
  return leave_out(job, "the new engine has no such setting");
}

Draft write_transaction(Job& job, const ast::Transaction& transaction, Span span) {
  if (!UnparsedTokens(job).all().empty()) refuse(span, "this form of transaction is not translated");
  if (job.in_transaction && transaction.kind == End::Begin && execution(job.from).nests_transactions)
    refuse(span, "a transaction inside another is not translated");
  const bool was_open = std::exchange(job.in_transaction, transaction.kind == End::Begin);
  if (was_open == job.in_transaction) return {};
  if (!offers(job.to, Construct::Transactions)) {
    if (transaction.kind == End::Rollback) refuse(span, "{} cannot roll back several statements", job.to);
    job.differ(Difference::Transactions, span,
               "on {} each statement commits by itself, so one that fails leaves the earlier ones done", job.to);
    job.comments->add(span, std::string(span.text()) + ";");
    return {};
  }
  if (transaction.kind != End::Begin) return {step(job, transaction.kind)};
  // Where a change opens a transaction by itself, a ROLLBACK would also undo what came before.
  return {
      step(job, execution(job.to).implicit_transactions && next_end(job) == End::Rollback ? End::Commit : End::Begin)};
}

Statements keep_transactions(Job& job) {
  const syntax::FoundStatement& found = job.found();
  if (job.in_transaction && is_ddl(found.kind)) {
    if (execution(job.from).ddl_commits) {
      job.in_transaction = false;
      return offers(job.to, Construct::Transactions) ? step(job, End::Commit) : Statements{};
    }
    if (execution(job.to).ddl_commits && next_end(job) == End::Rollback) {
      refuse(found.keyword, "DDL commits the transaction on {}, so the ROLLBACK would undo less", job.to);
    }
  }
  const bool writes = found.kind <= StatementKind::Delete && found.kind != StatementKind::Query;
  if (job.in_transaction || !writes || !execution(job.from).implicit_transactions || !next_end(job)) return {};
  job.in_transaction = true;
  return step(job, End::Begin);
}

}  // namespace mergelint::transpile
