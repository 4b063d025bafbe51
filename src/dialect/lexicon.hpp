#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// What a backslash does to the character after it, in a string that has escapes.
struct Escapes {
  /// The letters that stand for a control character or start a number. Any other stands for itself.
  std::string_view letters = "bfnrtvxuU";
  /// The characters that keep the backslash before them.
  std::string_view kept;
  /// So does any character that is no escape, as `\d` does in Python.
  bool keeps_unknown = false;
};

/// How an engine and its usual clients cut text into tokens and statements.
struct Lexicon {
  /// What a bare name is stored as, and so which quoted names equal it.
  enum class NameCase { Upper, Lower, Ignored } name_case = NameCase::Ignored;
  /// The usual opening quote of a name: `"`, a backtick or `[`. With a backtick, `"` quotes strings.
  char name_quote = '"';
  /// `a.b.c` in one pair of quotes is three names, and a bare project name may hold dashes.
  bool quoted_paths = false;
  bool hash_in_names = false;
  /// A bare name may hold `$` after its first character; letters outside ASCII; an underscore first.
  bool dollar_in_names = true;
  bool unicode_names = true;
  bool underscore_first_names = true;
  /// 2024_sales is a name.
  bool digit_first_names = false;
  /// 10L, 1.5BD
  bool number_suffixes = false;

  bool backslash_escapes = false;
  Escapes escapes;
  bool doubled_quotes = true;
  enum class DollarQuotes { None, Plain, Tagged } dollar_quotes = DollarQuotes::None;
  bool triple_quotes = false;
  /// r'...'
  bool raw_strings = false;
  /// E'...'
  bool escape_strings = false;
  /// q'[...]'
  bool alternative_quotes = false;
  /// '{a}' is an array, not a placeholder.
  bool array_strings = false;
  /// {} is an empty object, not a placeholder.
  bool brace_literals = false;

  bool slash_comments = false;
  bool hash_comments = false;
  bool nested_comments = false;

  bool stages = false;
  /// @>, <@, #>, ?| and the like.
  bool containment_operators = false;
  /// The client replaces &name.
  bool ampersand_variables = false;

  /// Statements need no semicolon, IF and WHILE govern one statement, and a procedure runs to the end of its batch.
  bool optional_semicolons = false;
  /// BEGIN always opens a block, and a procedure declares its variables between IS and BEGIN.
  bool pl_sql_blocks = false;
  /// DECLARE opens a list of variables that runs up to BEGIN.
  bool declare_sections = false;
  /// Outside a body, BEGIN and END only ever delimit a transaction.
  bool blocks_only_in_bodies = false;
  /// A WHEN clause's guard is a WHERE after its action.
  bool guards_trail = false;
};

const Lexicon& lexicon(Dialect dialect);

}  // namespace mergelint
