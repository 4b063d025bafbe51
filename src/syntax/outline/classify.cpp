#include "syntax/outline/classify.hpp"

#include <utility>

namespace mergelint::syntax {
namespace {

using Kind = StatementKind;

/// Looking ahead is bounded, so that no text is read more than a few times.
constexpr size_t longest_hint = 32;

/// Reads the statement's object name and returns `kind`. A write with no readable name may change any table.
Kind naming(Cursor& words, FoundStatement& statement, Kind kind) {
  if (words.accept("if")) {
    statement.conditional = true;
    words.accept("not");
    words.accept("exists");
  }
  words.accept("only");
  ast::QualifiedName name = words.read_name();
  if (name.empty()) return kind == Kind::Merge ? kind : Kind::Other;
  statement.objects.push_back(std::move(name));
  return kind;
}

Kind naming_all(Cursor& words, FoundStatement& statement, Kind kind) {
  Kind result = naming(words, statement, kind);
  while (result == kind && words.accept(",")) result = naming(words, statement, kind);
  return result;
}

void skip_top(Cursor& words) {
  if (!words.is("top") || !words.ahead().is("(")) return;
  words.advance();
  words.skip_brackets(longest_hint);
  words.accept("percent");
}

/// Whether a target table, with its hints and alias, stands here before USING.
bool starts_using(Cursor words) {
  if (words.read_name().empty()) return false;
  if (words.accept("with")) words.skip_brackets(longest_hint);
  words.accept("as");
  return words.is("using") || (words.at_name() && words.ahead().is("using"));
}

Kind classify_create(Cursor& words, FoundStatement& statement) {
  statement.temporary = skip_to_object_kind(words);
  if (words.accept("table")) return naming(words, statement, Kind::CreateTable);
  if (words.accept("view")) return naming(words, statement, Kind::CreateView);
  if (words.accept("stream")) return naming(words, statement, Kind::CreateStream);
  if (words.accept("sequence")) return naming(words, statement, Kind::CreateSequence);
  if (words.accept("unique")) {
    for (size_t i = 0; i < longest_hint && !words.any({"on", ";"}); ++i) words.advance();
    return words.accept("on") ? naming(words, statement, Kind::AlterTable) : Kind::Other;
  }
  return Kind::Harmless;
}

Kind classify_alter(Cursor& words, FoundStatement& statement) {
  skip_to_object_kind(words);
  if (words.is("session")) return Kind::Set;
  const Kind kind = words.is("table") ? Kind::AlterTable : Kind::Load;
  if (!words.accept_any({"table", "view"})) return Kind::Harmless;
  if (naming(words, statement, kind) != kind) return Kind::Other;
  if (kind == Kind::Load && words.any({"as", "(", "with"})) return Kind::CreateView;
  if (words.accept_any({"rename", "swap"}) && words.accept_any({"to", "with"})) return naming(words, statement, kind);
  // SQL Server's SWITCH and Oracle's EXCHANGE PARTITION move rows to or from a second table.
  return words.any({"switch", "exchange"}) ? Kind::Other : kind;
}

Kind classify_drop(Cursor& words, FoundStatement& statement) {
  skip_to_object_kind(words);
  if (words.accept_any({"table", "view", "stream", "sequence"})) return naming_all(words, statement, Kind::Drop);
  if (!is_routine_kind(words)) return words.any({"schema", "database", "index"}) ? Kind::Other : Kind::Harmless;
  words.advance();
  words.accept("body");
  return naming(words, statement, Kind::Routine);
}

Kind classify_insert(Cursor& words, FoundStatement& statement) {
  skip_top(words);
  if (words.accept("or")) words.advance();
  words.accept("overwrite");
  // The tables of a multi-table INSERT are named as each INTO is passed.
  if (words.any({"all", "first"})) return Kind::Load;
  words.accept("into");
  if (words.is("table") && !words.ahead().is("(")) words.advance();
  return naming(words, statement, Kind::Insert);
}

Kind classify_merge(Cursor& words, FoundStatement& statement) {
  skip_top(words);
  if (words.is("with") && words.ahead().is("schema")) words = words.ahead(3);
  words.accept("into");
  return naming(words, statement, Kind::Merge);
}

Kind classify_load(Cursor& words, FoundStatement& statement) {
  while (words.accept_any({"insert", "data", "into", "overwrite", "table"})) continue;
  const bool unloads =
      words.is("(") || words.token().kind == TokenKind::Stage || words.token().kind == TokenKind::String;
  return unloads ? Kind::Harmless : naming(words, statement, Kind::Load);
}

Kind classify_optimize(Cursor& words, FoundStatement& statement) {
  Cursor rest = words;
  for (size_t i = 0; i < 8 * longest_hint && !rest.any({"zorder", ";"}); ++i) rest.advance();
  return rest.is("zorder") ? naming(words, statement, Kind::AlterTable) : Kind::Harmless;
}

bool is_harmless(const Spelling& verb) {
  return verb.any({"grant",   "revoke",  "deny",      "show",    "describe", "desc",     "comment",    "explain",
                   "analyze", "vacuum",  "list",      "ls",      "put",      "get",      "remove",     "rm",
                   "print",   "raise",   "raiserror", "throw",   "return",   "break",    "continue",   "exit",
                   "leave",   "iterate", "null",      "open",    "close",    "fetch",    "deallocate", "waitfor",
                   "assert",  "lock",    "savepoint", "save",    "pragma",   "install",  "checkpoint", "cache",
                   "uncache", "export",  "unload",    "prepare", "signal",   "resignal", "notify",     "goto",
                   "msck",    "reorg",   "refresh",   "await"});
}

Kind classify_verb(Cursor& words, FoundStatement& statement) {
  const Spelling verb = words.spelling();
  if (verb.any({"create", "replace"})) return classify_create(words, statement);
  if (verb == "alter") return classify_alter(words, statement);
  if (verb == "drop") return classify_drop(words, statement);
  words.advance();
  if (words.is(":=")) return Kind::Set;
  if (verb == "merge") return classify_merge(words, statement);
  if (verb == "insert") return classify_insert(words, statement);
  if (verb.any({"select", "with", "values", "from", "table", "("})) return Kind::Query;
  if (verb == "update" && words.is("statistics")) return Kind::Harmless;
  if (verb.any({"update", "delete"})) {
    skip_top(words);
    words.accept("from");
    return naming(words, statement, verb == "update" ? Kind::Update : Kind::Delete);
  }
  if (verb == "truncate") {
    words.accept("table");
    return naming_all(words, statement, Kind::Truncate);
  }
  if (verb.any({"copy", "bulk", "load", "restore", "undrop"})) return classify_load(words, statement);
  if (verb == "optimize") return classify_optimize(words, statement);
  // EXPLAIN ANALYZE runs the statement.
  if (verb == "explain" && words.any({"analyze", "analyse", "("})) return Kind::Other;
  if (verb == "use") return Kind::Use;
  if (verb == "declare" && words.token().kind == TokenKind::Variable) {
    Cursor type = words.ahead();
    type.accept("as");
    if (type.is("table")) return naming(words, statement, Kind::CreateTable);
  }
  if (verb.any({"set", "unset", "reset", "let", "declare"})) return Kind::Set;
  if (verb.any({"begin", "start", "commit", "rollback", "end", "abort"})) return Kind::Transaction;
  if (verb == "execute" && words.accept("task")) return naming(words, statement, Kind::ExecuteTask);
  if (verb.any({"call", "exec", "execute", "perform"})) {
    if (!words.is("immediate")) naming(words, statement, Kind::Call);
    return Kind::Call;
  }
  return is_harmless(verb) ? Kind::Harmless : Kind::Other;
}

}  // namespace

bool skip_to_object_kind(Cursor& words) {
  bool is_temporary = false;
  words.advance();
  while (words.accept_any(
      {"or",           "replace",    "alter",     "refresh",   "global",   "local",       "private",
       "temp",         "temporary",  "volatile",  "transient", "unlogged", "secure",      "external",
       "dynamic",      "hybrid",     "iceberg",   "event",     "foreign",  "live",        "streaming",
       "materialized", "recursive",  "snapshot",  "force",     "noforce",  "editionable", "noneditionable",
       "editioning",   "constraint", "aggregate", "scoped",    "multiset", "set"})) {
    is_temporary = is_temporary || words.previous().any({"temp", "temporary", "volatile"});
  }
  return is_temporary;
}

bool is_routine_kind(const Cursor& words) {
  return words.any({"procedure", "proc", "function", "task", "package", "trigger", "alert"});
}

void classify(Cursor words, FoundStatement& statement) {
  statement.keyword = words.token().span;
  statement.kind = classify_verb(words, statement);
}

bool starts_merge(const Cursor& cursor) {
  if (!cursor.is("merge") || cursor.previous().any({".", ",", "select", "from", "join", "distinct"})) return false;
  Cursor words = cursor.ahead();
  if (words.is("with")) return words.ahead().is("schema");
  if (words.is("top")) return words.ahead().is("(");
  if (words.accept("into")) return cursor.previous() != "as" || cursor.starts_line() || starts_using(words);
  return !words.any({"join", "partition", "partitions", "from"}) && starts_using(words);
}

}  // namespace mergelint::syntax
