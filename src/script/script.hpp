#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"
#include "catalog/declaration.hpp"
#include "syntax/outline.hpp"
#include "text/error.hpp"

namespace mergelint::ast {
struct Statement;
}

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
  Script(std::string path, syntax::Outline outline);
  ~Script();
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;

  const std::string& path() const { return path_; }
  Dialect dialect() const { return outline_.dialect; }
  const syntax::Outline& outline() const { return outline_; }
  const std::vector<syntax::FoundStatement>& statements() const { return outline_.statements; }

  /// Throws SqlError if the statement is unreadable, does not parse, or is of a kind that the parser does not take.
  const ast::Statement& parse(size_t index) const;
  /// The same, as a tree that the script does not keep: trees take forty times the memory of their text.
  std::unique_ptr<ast::Statement> parse_anew(size_t index) const;
  /// Null instead of the error.
  const ast::Statement* try_parse(size_t index) const;

  const std::vector<Directive>& directives() const { return directives_; }
  const std::vector<catalog::Declaration>& declarations() const { return declarations_; }
  /// Declarations that are malformed.
  const std::vector<SqlError>& declaration_errors() const { return declaration_errors_; }

  /// The statements, in order, that have an object whose last name has this key.
  const std::vector<size_t>& statements_naming(const std::string& key) const;
  /// What USE has chosen before the statement.
  catalog::SearchPath search_path(size_t index) const;

  /// Whether `earlier` has always run by the time `later` runs, in the same run of a file or body.
  bool always_precedes(size_t earlier, size_t later) const;
  /// Whether a scope is another, or lies around it.
  bool encloses(size_t outer, size_t inner) const;
  /// The innermost procedure or task around a statement; 0 for none.
  size_t routine_of(size_t index) const;

 private:
  struct Index;

  std::string path_;
  syntax::Outline outline_;
  std::vector<Directive> directives_;
  std::vector<catalog::Declaration> declarations_;
  std::vector<SqlError> declaration_errors_;
  std::unique_ptr<Index> index_;
};

}  // namespace mergelint::script
