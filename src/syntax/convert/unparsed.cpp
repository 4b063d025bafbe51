#include "syntax/convert/unparsed.hpp"

#include <algorithm>

#include "dialect/word_list.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

using Bearing = ast::Unparsed::Bearing;

/// Tokens that the converter may leave unread: their rule already implies them, or they spell out a default.
constexpr Kind implied[] = {"(",
                            "[",
                            "]",
                            "{",
                            "<",
                            ">",
                            ".",
                            "=",
                            ":",
                            "*",
                            "->",
                            "=>",
                            ":=",
                            "::",
                            Terminal::QueryBracket,
                            Terminal::LastComma,
                            "SELECT",
                            "SELECT FROM",
                            "FROM",
                            "WHERE",
                            "GROUP BY",
                            "HAVING",
                            "QUALIFY",
                            "WINDOW",
                            "ORDER BY",
                            "PARTITION BY",
                            "WITH",
                            "AS",
                            "ON",
                            "USING",
                            "JOIN",
                            "INNER",
                            "OUTER",
                            "ALL",
                            "DISTINCT",
                            "ASC",
                            "LIMIT",
                            "OFFSET",
                            "FETCH",
                            "FETCH FIRST",
                            "FETCH NEXT",
                            "ROW",
                            "ROWS",
                            "TOP",
                            "VALUES",
                            "TABLE",
                            "EXCEPT",
                            "MINUS",
                            "CASE",
                            "WHEN",
                            "THEN",
                            "ELSE",
                            "END",
                            "IS",
                            "NOT",
                            "!",
                            "NULL",
                            "ANY",
                            "SOME",
                            "LIKE",
                            "UNNEST",
                            "IDENTIFIER",
                            "EXCLUDE",
                            "TRY_CAST",
                            "SAFE_CAST",
                            "AND",
                            "BETWEEN",
                            "IN",
                            "CAST",
                            "CONVERT",
                            "POSITION",
                            "TRIM",
                            "BOTH",
                            "INTERVAL",
                            "ESCAPE",
                            "FOLLOWING",
                            "OVER",
                            "FILTER",
                            "WITHIN GROUP",
                            "ARRAY [",
                            "MERGE",
                            "INTO",
                            "MATCHED",
                            "BY",
                            "UPDATE",
                            "SET",
                            "INSERT",
                            "DELETE",
                            "DELETE WHERE",
                            "DO NOTHING",
                            "RETURNING",
                            "TRUNCATE",
                            "CREATE",
                            "VIEW",
                            "ALTER VIEW",
                            "CHECK",
                            "COLUMN",
                            "ALTER",
                            "DROP",
                            "USE",
                            "LET",
                            "DECLARE",
                            "DEFAULT",
                            "TO",
                            "ROLLBACK",
                            "ABORT"};

/// Words of table and statement hints. NOLOCK and READPAST matter only with a concurrent session.
constexpr std::string_view hint_words =
    "with option for update share nowait materialized not directed hash loop merge join recompile maxdop force order "
    "nolock holdlock serializable updlock xlock tablock tablockx rowlock paglock readpast readcommitted "
    "readcommittedlock readuncommitted repeatableread forceseek forcescan noexpand "
    "isolation level repeatable read committed write";

class Collector {
 public:
  explicit Collector(const ParseTree& tree) : tree_(tree) {}

  std::vector<ast::Unparsed> collect() {
    for (uint32_t index = 1; index < tree_.entries.size(); ++index) look_at(tree_.entries[index]);
    return std::move(parts_);
  }

 private:
  using Entry = ParseTree::Entry;

  /// Collects the rule's own unread tokens. An unread bracket group is joined to the word before it.
  void look_at(const Entry& rule) {
    if (!rule.kind.is_rule() || is_filler(rule)) return;
    for (uint32_t index = rule.first_child; index != 0; index = tree_.entries[index].next) {
      const Entry& child = tree_.entries[index];
      const bool is_word = !child.kind.is_rule();
      if (child.first_token == child.end_token || (!is_word && !is_text(child)) || is_read(child)) continue;
      if (is_word && is_implied(child, rule)) continue;
      const uint32_t first = child.first_token;
      uint32_t end = child.end_token;
      for (uint32_t next = child.next; next != 0 && is_unread_rule(tree_.entries[next]);
           next = tree_.entries[next].next) {
        end = tree_.entries[next].end_token;
        index = next;
      }
      add(first, end, rule);
    }
  }

  static bool is_text(const Entry& rule) {
    return rule.kind == Rule::Group || rule.kind == Rule::Rest || rule.kind == Rule::Skipped;
  }
  /// Whether the rule only groups tokens, so that they count as its parent's.
  static bool is_filler(const Entry& rule) { return is_text(rule) || rule.kind == Rule::WholeStatement; }
  bool is_unread_rule(const Entry& entry) const { return entry.kind.is_rule() && !is_read(entry); }
  bool is_read(const Entry& entry) const {
    return std::any_of(tree_.read.begin() + entry.first_token, tree_.read.begin() + entry.end_token,
                       [](uint8_t read) { return read != 0; });
  }

  static bool is_implied(const Entry& word, const Entry& rule) {
    if (word.kind == Kind("ONLY")) return rule.kind == Rule::Fetch;
    if (word.kind == Kind("*") && rule.kind == Rule::Target) return false;
    // LATERAL is implied too: the binder always lets a subquery in FROM see the tables before it.
    return std::ranges::find(implied, word.kind) != std::end(implied) || word.kind == Kind("LATERAL");
  }

  void add(uint32_t first, uint32_t end, const Entry& rule) {
    std::fill(tree_.read.begin() + first, tree_.read.begin() + end, 1);
    ast::Unparsed part{tree_.tokens[first].span.through(tree_.tokens[end - 1].span), table_of(rule), Bearing::Hint};
    for (uint32_t at = first; at < end; ++at) {
      const Token& token = tree_.tokens[at];
      const std::string text =
          token.kind == TokenKind::Word ? to_lower(token.span.text()) : std::string(token.span.text());
      part.words.append(" ").append(text);
      part.tokens.push_back(token);
      const bool is_name = token.is_name() || token.kind == TokenKind::String;
      if (is_name && !is_listed(hint_words, text)) part.bearing = Bearing::Anything;
    }
    const Token& head = tree_.tokens[first];
    if (head.spells("only") || head.spells("partition") || part.words.ends_with(" system value") ||
        rule.kind == Rule::TableSource || rule.kind == Rule::TypeParameters)
      part.bearing = Bearing::Local;
    // A symbol, such as the * after a table's name, is no hint.
    if (part.bearing == Bearing::Hint && head.kind != TokenKind::Word) part.bearing = Bearing::Anything;
    parts_.push_back(std::move(part));
  }

  std::string table_of(const Entry& rule) const {
    for (uint32_t index = rule.first_child; index != 0; index = tree_.entries[index].next) {
      const Entry& child = tree_.entries[index];
      if (child.kind == Rule::ObjectName) return to_lower(tree_.tokens[child.end_token - 1].span.text());
    }
    return {};
  }

  const ParseTree& tree_;
  std::vector<ast::Unparsed> parts_;
};

}  // namespace

std::vector<ast::Unparsed> unparsed_parts(const ParseTree& tree) { return Collector(tree).collect(); }

}  // namespace mergelint::syntax
