// Runs a whole script and its translation, which also tries the new types, defaults and constraints.

#include <fmt/core.h>

#include <map>

#include "engine/session.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/source_file.hpp"
#include "transpile/check/row_equality.hpp"
#include "transpile/statements.hpp"

namespace mergelint::transpile {
namespace {

struct ScriptRun {
  std::optional<SqlError> error;
  bool is_certain = true;
  bool has_rows = false;
  struct Answer {
    engine::Rows rows;
    Span span;
  };
  std::vector<Answer> answers;
  /// By id, with the last statement that wrote it.
  std::map<std::string, std::pair<catalog::TablePtr, Span>> written;
};

ScriptRun run_script(engine::Session& session, const script::Script& script) {
  ScriptRun result;
  session.run(script, [&](const engine::Executed& executed) {
    result.error = executed.result.error;
    result.is_certain = result.is_certain && !executed.nondeterministic;
    if (!executed.columns.empty()) result.answers.push_back({executed.result.rows, executed.statement->keyword});
    if (executed.target) result.written[executed.target->id] = {executed.target, executed.statement->keyword};
    result.has_rows = result.has_rows || (executed.target && !session.database().rows(executed.target->id).empty());
    return !result.error && result.is_certain;
  });
  return result;
}

/// Padding belongs to the type, which not every engine has.
engine::Rows unpadded(engine::Rows rows, const catalog::Table& table) {
  for (size_t column = 0; column < std::min(rows.width(), table.columns.size()); ++column) {
    for (size_t row = 0; row < rows.size() && table.columns[column].type.padded; ++row) {
      Value& cell = rows.edit(row)[column];
      if (!cell.is_null()) cell = Value::text(cell.as_text().substr(0, cell.as_text().find_last_not_of(' ') + 1));
    }
  }
  return rows;
}

ScriptCheck disagreement(const std::string& how, Span span) {
  return {.refusal = Remark{Remark::Level::Refusal, "on the script's own rows, " + how, span}};
}

}  // namespace

ScriptCheck check_script(Job& job, const std::string& translation) {
  engine::Session first(job.from, {});
  const ScriptRun before = run_script(first, job.script);
  if (before.error || !before.is_certain || before.written.empty() || job.has_drawn_values) return {};

  const SourceFile& file = *job.drafts.emplace_back(SourceFile::from_bytes("translation", translation));
  const script::Script translated(file.path(), syntax::outline(file.whole(), job.to));
  engine::Session second(job.to, {});
  const ScriptRun after = run_script(second, translated);
  if (after.error) {
    if (after.error->is_unmodelled()) return {};
    ScriptCheck failed = disagreement(fmt::format("the translation would fail on {}: {}", job.to, after.error->what()),
                                      job.origin_of(after.error->span.place().begin));
    failed.breaks_constraint = after.error->code == ErrorCode::Constraint;
    return failed;
  }
  if (!after.is_certain) return {};
  for (const auto& [id, write] : after.written) {
    const ast::QualifiedName* name = job.tables.original(syntax::parse_name(write.first->name, job.to));
    const auto own = name != nullptr ? before.written.find(first.catalog()->find(*name)->id) : before.written.end();
    if (own == before.written.end()) continue;
    const catalog::Table& table = *own->second.first;
    if (!are_same_rows(unpadded(first.database().rows(own->first), table),
                       unpadded(second.database().rows(id), table))) {
      return disagreement(fmt::format("{} would end with other rows on {}", table.name, job.to), own->second.second);
    }
  }
  // Of the statements that stand for one, the last gives its rows. One before it may be a check of duplicates.
  std::map<uint32_t, const engine::Rows*> answers;
  for (const ScriptRun::Answer& answer : after.answers)
    answers[job.origin_of(answer.span.place().begin).place().begin] = &answer.rows;
  for (const ScriptRun::Answer& own : before.answers) {
    const engine::Rows* rows = answers[own.span.place().begin];
    if (rows == nullptr || !are_same_rows(own.rows, *rows)) {
      return disagreement(fmt::format("this would give other rows on {}", job.to), own.span);
    }
  }
  return {.agrees = before.has_rows};
}

}  // namespace mergelint::transpile
