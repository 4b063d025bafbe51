#include "engine/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/session/interpreter.hpp"
#include "engine/session/settings.hpp"
#include "script/ddl_statement.hpp"
#include "text/ascii.hpp"

namespace mergelint::engine {
namespace {

using script::Script;
using syntax::FoundStatement;
using syntax::Scope;
using syntax::StatementKind;

constexpr int deepest_calls = 16;
/// Routines that each call the next several times grow exponentially, which no single statement's budget catches.
constexpr int most_calls = 10'000;

/// The control flow around a statement, within its routine or the file.
struct ControlContext {
  /// The scope just inside the routine that holds it, such as a block; the routine itself if there is none.
  size_t outermost = 0;
  bool conditional = false;
  /// It is in an exception handler, and so runs only after a failure.
  bool in_handler = false;
};

ControlContext control_around(const Script& script, size_t index, size_t routine) {
  ControlContext control{routine};
  const std::vector<Scope>& scopes = script.outline().scopes;
  for (size_t scope = script.statements()[index].scope; scope != routine; scope = scopes[scope].parent) {
    control.outermost = scope;
    control.in_handler = control.in_handler || scopes[scope].handler;
    if (scopes[scope].kind == Scope::Kind::Branch || scopes[scope].kind == Scope::Kind::Loop)
      control.conditional = true;
  }
  return control;
}

bool begins_with(const FoundStatement& statement, std::string_view word) {
  return statement.keyword && equals_ignoring_case(statement.keyword.text(), word);
}

/// Whether the statement is part of another, as in COPY (MERGE ...) TO.
bool is_embedded(const Script& script, size_t index) {
  const std::vector<FoundStatement>& statements = script.statements();
  const auto holds_it = [&](size_t other) {
    return other < statements.size() && statements[other].span != statements[index].span &&
           statements[other].span.contains(statements[index].span);
  };
  return holds_it(index - 1) || holds_it(index + 1);
}

}  // namespace

/// Runs a session's control flow: blocks, tasks and procedures.
class Session::State {
 public:
  Interpreter interpreter;

  State(Dialect dialect, Environment environment) : interpreter(dialect, std::move(environment)) {}

  enum class End { Finished, Failed, Stopped };

  /// A failure or a RETURN ends the block that it is in; in a called routine, the whole routine.
  End run(const Script& script, const Observer& observe, size_t routine, size_t first, size_t last, int depth) {
    size_t ended_block = routine;
    for (size_t index = first; index < std::min(last, script.statements().size()); ++index) {
      if (script.routine_of(index) != routine) continue;
      const ControlContext control = control_around(script, index, routine);
      if (control.in_handler || (control.outermost != routine && control.outermost == ended_block)) continue;
      const FoundStatement& statement = script.statements()[index];
      const bool returns = !control.conditional && begins_with(statement, "return");
      const End end = returns ? End::Finished : run_one(script, observe, index, control.conditional, depth);
      if (end == End::Stopped) return end;
      if (!returns && end == End::Finished) continue;
      if (!returns) note_skipped(script, index, routine, depth > 0 ? routine : control.outermost, depth);
      if (depth > 0) return end;
      ended_block = control.outermost;
    }
    return End::Finished;
  }

 private:
  struct Routine {
    const Script* script = nullptr;
    size_t scope = 0;
  };

  End run_one(const Script& script, const Observer& observe, size_t index, bool conditional, int depth) {
    const FoundStatement& statement = script.statements()[index];
    const bool calls = statement.kind == StatementKind::ExecuteTask || statement.kind == StatementKind::Call;
    Executed executed;
    End end = End::Finished;
    try {
      const bool matters = statement.kind != StatementKind::Harmless || may_stop(statement, script.dialect()) ||
                           begins_with(statement, "return");
      if (conditional && !matters) return end;
      if (conditional)
        throw SqlError(ErrorCode::Unsupported,
                       "this statement runs only under a condition, in a loop or under EXPLAIN, which is not modelled");
      if (calls) {
        end = call(statement, script.dialect(), observe, depth);
        if (end != End::Finished) return end;
      } else {
        executed = execute(script, index);
      }
    } catch (const SqlError& error) {
      interpreter.note_failure(script, index, error);
      executed.result.error = error;
      if (!error.span) executed.result.error->span = statement.span;
      end = End::Failed;
    }
    executed.statement = &statement;
    executed.nested = statement.scope != 0;
    return observe(executed) ? end : End::Stopped;
  }

  /// Marks what the statements after an unrunnable one write as unknown, since the engine might have run them.
  void note_skipped(const Script& script, size_t failed, size_t routine, size_t block, int depth) {
    if (block == routine && depth == 0) return;
    const SqlError skipped(ErrorCode::Unsupported, "skipped");
    for (size_t index = failed + 1; index < script.statements().size(); ++index) {
      if (script.routine_of(index) != routine || script.statements()[index].kind == StatementKind::Harmless) continue;
      if (block != routine && control_around(script, index, routine).outermost != block) return;
      interpreter.note_failure(script, index, skipped);
    }
  }

  Executed execute(const Script& script, size_t index) {
    const FoundStatement& statement = script.statements()[index];
    const bool is_parsed = syntax::is_parsed(statement.kind);
    if (!is_parsed || statement.kind == StatementKind::CreateTable)
      interpreter.state().note_side_effects(statement.span);
    if (is_embedded(script, index)) {
      throw SqlError(ErrorCode::Unsupported, "a change inside another statement is not modelled");
    }
    if (is_parsed) return interpreter.execute(script, index);
    if (statement.kind == StatementKind::Routine) {
      define_routine(script, statement);
    } else if (statement.kind != StatementKind::Harmless || may_stop(statement, script.dialect())) {
      throw SqlError(ErrorCode::Unsupported, "this is no statement that the executor can run");
    }
    return {};
  }

  void define_routine(const Script& script, const FoundStatement& statement) {
    if (statement.objects.empty()) return;
    const std::string& key = statement.objects[0].last().key;
    const std::vector<Scope>& scopes = script.outline().scopes;
    const auto scope = std::ranges::find(scopes, statement.span, &Scope::header);
    if (scope == scopes.end()) {
      routines_.erase(key);
    } else {
      routines_[key] = {&script, static_cast<size_t>(scope - scopes.begin())};
    }
  }

  End call(const FoundStatement& statement, Dialect dialect, const Observer& observe, int depth) {
    const auto found = statement.objects.empty() ? routines_.end() : routines_.find(statement.objects[0].last().key);
    if (found == routines_.end() || has_arguments(statement, dialect)) {
      throw SqlError(ErrorCode::Unsupported,
                     "only tasks and procedures without arguments, defined earlier, can be run");
    }
    if (depth == deepest_calls) {
      throw SqlError(ErrorCode::Limit, fmt::format("calls are nested deeper than {}", deepest_calls));
    }
    calls_ = depth == 0 ? 1 : calls_ + 1;
    if (calls_ > most_calls) {
      throw SqlError(ErrorCode::Limit, fmt::format("one statement leads to more than {} calls", most_calls));
    }
    const auto [script, scope] = found->second;
    const Scope& routine = script->outline().scopes[scope];
    if (routine.kind != Scope::Kind::Task) return run(*script, observe, scope, 0, SIZE_MAX, depth + 1);

    SessionState& state = interpreter.state();
    if (!is_task_due(state, routine.header)) return End::Finished;
    // A task runs in a session of its own, which has the default parameters.
    const bool checked = state.environment.checks_duplicates;
    interpreter.atomically([&] {
      state.environment.checks_duplicates = true;
      apply_task_parameters(state, routine.header);
      return Executed();
    });
    const End end = run(*script, observe, scope, 0, SIZE_MAX, depth + 1);
    state.environment.checks_duplicates = checked;
    return end;
  }

  /// By the key of the last part of their names.
  std::map<std::string, Routine> routines_;
  /// Routine calls since the outermost one began, that one included.
  int calls_ = 0;
};

Session::Session(Dialect dialect, Environment environment)
    : state_(std::make_unique<State>(dialect, std::move(environment))) {}
Session::~Session() = default;

bool Session::run(const Script& script, const Observer& observe, size_t first, size_t last) {
  if (first >= script.statements().size()) return true;
  return state_->run(script, observe, script.routine_of(first), first, last, 0) != State::End::Stopped;
}

void Session::define(const Script& script) {
  for (size_t index = 0; index < script.statements().size(); ++index) {
    const FoundStatement& statement = script.statements()[index];
    const bool defines = script::is_ddl(statement.kind) || statement.kind == StatementKind::Routine;
    if (statement.scope != 0 || (!defines && statement.kind != StatementKind::Use)) continue;
    run(script, [](const Executed&) { return true; }, index, index + 1);
  }
}

Result Session::insert(const catalog::TablePtr& table, std::span<const size_t> columns, const Rows& rows) {
  Interpreter& interpreter = state_->interpreter;
  try {
    return interpreter.atomically([&] { return interpreter.state().insert(table, columns, rows); }).result;
  } catch (const SqlError& error) {
    return {.error = error};
  }
}

catalog::TablePtr Session::create(catalog::Table table) {
  catalog::Path path;
  for (size_t begin = 0; begin <= table.id.size(); begin += path.back().size() + 1) {
    path.push_back(table.id.substr(begin, table.id.find('.', begin) - begin));
  }
  return state_->interpreter.state().objects.put(std::move(table), std::move(path));
}

std::shared_ptr<const catalog::Catalog> Session::catalog() const {
  return state_->interpreter.state().objects.catalog();
}
const Database& Session::database() const { return state_->interpreter.state().database; }
const Environment& Session::environment() const { return state_->interpreter.state().environment; }

bool Session::knows_rows(const catalog::Table& table) const {
  const SessionState& state = state_->interpreter.state();
  return state.objects.contains(table.id) && state.knows_rows(table);
}

}  // namespace mergelint::engine
