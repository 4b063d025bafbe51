#pragma once

#include <map>
#include <string>
#include <vector>

#include "syntax/outline/cursor.hpp"
#include "syntax/outline/host_tokens.hpp"
#include "syntax/outline/outline.hpp"
#include "syntax/outline/statement_reader.hpp"

namespace mergelint::syntax {

struct BuiltMerge;

/// Adds the statements of one text to an outline. Blocks are kept on a stack; a quoted body gets a finder of its own.
class Finder {
 public:
  Finder(Outline& outline, Span text, size_t scope, int quote_depth = 0);

  void read_sql();
  /// Reads the MERGEs that a program in another language holds in strings.
  void read_program(HostLanguage language);

 private:
  /// An open block, branch, loop or routine.
  struct Frame {
    enum class Closer { End, EndIf, EndCase, EndLoop, OneStatement, Batch } closer = Closer::End;
    /// The parent scope of its arms and handlers, and the scope being read.
    size_t base = 0;
    size_t scope = 0;
    /// Its BEGIN is still to come.
    bool declaring = false;
  };

  // finder.cpp
  void read_next();
  bool skip_label();
  void read_plain_statement();
  void add(FoundStatement statement);
  /// Tells its kind and objects from its span.
  void add_classified(FoundStatement statement);
  void add_unread(StatementKind kind, Span span);
  size_t scope() const { return frames_.empty() ? scope_ : frames_.back().scope; }
  size_t add_scope(Scope::Kind kind, size_t parent);
  void declare(const Token& name, size_t scope_index);
  void declare_variables(Span statement);

  // blocks.cpp
  bool read_block_word();
  bool read_begin();
  bool read_end();
  bool read_declaration();
  void read_conditional(Scope::Kind kind);
  void read_arm();
  void skip_condition();
  void open(Scope::Kind kind, Frame::Closer closer);
  void statement_done();
  bool in_block() const { return quote_depth_ > 0 || !frames_.empty(); }

  // routines.cpp
  bool read_routine();
  bool read_do();
  void read_routine_from(Span keyword);
  void read_parameters(size_t routine);
  std::string skip_header();
  void read_quoted_body(size_t routine, std::string language);
  void read_body(const std::shared_ptr<const Fragment>& body, size_t scope_index);

  // strings.cpp
  void read_strings(const ReadStatement& holder);
  bool read_executed_constant(const FoundStatement& statement);
  void read_concatenation(const Concatenation& text, bool may_run);
  void read_string_body(const std::shared_ptr<const Fragment>& body, bool runs);

  // python.cpp
  void read_python();
  void read_python_text(const Concatenation& text);
  void add_built(const BuiltMerge& built);

  Outline& outline_;
  Span text_;
  Cursor cursor_;
  size_t scope_;
  int quote_depth_;
  size_t open_quotes_ = 0;
  std::vector<Frame> frames_;
  /// For each variable, the MERGEs that were read from the text last assigned to it.
  std::map<std::string, std::vector<size_t>> held_merges_;
};

/// The cells of a Databricks notebook, or all of any other text.
void read_cells(Outline& outline, Span text, size_t scope);

}  // namespace mergelint::syntax
