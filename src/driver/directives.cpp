#include "driver/directives.hpp"

#include <algorithm>
#include <set>

#include "driver/rules.hpp"
#include "lint/rule.hpp"
#include "project/index/words.hpp"
#include "project/spelling.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

namespace mergelint::driver {
namespace {

constexpr std::string_view directive_words[] = {"ignore", "dialect", "unique", "immutable", "cluster", "determines"};

bool stands_alone(Span comment) {
  const Place place = comment.place();
  const std::string_view before = place.file->text().substr(0, place.begin);
  return trim(before.substr(before.find_last_of("\r\n") + 1)).empty();
}

lint::Finding fault(std::string message, Span comment) {
  return {.rule = "invalid-directive",
          .message = std::move(message),
          .span = comment,
          .label = "this comment does nothing"};
}

/// Reads the words after `ignore`. A word is a rule's name if it is known, first, or after a comma; the rest is prose.
void read_ignore(std::string_view words, Span comment, Directives& found) {
  Ignore ignore{.comment = comment, .for_statement = stands_alone(comment)};
  if (words.empty() || !is_letter(words.front())) return found.ignores.push_back(ignore);
  bool name_expected = true;
  for (const std::string_view word : split(words, " \t\r\n,:;()")) {
    if (const ListedRule* listed = find_rule(word)) {
      ignore.rule = listed->rule.name;
      found.ignores.push_back(ignore);
    } else if (name_expected) {
      found.faults.push_back(fault(project::unknown_name("rule", word, rule_names()), comment));
    } else {
      return;
    }
    name_expected = trim({word.end(), words.end()}).starts_with(',');
  }
}

void read_directive(const script::Directive& directive, Directives& found) {
  const std::string_view text = directive.text;
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n:=("));
  if (equals_ignoring_case(word, "ignore")) {
    const std::string_view rest = text.substr(word.size());
    read_ignore(rest.substr(std::min(rest.find_first_not_of(" \t\r\n:=("), rest.size())), directive.comment, found);
  } else if (std::ranges::find(directive_words, to_lower(word)) == std::end(directive_words)) {
    const std::vector known(std::begin(directive_words), std::end(directive_words));
    found.faults.push_back(fault(project::unknown_name("directive", word, known), directive.comment));
  }
}

void read_noqa(Span comment, Directives& found) {
  constexpr std::string_view marker = "noqa";
  const std::string_view text = comment.text();
  const size_t at = project::find_ignoring_case(text, marker);
  if (at == std::string_view::npos) return;
  const std::string_view before = trim(text.substr(0, at));
  if (before.empty() || std::string_view("-*#/").find(before.back()) == std::string_view::npos) return;

  const std::string_view rest = trim(text.substr(at + marker.size()));
  if (rest.empty() || rest == "*/") return found.ignores.push_back({.comment = comment, .shared = true});
  if (!rest.starts_with(':') || rest.find('=') != std::string_view::npos) return;
  for (const std::string_view code : split(rest, " \t\r\n,:*/")) {
    if (const ListedRule* listed = find_rule(code)) {
      found.ignores.push_back({.rule = listed->rule.name, .comment = comment, .for_statement = stands_alone(comment)});
    }
  }
}

}  // namespace

Directives read_directives(const script::Script& script) {
  Directives found;
  std::set<uint32_t> places;
  const auto read = [&](const script::Script& arm) {
    std::set<uint32_t> own;
    // The same comment is met again only in a template's other expansions.
    const auto is_new = [&](Span comment) {
      if (script.alternatives().empty()) return true;
      own.insert(comment.place().begin);
      return !places.contains(comment.place().begin);
    };
    for (const script::Directive& directive : arm.directives()) {
      if (is_new(directive.comment)) read_directive(directive, found);
    }
    for (const Span comment : arm.outline().comments) {
      if (is_new(comment)) read_noqa(comment, found);
    }
    for (const SqlError& error : arm.declaration_errors()) found.faults.push_back(fault(error.what(), error.span));
    places.merge(own);
  };
  read(script);
  for (const auto& alternative : script.alternatives()) read(*alternative);
  return found;
}

}  // namespace mergelint::driver
