#include "syntax/outline/statement_reader.hpp"

#include <optional>
#include <utility>

#include "syntax/outline/classify.hpp"
#include "syntax/outline/client.hpp"
#include "syntax/outline/load_forms.hpp"
#include "syntax/outline/merge_text.hpp"

namespace mergelint::syntax {
namespace {

using Kind = StatementKind;

/// Whether `WITH name [(columns)] AS (` starts here.
bool starts_cte(const Cursor& cursor) {
  Cursor words = cursor.ahead();
  words.accept("recursive");
  if (!words.at_name()) return false;
  words.advance();
  words.skip_brackets(4096);
  return words.accept("as") && words.is("(");
}

class StatementReader {
 public:
  StatementReader(Cursor& cursor, bool in_block)
      : cursor_(cursor),
        optional_semicolons_(cursor.rules().optional_semicolons),
        in_block_(in_block),
        verb_(cursor.spelling()),
        in_with_(cursor.is("with")) {}

  ReadStatement read() {
    const uint32_t begin = cursor_.token().span.begin;
    classify(cursor_.ahead(0), statement());
    do {
      if (!take_token()) break;
    } while (!at_boundary());
    statement().span = cursor_.since(begin);
    close_nested();
    return std::move(result_);
  }

 private:
  FoundStatement& statement() { return result_.statement; }
  Kind kind() const { return result_.statement.kind; }

  /// False if the statement breaks off here.
  bool take_token() {
    const Token& token = cursor_.token();
    if (token.placeholder) statement().templated = true;
    if (token.kind == TokenKind::Word) {
      if (cursor_.previous() != ".") note_word();
    } else if (token.kind == TokenKind::Symbol) {
      note_symbol();
    } else if (token.kind == TokenKind::String || token.kind == TokenKind::QuotedName ||
               token.kind == TokenKind::Unterminated) {
      result_.left_open = token.kind == TokenKind::Unterminated;
      const bool holds_merge = has_word(token.span.text(), "merge");
      if (const auto resume = holds_merge ? recovery_point(cursor_) : std::nullopt) {
        cursor_.jump(*resume);
        return false;
      }
      if (token.kind == TokenKind::String && kind() != Kind::Insert)
        result_.quotes_load = result_.quotes_load || holds_merge || may_start_other_form(token.span.text());
    }
    cursor_.advance();
    return true;
  }

  void note_symbol() {
    if (cursor_.any({"(", "{"})) {
      ++depth_;
    } else if (cursor_.any({")", "}"}) && depth_ > 0) {
      if (depth_-- == nested_depth_) close_nested();
    }
  }

  void note_word() {
    if (depth_ > 0) {
      if (cursor_.previous() == "(") note_nested_write();
    } else if (cursor_.is("case")) {
      ++open_cases_;
    } else if (cursor_.is("end") && open_cases_ > 0) {
      --open_cases_;
    } else if (in_with_ && cursor_.previous() == ")" && is_main_verb()) {
      in_with_ = false;
      verb_ = cursor_.spelling();
      classify(cursor_.ahead(0), statement());
    } else if (cursor_.any({"with", "select"})) {
      awaits_select_ = cursor_.is("with") && cursor_.previous() == "as";
    }
    if (depth_ == 0 && !has_body_) has_body_ = starts_body();
    if (cursor_.any({"into", "from", "join"})) note_written_table();
  }

  bool is_main_verb() const {
    return cursor_.any({"select", "insert", "update", "delete", "merge", "from", "values", "table"});
  }

  bool starts_body() const {
    if (kind() == Kind::Merge) return cursor_.is("matched");
    if (kind() == Kind::Update) return cursor_.is("set");
    if (verb_.any({"grant", "deny", "revoke"})) return cursor_.any({"to", "from"});
    return cursor_.any({"select", "values", "exec", "execute", "set", "matched", "to", "from"});
  }

  /// Notes the table of SELECT or OUTPUT ... INTO, a multi-table INSERT, or SQL Server's UPDATE or DELETE of an alias.
  void note_written_table() {
    const bool into = cursor_.is("into") && depth_ == 0 && !cursor_.previous().any({"insert", "merge", "overwrite"});
    const bool through_alias =
        !cursor_.is("into") && optional_semicolons_ && (kind() == Kind::Update || kind() == Kind::Delete);
    if (!into && !through_alias) return;
    Cursor words = cursor_.ahead();
    while (words.accept_any({"temp", "temporary", "unlogged", "table", "strict"})) continue;
    ast::QualifiedName name = words.read_name();
    if (name.empty()) return;
    auto& objects = statement().objects;
    if (objects.empty() || objects.front().span != name.span) objects.push_back(std::move(name));
  }

  void note_nested_write() {
    if (kind() == Kind::Set && cursor_.any({"execute", "call"})) statement().kind = Kind::Call;
    if (nested_depth_ > 0 || !cursor_.any({"merge", "insert", "update", "delete"})) return;
    // INSERT(text, ...) is also a function, and UPDATE a privilege.
    if (cursor_.is("merge") ? !starts_merge(cursor_) : cursor_.ahead().any({"(", ",", ")"})) return;
    FoundStatement& inner = result_.nested.emplace_back();
    classify(cursor_.ahead(0), inner);
    if (inner.kind != Kind::Merge && inner.kind != Kind::Other) inner.kind = Kind::Load;
    nested_depth_ = depth_;
  }

  void close_nested() {
    if (std::exchange(nested_depth_, 0) == 0) return;
    FoundStatement& inner = result_.nested.back();
    inner.span = cursor_.since(inner.keyword.begin);
    inner.templated = statement().templated;
  }

  bool at_boundary() const {
    const TokenKind token = cursor_.token().kind;
    if (token == TokenKind::End) return true;
    if (token == TokenKind::Symbol) {
      if (cursor_.any({";", "\\"})) return true;
      // Snowflake chains statements with ->>, and Dataform closes a block of them with a brace.
      if (cursor_.is("->>")) return depth_ == 0 && cursor_.rules().stages;
      return (depth_ == 0 && cursor_.is("}")) || at_batch_end(cursor_);
    }
    if (token != TokenKind::Word || cursor_.previous() == ".") return false;
    if (cursor_.is("go")) return at_batch_end(cursor_);
    if (cursor_.is("merge")) {
      const bool belongs = (depth_ > 0 && cursor_.previous() == "(") || (in_with_ && cursor_.previous() == ")");
      return !belongs && starts_merge(cursor_);
    }
    if (depth_ > 0 || open_cases_ > 0 || in_with_) return false;
    if (verb_.any({"grant", "deny", "revoke"}) && !has_body_) return false;
    return optional_semicolons_ ? starts_next_unterminated() : starts_next_clearly();
  }

  bool expects_query() const {
    if (cursor_.previous().any(
            {"union", "all", "distinct", "except", "intersect", "minus", "name", "as", "for", "is"})) {
      return true;
    }
    return awaits_select_ || (kind() == Kind::Insert && !has_body_);
  }

  bool starts_next_unterminated() const {
    const Spelling& previous = cursor_.previous();
    if (at_label(cursor_)) return cursor_.starts_line();
    if (previous == "as" && cursor_.is("end")) return false;
    if (cursor_.is("with")) return !expects_query() && starts_cte(cursor_);
    if (!is_statement_word(cursor_) || previous.any({"then", "or", ",", "for", "of", "bulk", "with"})) return false;
    const bool defines = verb_.any({"create", "alter"});
    if (cursor_.any({"select", "exec", "execute"})) return !expects_query();
    if (cursor_.any({"update", "delete"})) return !(defines && previous == "on");
    if (cursor_.is("set")) {
      if (previous.any({"update", "delete"}) || (kind() == Kind::Update && !has_body_)) return false;
      return !defines || (cursor_.starts_line() && !cursor_.ahead().is("("));
    }
    if (cursor_.any({"alter", "drop"})) return verb_ != "alter" || starts_definition();
    if (cursor_.is("if"))
      return !cursor_.ahead().any({"exists", "not"}) || !verb_.any({"create", "alter", "drop"}) ||
             !previous_is_object_kind();
    return !(cursor_.is("fetch") && previous.any({"row", "rows"}));
  }

  bool previous_is_object_kind() const {
    return cursor_.previous().any({"table", "view", "procedure", "proc", "function", "index", "trigger", "schema",
                                   "database", "column", "constraint", "sequence", "type", "synonym", "user", "role"});
  }

  bool starts_definition() const {
    Cursor words = cursor_.ahead(0);
    skip_to_object_kind(words);
    return words.previous() != "constraint" &&
           (is_routine_kind(words) ||
            words.any({"table", "view", "stream", "schema", "database", "index", "sequence"}));
  }

  /// Whether a semicolon was left out, as in notebooks: the line starts in a way that cannot continue this statement.
  bool starts_next_clearly() const {
    // PL/pgSQL loops over what a MERGE returns.
    if (cursor_.is("loop"))
      return in_block_ && kind() == Kind::Merge && has_body_ && !cursor_.ahead().any({"=", ",", ";", "."});
    if (cursor_.is("end")) return in_block_ && cursor_.previous() != "as" && closes_block();
    if (!cursor_.any({"create", "drop", "alter", "truncate", "insert", "delete", "update", "select", "with", "commit",
                      "use", "call", "grant", "optimize"}) ||
        !cursor_.starts_line() ||
        cursor_.previous().any({"then", "or", ",", "as", "select", "do", "for", "on", "by"})) {
      return false;
    }
    const bool writes = kind() == Kind::Merge || kind() == Kind::Update || kind() == Kind::Delete;
    if (cursor_.any({"select", "with"})) {
      const bool whole =
          (writes && has_body_) || kind() == Kind::Drop || kind() == Kind::Use || kind() == Kind::Truncate;
      return whole && (cursor_.is("select") || starts_cte(cursor_));
    }
    if (cursor_.any({"create", "drop", "alter"})) return starts_definition();
    // Spark's FROM t INSERT INTO a ... INSERT INTO b is one statement.
    if (verb_ == "from" || verb_ == "explain") return false;
    const Cursor next = cursor_.ahead();
    if (cursor_.is("insert")) return next.any({"into", "overwrite"});
    if (cursor_.is("delete")) return next.is("from");
    if (cursor_.is("commit")) return next.is(";") || next.at_end();
    return (writes || kind() == Kind::Use || kind() == Kind::Drop) && next.at_name() && !next.is("set") &&
           !cursor_.previous().any({"and", "where", "set", "=", "from", "into", "using"});
  }

  bool closes_block() const {
    const Cursor next = cursor_.ahead();
    return next.at_end() || next.any({";", "if", "loop", "for", "while"});
  }

  Cursor& cursor_;
  bool optional_semicolons_;
  bool in_block_;
  Spelling verb_;
  /// Still among the CTEs, so the kind is not known yet.
  bool in_with_;
  /// The statement's main clause has been seen: an INSERT's rows, an UPDATE's SET, a MERGE's WHEN, a GRANT's TO.
  bool has_body_ = false;
  /// In the WITH of a view.
  bool awaits_select_ = false;
  size_t depth_ = 0;
  size_t open_cases_ = 0;
  /// The bracket depth of the nested write being read, or 0.
  size_t nested_depth_ = 0;
  ReadStatement result_;
};

}  // namespace

ReadStatement read_statement(Cursor& cursor, bool in_block) { return StatementReader(cursor, in_block).read(); }

bool at_label(const Cursor& cursor) {
  if (cursor.token().kind != TokenKind::Word) return false;
  const std::string_view after = cursor.rest().text().substr(cursor.token().span.text().size());
  return after.starts_with(':') && cursor.ahead().is(":") && !is_statement_word(cursor);
}

bool is_statement_word(const Cursor& cursor) {
  return cursor.any({"select",  "insert", "update", "delete",    "set",    "declare", "exec",     "execute",
                     "create",  "alter",  "drop",   "truncate",  "begin",  "end",     "if",       "else",
                     "while",   "return", "print",  "raiserror", "throw",  "commit",  "rollback", "save",
                     "use",     "open",   "close",  "fetch",     "goto",   "break",   "continue", "deallocate",
                     "waitfor", "dbcc",   "grant",  "deny",      "revoke", "bulk"});
}

}  // namespace mergelint::syntax
