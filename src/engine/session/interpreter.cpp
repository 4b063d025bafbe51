#include "engine/session/interpreter.hpp"

#include "dialect/execution.hpp"
#include "engine/session/ddl.hpp"
#include "engine/session/settings.hpp"
#include "plan/bind.hpp"
#include "script/ddl_statement.hpp"
#include "script/search_path.hpp"
#include "text/ascii.hpp"
#include "text/overloaded.hpp"

namespace mergelint::engine {
namespace {

using syntax::StatementKind;
using Control = ast::Transaction::Kind;

bool is_change(StatementKind kind) {
  using enum StatementKind;
  return kind == Merge || kind == Insert || kind == Update || kind == Delete;
}

/// Whether the real engine surely fails too. An Invalid statement may just name a table that is defined elsewhere.
bool is_engines_own(ErrorCode code) {
  using enum ErrorCode;
  return code != Syntax && code != Invalid && code != Unsupported && code != Limit;
}

std::span<const ast::QualifiedName> into_of(const ast::Query& query) {
  if (const auto* body = std::get_if<ast::Select>(&query.body)) return body->into;
  if (const auto* body = std::get_if<ast::SetOperation>(&query.body)) return into_of(*body->inputs[0]);
  return {};
}

/// Runs a query, whose rows may go INTO a new table or into variables.
Executed select(SessionState& state, const plan::Statement& query, std::span<const ast::QualifiedName> into,
                const catalog::Catalog& names) {
  if (into.empty()) return state.execute(query);
  const auto variable_of = [](const ast::QualifiedName& name) { return to_lower(name.last().text); };
  if (into.size() == 1 && !names.has_variable(variable_of(into[0])) &&
      !state.environment.parameters.contains(variable_of(into[0]))) {
    return select_into(state, query, into[0]);
  }
  const Rows rows = state.execute(query).result.rows;
  if (rows.size() != 1 || rows.width() != into.size()) {
    throw SqlError(ErrorCode::Unsupported,
                   "SELECT ... INTO variables is modelled only where it gives one value for each");
  }
  for (size_t i = 0; i < into.size(); ++i) set_variable(state, variable_of(into[i]), rows[0][i]);
  return {};
}

}  // namespace

Executed Interpreter::execute(const script::Script& script, size_t index) {
  const StatementKind kind = script.statements()[index].kind;
  const bool joins = script.statements()[index].form == LoadForm::UpdateFrom;
  const ast::Statement& statement = joins ? script.lowered(index) : script.parse(index);
  if (aborted_ && kind != StatementKind::Transaction) {
    throw SqlError(ErrorCode::Invalid,
                   "an earlier statement of this transaction failed, so it can only be rolled back");
  }
  const Execution& facts = execution(state_.dialect);
  if (facts.ddl_commits && script::is_ddl(kind)) control(Control::Commit);
  if (facts.implicit_transactions && is_change(kind)) control(Control::Begin);
  return atomically([&] { return execute(statement, script, index); });
}

Executed Interpreter::execute(const ast::Statement& statement, const script::Script& script, size_t index) {
  const auto names = [&] { return state_.objects.catalog({&script, index}); };
  const auto bind = [&] { return plan::bind({&statement, names().get(), state_.dialect}); };
  const auto bind_and_run = [&] { return state_.execute(bind()); };
  return std::visit(
      Overloaded{
          [&](const ast::Merge&) { return bind_and_run(); },
          [&](const ast::QueryPtr& query) { return select(state_, bind(), into_of(*query), *names()); },
          [&](const ast::Insert&) { return bind_and_run(); },
          [&](const ast::Update&) { return bind_and_run(); },
          [&](const ast::Delete&) { return bind_and_run(); },
          [&](const ast::CreateTable& create) { return engine::execute(state_, create, script.declarations()); },
          [&](const ast::Transaction& transaction) { return control(transaction.kind); },
          [&](const ast::Use& use) {
            script::apply(use, state_.objects.search_path, state_.dialect);
            return Executed();
          },
          [&](const ast::Set& set) {
            if (set.session_parameter) {
              set_parameters(state_, set);
            } else {
              set_variables(state_, set, bind_and_run().result.rows[0]);
            }
            return Executed();
          },
          [&](const auto& ddl) { return engine::execute(state_, ddl); },
      },
      statement.node);
}

Executed Interpreter::atomically(Callback<Executed()> work) {
  SessionState before = state_;
  try {
    // Each plan that runs has a budget of its own. This one bounds the memory of what happens between them.
    const Budget budget(UINT64_MAX, state_.environment.memory_budget);
    const SessionTimeZone zone(state_.environment.time_zone.value_or(TimeZone()), state_.dialect);
    return work();
  } catch (const SqlError&) {
    state_ = std::move(before);
    throw;
  }
}

Executed Interpreter::control(Control kind) {
  const bool nests = start_ && execution(state_.dialect).nests_transactions;
  if (nests && (kind == Control::Begin || (kind == Control::Commit && inner_transactions_ > 0))) {
    inner_transactions_ += kind == Control::Begin ? 1 : -1;
    return {};
  }
  inner_transactions_ = 0;
  if (kind == Control::Begin) {
    if (!start_) start_ = state_;
    state_.database.begin();
    return {};
  }
  if (kind == Control::Commit && !aborted_) {
    state_.database.commit();
  } else if (start_) {
    state_.database.rollback();
    start_->objects.search_path = state_.objects.search_path;
    state_.objects = start_->objects;
    state_.foreign_keys = start_->foreign_keys;
    // Where DDL commits, a trigger that was made since BEGIN stays.
    if (!execution(state_.dialect).ddl_commits) state_.attachments = start_->attachments;
    state_.unknown.merge(start_->unknown);
  }
  start_.reset();
  aborted_ = false;
  return {};
}

void Interpreter::note_failure(const script::Script& script, size_t index, const SqlError& error) {
  const bool refused = error.is_unmodelled();
  if (start_ && !refused && execution(state_.dialect).failure_aborts_transaction) aborted_ = true;
  if (is_engines_own(error.code)) return;

  const syntax::FoundStatement& statement = script.statements()[index];
  if (const ast::Statement* parsed = statement.kind == StatementKind::Set ? script.try_parse(index) : nullptr) {
    const auto* set = parsed->as<ast::Set>();
    for (size_t i = 0; set && i < set->items.size(); ++i) state_.environment.parameters.erase(set->items[i].name);
    return;
  }
  for (const ast::QualifiedName& name : statement.objects) state_.set_known(state_.objects.id_for(name), false);
  const bool names_its_targets = script::is_ddl(statement.kind) || is_change(statement.kind) ||
                                 statement.kind == StatementKind::Truncate || statement.kind == StatementKind::Load;
  if (statement.kind == StatementKind::Query || (names_its_targets && !statement.objects.empty())) return;
  for (const std::string& id : state_.objects.ids()) state_.set_known(id, false);
}

}  // namespace mergelint::engine
