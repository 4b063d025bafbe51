// Finds the SQL of a Python program, in the blocks in which it runs.

#include "dialect/word_list.hpp"
#include "syntax/outline/finder.hpp"
#include "syntax/outline/merge_builders.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

/// Whether it is SQL that a MERGE may depend on. Text that is only kept in a variable must look the part.
bool defines_tables(const Concatenation& text) {
  if (text.parts.empty() || text.parts[0].spliced || text.continues) return false;
  const std::string_view start = trim(text.parts[0].text.inside.text());
  const std::string word = to_lower(start.substr(0, start.find_first_of(" \t\r\n\\")));
  return is_listed("create alter drop use insert update delete truncate", word) &&
         (text.runs || (!text.variable.empty() && start.find('\n') != std::string_view::npos));
}

}  // namespace

void Finder::read_python() {
  const std::vector<HostToken> tokens = host_tokens(text_, HostLanguage::Python);
  const std::vector<Concatenation> texts = concatenations(tokens, HostLanguage::Python);
  const std::vector<BuiltMerge> builders = built_merges(tokens);
  auto text = texts.begin();
  auto builder = builders.begin();
  std::vector<int> indents;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const HostToken& token = tokens[at];
    for (; token.indent >= 0 && indents.size() > 1 && token.indent < indents.back(); indents.pop_back())
      frames_.pop_back();
    if (token.indent >= 0 && (indents.empty() || token.indent > indents.back())) {
      // Nothing says whether, or how often, an indented block runs.
      if (!indents.empty()) frames_.push_back({.scope = add_scope(Scope::Kind::Branch, scope())});
      indents.push_back(token.indent);
    }
    for (; text != texts.end() && text->start <= token.span.begin; ++text) read_python_text(*text);
    if (builder != builders.end() && builder->call == token.span) add_built(*builder++);
    // A DataFrame now goes by this name, whatever SQL has defined under it.
    const std::string_view name = token.kind == HostToken::Kind::Name ? token.span.text() : "";
    if (is_listed("createOrReplaceTempView createTempView create_or_replace_temp_view saveAsTable save_as_table",
                  name) &&
        at + 2 < tokens.size() && tokens[at + 2].kind == HostToken::Kind::String) {
      const Span written = tokens[at + 2].quoted(HostLanguage::Python).inside;
      add({.kind = StatementKind::Drop,
           .span = written,
           .keyword = token.span,
           .objects = {parse_name(written.text(), outline_.dialect, written)},
           .unreadable = "it is Python"});
    }
  }
  frames_.clear();
}

void Finder::read_python_text(const Concatenation& text) {
  const size_t first = outline_.statements.size();
  read_concatenation(text, true);
  if (outline_.statements.size() == first && defines_tables(text)) read_string_body(joined_text(text), text.runs);
  // The code between two statements may write any table.
  if (outline_.statements.size() > first) add_unread(StatementKind::Call, text.parts.back().text.inside.finish());
}

void Finder::add_built(const BuiltMerge& built) {
  // The text is only one way to write the call, and no dialect's limits apply to it.
  add_classified({.span = outline_.keep(built.sql),
                  .unreadable = built.unreadable,
                  .templated = true,
                  .guess = jinja::Guess::Arm});
}

}  // namespace mergelint::syntax
