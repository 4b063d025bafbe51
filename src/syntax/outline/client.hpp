#pragma once

#include "syntax/outline/cursor.hpp"

/// What clients and script runners read themselves, and never send to the engine.
namespace mergelint::syntax {

/// GO, or SQL*Plus's slash, alone on its line: it ends the statement and all open blocks.
bool at_batch_end(const Cursor& cursor);

enum class ClientCommand { None, Harmless, RunsOtherSql };

/// Steps over a command of psql, SnowSQL, SQL*Plus, sqlcmd or Dataform, if one starts here.
ClientCommand skip_client_command(Cursor& cursor, bool top_level);

/// Steps over the rows that follow `COPY ... FROM stdin;` in a dump. The cursor is at the semicolon.
void skip_inline_rows(Cursor& cursor);

}  // namespace mergelint::syntax
