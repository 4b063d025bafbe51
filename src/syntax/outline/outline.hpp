#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dialect/dialect.hpp"
#include "dialect/load_form.hpp"
#include "syntax/ast/name.hpp"
#include "syntax/jinja/guess.hpp"

namespace mergelint::syntax {

enum class StatementKind {
  Merge,
  Query,
  Insert,
  Update,
  Delete,
  Truncate,
  CreateTable,
  CreateView,
  CreateStream,
  CreateSequence,
  AlterTable,
  Drop,
  Use,
  Set,
  Transaction,
  // The parser takes the kinds above. The rest are known only by their first words.
  Load,         ///< COPY INTO, a multi-table INSERT, or anything else that writes tables in a way we do not read.
  Routine,      ///< Defines or drops a task, procedure, function, package or trigger. Its body's statements follow.
  ExecuteTask,  ///< EXECUTE TASK
  Call,         ///< CALL, EXEC, or SQL assembled at run time: it may change any table.
  Harmless,     ///< GRANT, SHOW, COMMENT, CREATE SCHEMA and the like: it changes no table.
  Other,
};

constexpr bool is_parsed(StatementKind kind) { return kind <= StatementKind::Transaction; }

/// Where statements stand. Scope 0 is the file.
struct Scope {
  /// A Branch is one arm of an IF, CASE or exception handler; a Block always runs, once; a String is SQL in a constant
  /// that the host language or EXECUTE IMMEDIATE runs.
  enum class Kind { File, Procedure, Task, Block, Branch, Loop, String } kind = Kind::File;
  size_t parent = 0;
  /// Of a procedure or task.
  ast::QualifiedName name;
  /// Keys of the parameters, variables and loop variables that it declares.
  std::vector<std::string> variables;
  /// The text before its body: a branch's or loop's condition, or what a task or procedure sets and takes.
  Span header;
  /// A Branch that runs only after an error.
  bool handler = false;
};

/// A statement that is found but not yet parsed.
struct FoundStatement {
  StatementKind kind = StatementKind::Other;
  /// Without its terminator. A MERGE's begins at its WITH, if it has one.
  Span span;
  /// The word that tells its kind, such as MERGE.
  Span keyword;
  /// What it creates, changes, drops or runs: both names for a rename or a swap, and SELECT ... INTO's table.
  std::vector<ast::QualifiedName> objects;
  size_t scope = 0;
  /// Why it cannot be parsed at all, such as being assembled at run time; otherwise empty.
  std::string unreadable;
  /// It is unreadable only because its dbt model is for another adapter.
  bool is_for_other_engine = false;
  /// It holds placeholders or template tags, or is put together by a program.
  bool templated = false;
  /// What was guessed to expand its template.
  jinja::Guess guess = jinja::Guess::None;
  /// It is what dbt would run for a model, not text of the file. It may use any dialect's forms; its ON is a setting.
  bool derived = false;
  /// Of a load. A derived one is written as a MERGE whatever its form; see plan::Merge for `inserts_matched`.
  LoadForm form = LoadForm::Merge;
  bool inserts_matched = false;
  /// Of an INSERT that forms one load with the DELETE before it: that statement. Else nowhere.
  Span deletion;
  /// A dbt model's query as a full refresh runs it; nowhere for any other load.
  Span full_build;
  /// It says TEMPORARY or the like; and IF EXISTS or IF NOT EXISTS.
  bool temporary = false;
  bool conditional = false;

  /// Whether it is checked: a MERGE, a dbt model, or one of the next.
  bool is_load() const { return kind == StatementKind::Merge || form != LoadForm::Merge; }
  /// ON CONFLICT, UPDATE ... FROM, or an INSERT after its DELETE, at once or later.
  bool is_other_form() const { return kind != StatementKind::Merge && form != LoadForm::Merge; }
  /// Its template can be expanded in other ways too, so nothing about it can be proven.
  bool one_of_several() const { return guess != jinja::Guess::None; }
  /// Whether the template may never expand to exactly this statement, so that even a witness proves no fault.
  bool is_approximate() const { return guess == jinja::Guess::Text; }
};

/// How to add items to a list among a dbt model's settings, in the model's own config() call.
struct ListSetting {
  /// The items go here, between `before` and `after`. Nowhere if the setting cannot be edited.
  Span at;
  std::string before;
  std::string after;
  /// A single value that must be made a list first; else nowhere.
  Span single;
  /// The quote that the call uses.
  char quote = '\'';
};

/// What a dbt model's derived statements do not show.
struct DbtModel {
  /// How the columns start that a derived source gains for the keys that are expressions.
  static constexpr std::string_view computed_key = "dbt_unique_key";

  /// The settings that its ON comes from.
  ListSetting unique_key;
  ListSetting incremental_predicates;
  /// The project replaces dbt's macro for the MERGE.
  bool has_own_merge = false;
  /// That macro could not be followed, so the model's predicates are left out of ON.
  bool hides_predicates = false;
  bool has_both_column_lists = false;
  /// Code that whitespace trimming has pulled into a line comment; else nowhere.
  Span commented_code;
};

/// Every statement of a file, in order, with those in bodies.
struct Outline {
  Dialect dialect = default_dialect;
  std::vector<FoundStatement> statements;
  std::vector<Scope> scopes;
  std::vector<Span> comments;
  /// What a client does by itself, such as `\connect` or `GO 2`.
  std::vector<Span> client_commands;
  /// The bodies and expanded templates that the spans point into.
  std::vector<std::shared_ptr<const Fragment>> fragments;
  /// What a build tool is told about these statements that they do not show, such as hooks, as text by name.
  std::vector<std::pair<std::string, std::string>> settings;
  DbtModel model;
  /// The answers to the template's conditions that give this expansion.
  std::string answers;
  /// The same file under other answers to its template's conditions.
  std::vector<Outline> alternatives;
  /// At most one: the same file with each `env_var` at its default, where that gives other loads.
  std::vector<Outline> with_defaults;

  /// Adds a fragment, and gives all of its text.
  Span keep(std::shared_ptr<const Fragment> text);
};

/// Broken text gives an Other statement, or a MERGE that will not parse. Throws InputError only past a file's limits.
Outline outline(Span text, Dialect dialect);

}  // namespace mergelint::syntax
