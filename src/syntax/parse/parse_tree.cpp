#include "syntax/parse/parse_tree.hpp"

#include <fmt/core.h>

#include "syntax/limits.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/error.hpp"
// Last, because ANTLR undefines EOF.
#include "SqlParser.h"

namespace mergelint::syntax {
namespace {

std::vector<Token> tokens_within_limits(Span sql, Dialect dialect) {
  const Span start{sql.fragment, sql.begin, sql.begin + 1};
  if (sql.end - sql.begin > limits::statement_bytes) {
    throw SqlError(ErrorCode::Limit, fmt::format("the statement is longer than {} MB", limits::statement_bytes >> 20),
                   start);
  }
  std::vector<Token> tokens = scan(sql, dialect);
  if (tokens.size() > limits::statement_tokens) {
    throw SqlError(ErrorCode::Limit, fmt::format("the statement has more than {} tokens", limits::statement_tokens),
                   start);
  }
  return tokens;
}

}  // namespace

ParseTree parse_tree(Span sql, Dialect dialect, Rule start) {
  ParseTree tree{tokens_within_limits(sql, dialect), {}, {}};
  SqlParser parser(nullptr);
  Recorder recorder(tree, dialect);
  parser.report_to(recorder);
  switch (start) {
    case Rule::WholeExpression: parser.wholeExpression(); break;
    case Rule::WholeKey: parser.wholeKey(); break;
    default: parser.wholeStatement();
  }
  recorder.finish();
  tree.read.resize(tree.tokens.size() + 1);
  return tree;
}

}  // namespace mergelint::syntax
