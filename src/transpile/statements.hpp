#pragma once

#include <functional>
#include <optional>

#include "syntax/ast/statement.hpp"
#include "transpile/ddl/unparsed.hpp"
#include "transpile/writer.hpp"

/// Whole statements, each written and then checked.
namespace mergelint::transpile {

struct Draft {
  Statements statements;
  std::optional<Check> check;
};

// statements.cpp
/// The statement at Job::index. Throws SqlError to refuse it.
Draft write_statement(Job& job);
/// Binds the request among the names in force, and calls `write`, which gives the statements that stand for it.
/// The writer is given the plan of `rewritten`, if there is one, and the result is still compared with the request.
Draft write_checked(Job& job, plan::BindRequest request, const std::function<Statements(Writer&)>& write,
                    const ast::Statement* rewritten = nullptr);
/// The same for a change. Its CTEs stand in front, if it `leads` with them or the engine takes them nowhere else.
Draft write_change(Job& job, const plan::BindRequest& request, bool leads,
                   const std::function<Statements(Writer&)>& write, const ast::Statement* rewritten = nullptr);
/// The first words of a statement, by which a report groups it: CREATE STAGE.
std::string kind_of(Span statement, Dialect dialect);
/// Keeps the statement only as a comment.
Draft leave_out(Job& job, std::string_view reason);

// merge/other_forms.cpp
/// The MERGE for an ON CONFLICT, and for an UPDATE ... FROM or a DELETE with its INSERT where a MERGE does the same.
/// The DELETE's own draft is then empty. Nullopt for any other statement.
std::optional<Draft> write_as_merge(Job& job);

// ddl/tables.cpp
Draft write_table(Job& job, const ast::CreateTable& create);
/// An empty table in its place, or the change feed of its table.
Draft write_stream(Job& job, const ast::CreateStream& create);
/// These refuse what CREATE and ALTER TABLE may say about which rows a table takes, beyond its keys and checks.
void refuse_table_clauses(const Job& job);
void require_plain(const ast::Constraint& constraint);
/// SELECT ... INTO.
Draft write_table_of(Job& job, const ast::QualifiedName& name, bool temporary, const ast::Query& query);

// ddl/columns.cpp
/// Writes the parts of a table's definition.
class TableWriter {
 public:
  TableWriter(Job& job, const catalog::TablePtr& table);

  /// What must be created before it goes to `preparations`.
  ast::ColumnDef column(size_t index, Statements& preparations);
  /// Nullopt where the constraint can only be a comment.
  std::optional<ast::Constraint> key(const catalog::Key& key);
  std::optional<ast::Constraint> check(size_t index);
  std::vector<ast::Layout> layouts();
  /// The keys of a layout, as the new engine can cluster by them.
  build::Exprs layout_keys(size_t index);

 private:
  std::string type_of(const catalog::Column& column);
  Sql computed_value(const plan::Expr& expr, const Type& type);
  void add_counter(const catalog::Column& column, ast::ColumnDef& written, Statements& preparations);
  /// Unless it is among them.
  void add_key(build::Exprs& keys, const Sql& key) const;
  void drop(std::string_view what, const std::string& sql, Span span, bool was_enforced);
  ast::Name name_at(size_t index) const;

  catalog::TablePtr table_;
  plan::Statement fill_;
  const plan::Insert& insert_;
  Writer writer_;
};

// ddl/definitions.cpp
Draft write_view(Job& job, const ast::CreateView& create);
Draft write_alteration(Job& job, const ast::AlterTable& alter, Span span);
Draft write_drop(Job& job, const ast::Drop& drop, Span span);
/// DROP ... IF EXISTS
ast::Statement drop_if_exists(ast::Drop::Kind kind, std::string_view name);
Draft write_sequence(Job& job, const ast::CreateSequence& create);
/// A table's name as the statement at hand sees it, or leaves it.
std::string table_name(Job& job, const ast::QualifiedName& name, bool afterwards = false);

// ddl/session.cpp
Draft write_use(Job& job, const ast::Use& use, Span span);
Draft write_setting(Job& job, const ast::Set& set, Span span);
Draft write_transaction(Job& job, const ast::Transaction& transaction, Span span);
/// What must come before the statement at hand for transactions to begin and end where they did.
Statements keep_transactions(Job& job);

// merge/duplicates.cpp
/// Whether the source of a MERGE is known to match no target row twice.
bool has_unique_source(const plan::Statement& statement);

// check/statement_check.cpp
/// Runs a statement and its translation on generated rows. Adds a refusal if they differ, or the translation is
/// invalid.
Check check_translation(Job& job, const plan::BindRequest& request, std::span<const std::string> translation);

// check/script_check.cpp
struct ScriptCheck {
  bool agrees = false;
  /// Why they disagree; nullopt also where the script cannot be run.
  std::optional<Remark> refusal;
  bool breaks_constraint = false;
};
/// Runs the script and its translation on the rows that the script itself inserts.
ScriptCheck check_script(Job& job, const std::string& translation);

}  // namespace mergelint::transpile
