#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"
#include "catalog/declaration.hpp"
#include "script/migration.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/outline.hpp"
#include "syntax/outline/references.hpp"
#include "text/error.hpp"

namespace mergelint::script {

/// A comment that begins with `mergelint:`.
struct Directive {
  /// What follows the colon, trimmed.
  std::string text;
  Span comment;
};

/// One file's statements, each parsed when it is first needed. Safe to share between threads.
class Script {
 public:
  /// `path` orders migrations and is shown in messages. The outline's text must outlive the script.
  /// `start` is the search path before its first statement.
  Script(std::string path, syntax::Outline outline, catalog::SearchPath start = {},
         const Script* without_defaults = nullptr);
  ~Script();
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;

  const std::string& path() const { return path_; }
  /// Nullopt unless it is a versioned migration.
  const std::optional<Version>& version() const { return version_; }
  /// Whether the statement takes a migration back, so that other files do not see its effect.
  bool undoes(size_t index) const;
  /// The other expansions of the file's template, with its conditions answered differently.
  const std::vector<std::unique_ptr<const Script>>& alternatives() const { return alternatives_; }
  /// The expansion in which each `env_var` has its default, which finds faults but proves nothing; else null.
  const Script* with_defaults() const { return with_defaults_.get(); }
  /// Of such an expansion and its alternatives: the one in which those values are placeholders. Else null.
  const Script* without_defaults() const { return without_defaults_; }
  Dialect dialect() const { return outline_.dialect; }
  const syntax::Outline& outline() const { return outline_; }
  const std::vector<syntax::FoundStatement>& statements() const { return outline_.statements; }

  /// Throws SqlError if the statement is unreadable, does not parse, or is of a kind that the parser does not take.
  const ast::Statement& parse(size_t index) const;
  /// The same, but a load of any form is an ast::Merge.
  const ast::Statement& lowered(size_t index) const;
  /// That, as a tree that the script does not keep: trees take forty times the memory of their text.
  std::unique_ptr<ast::Statement> parse_anew(size_t index) const;
  /// Parses another text in place of the statement's, such as the statement with a fix.
  std::unique_ptr<ast::Statement> parse_as(size_t index, Span text) const;
  /// Null instead of the error.
  const ast::Statement* try_parse(size_t index) const;
  /// Null also where it is another kind of statement.
  template <class Node>
  const Node* try_parse_as(size_t index) const {
    const ast::Statement* statement = try_parse(index);
    return statement != nullptr ? statement->as<Node>() : nullptr;
  }

  const std::vector<Directive>& directives() const { return directives_; }
  const std::vector<catalog::Declaration>& declarations() const { return declarations_; }
  /// Declarations that are malformed.
  const std::vector<SqlError>& declaration_errors() const { return declaration_errors_; }

  /// The statements, in order, that have an object whose last name has this key.
  const std::vector<size_t>& statements_naming(const std::string& key) const;
  /// What USE, SET and the routine around it have chosen before the statement.
  catalog::SearchPath search_path(size_t index) const;
  /// The search path for a statement's query. Some engines look up a view's names in the view's own schema.
  catalog::SearchPath body_search_path(size_t index) const;
  /// The completed name of one of a statement's objects.
  catalog::Path object_path(size_t index, size_t object) const;
  /// The completed name of the procedure or task around a statement; empty if there is none.
  catalog::Path routine_path(size_t index) const;

  /// A table or routine that a statement reads, writes or calls. The subject of a DDL statement does not count.
  struct Use {
    size_t statement = 0;
    catalog::Path path;
  };
  /// Those whose path ends in this part, in order.
  const std::vector<Use>& uses_of(const std::string& last_part, syntax::Reference::Kind kind = {}) const;

  /// Whether `earlier` has always run by the time `later` runs, in the same run of a file or body.
  bool always_precedes(size_t earlier, size_t later) const;
  /// Whether the first COMMIT or ROLLBACK between the two is a ROLLBACK that always runs.
  bool is_rolled_back(size_t earlier, size_t later) const;
  bool has_trigger() const;
  /// Whether a block or routine around the statement declares a variable with this key.
  bool has_variable(size_t index, std::string_view key) const;
  /// Whether a scope is another, or lies around it.
  bool encloses(size_t outer, size_t inner) const;
  /// The innermost procedure or task around a statement; 0 for none.
  size_t routine_of(size_t index) const;

 private:
  struct Index;
  std::unique_ptr<ast::Statement> parse_written(size_t index, Span text) const;
  void read_directive(Span comment);
  void read_search_paths() const;
  void read_uses(size_t index) const;
  catalog::SearchPath chosen_before(size_t index) const;

  std::string path_;
  std::optional<Version> version_;
  syntax::Outline outline_;
  catalog::SearchPath start_;
  std::vector<std::unique_ptr<const Script>> alternatives_;
  std::unique_ptr<const Script> with_defaults_;
  const Script* without_defaults_;
  std::vector<Directive> directives_;
  std::vector<catalog::Declaration> declarations_;
  std::vector<SqlError> declaration_errors_;
  std::unique_ptr<Index> index_;
};

}  // namespace mergelint::script
