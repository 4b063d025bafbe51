#include "syntax/outline/client.hpp"

namespace mergelint::syntax {
namespace {

bool ends_line(const Cursor& cursor) {
  const Cursor next = cursor.ahead();
  return next.at_end() || next.starts_line();
}

ClientCommand sql_plus_command(const Cursor& cursor) {
  if (cursor.rest().text().starts_with('@') || cursor.any({"start", "exec", "execute"})) {
    return cursor.ahead().is("immediate") ? ClientCommand::None : ClientCommand::RunsOtherSql;
  }
  const bool command = cursor.any({"prompt",   "pro",  "rem",     "remark", "spool",  "define",   "def",  "undefine",
                                   "whenever", "show", "connect", "conn",   "column", "col",      "exit", "quit",
                                   "variable", "var",  "accept",  "pause",  "clear",  "describe", "desc", "timing"});
  return command || (cursor.is("set") && !cursor.ahead().any({"transaction", "constraints", "role"}))
             ? ClientCommand::Harmless
             : ClientCommand::None;
}

ClientCommand line_command(const Cursor& cursor, bool top_level) {
  if (cursor.is("#")) return ClientCommand::Harmless;
  if (cursor.any({"\\", "!", ":", "%", "."}) && !cursor.ahead(2).is(":=")) {
    const bool includes =
        cursor.ahead().any({"i", "ir", "include", "r", "source", "load", "run", "read", "copy", "gexec"});
    if (cursor.is(":") && !cursor.ahead().any({"r", "setvar", "on", "connect", "out", "error"}))
      return ClientCommand::None;
    return includes ? ClientCommand::RunsOtherSql : ClientCommand::Harmless;
  }
  return top_level && cursor.rules().pl_sql_blocks ? sql_plus_command(cursor) : ClientCommand::None;
}

/// Dataform's `config { ... }` and `js { ... }` hold JavaScript; its other blocks hold SQL.
bool skip_dataform_block(Cursor& cursor) {
  if (!cursor.any({"config", "js", "pre_operations", "post_operations"}) || !cursor.ahead().is("{")) return false;
  const bool holds_sql = !cursor.any({"config", "js"});
  cursor.advance();
  const std::string_view text = cursor.rest().text();
  uint32_t size = 1;
  int depth = 1;
  for (; !holds_sql && depth > 0 && depth < 32 && size < text.size(); ++size) {
    if (text[size] == '{') ++depth;
    if (text[size] == '}') --depth;
  }
  // A block that never closes must not swallow the file.
  cursor.jump(cursor.token().span.begin + (depth == 0 ? size : 1));
  return true;
}

}  // namespace

bool at_batch_end(const Cursor& cursor) {
  if (cursor.is("/")) return cursor.rules().pl_sql_blocks && cursor.starts_line() && ends_line(cursor);
  if (!cursor.is("go") || (!cursor.starts_line() && cursor.previous() != ";")) return false;
  if (!cursor.rules().optional_semicolons && cursor.previous().any({",", "select", "by", "as", "."})) return false;
  const Cursor next = cursor.ahead();
  return ends_line(cursor) || ((next.token().kind == TokenKind::Number || next.is(";")) && ends_line(next));
}

ClientCommand skip_client_command(Cursor& cursor, bool top_level) {
  if (skip_dataform_block(cursor)) return ClientCommand::Harmless;
  const ClientCommand command = line_command(cursor, top_level);
  if (command != ClientCommand::None) cursor.skip_line();
  return command;
}

void skip_inline_rows(Cursor& cursor) {
  const std::string_view text = cursor.rest().text();
  for (size_t at = text.find("\\."); at != std::string_view::npos; at = text.find("\\.", at + 1)) {
    if (text[at - 1] == '\n' || text[at - 1] == '\r') return cursor.jump(cursor.rest().part(at, at + 2).end);
  }
}

}  // namespace mergelint::syntax
