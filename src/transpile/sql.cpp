#include "transpile/sql.hpp"

#include <algorithm>

#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::transpile {
namespace {

/// Leaves room for indentation and a keyword on a line of 100.
constexpr size_t longest_run = 80;

bool is_word_part(char c) { return is_letter(c) || c == '_' || is_digit(c); }

/// Whether a form's argument stands between brackets, commas, quotes or keywords, where it needs no brackets.
bool is_delimited(std::string_view before, std::string_view after) {
  before = trim(before);
  after = trim(after);
  const bool opened = !before.empty() && (std::string_view("(,'[").find(before.back()) != std::string_view::npos ||
                                          (is_letter(before.back()) && before.find('(') != std::string_view::npos) ||
                                          before.ends_with("THEN") || before.ends_with("ELSE"));
  const bool closed = !after.empty() && (std::string_view("),']").find(after.front()) != std::string_view::npos ||
                                         after.starts_with("AS ") || after.starts_with("ELSE ") || after == "END" ||
                                         after.starts_with('{'));
  return opened && closed && !before.ends_with("LIKE");
}

/// The operators of a form that stand outside all its brackets and quotes.
Binds binds_of(std::string_view form) {
  if (form.starts_with("CASE ") && form.ends_with(" END")) return Binds::Atom;
  std::string outer;
  int depth = 0;
  bool quoted = false;
  for (const char c : form) {
    quoted = quoted != (c == '\'');
    if (!quoted && (c == '(' || c == '[' || c == '{')) ++depth;
    if (!quoted && depth == 0 && c != '\'') outer += c;
    if (!quoted && (c == ')' || c == ']' || c == '}')) --depth;
  }
  const auto has = [&](std::string_view part) { return outer.find(part) != std::string::npos; };
  if (has(" OR ")) return Binds::Or;
  if (has(" AND ")) return Binds::And;
  if (has("LIKE ") || has(" = ") || has(" > ") || has(" < ") || has(" <> ") || has(" ~ ") || has(" IS "))
    return Binds::Predicate;
  if (has("||") || has(" & ") || has(" | ") || has("->")) return Binds::Mixed;
  if (has(" + ") || has(" - ")) return Binds::Sum;
  if (has(" * ") || has(" / ") || has(" % ") || has(" // ") || has(" DIV ")) return Binds::Product;
  return std::ranges::all_of(outer, is_word_part) || has("WITHIN GROUP") || has("NULLS") ? Binds::Atom : Binds::Mixed;
}

/// What an argument beside an operator must bind as tightly as.
Binds least_beside(std::string_view before, std::string_view after, Binds whole) {
  const bool leads_sum = (after.starts_with(" + ") || after.starts_with(" - ")) && before.empty();
  if (leads_sum) return Binds::Sum;
  return whole == Binds::Predicate && before.empty() && after.find("LIKE") < 3 ? Binds::Sum : Binds::Atom;
}

Sql chain(std::span<const Sql> conditions, std::string_view word, Binds binds) {
  std::vector<std::string> parts;
  const Sql* last = nullptr;
  for (const Sql& condition : conditions) {
    if (condition.empty()) continue;
    last = &condition;
    parts.push_back(condition.binds == binds ? condition.text : hanging(operand(condition, Binds::Not)));
  }
  if (parts.size() < 2) return last != nullptr ? *last : Sql{};
  std::string line = joined(parts, " " + std::string(word) + " ");
  return {fits_on_a_line(line) ? std::move(line) : joined(parts, "\n" + std::string(word) + " "), binds};
}

}  // namespace

bool is_word(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_word_part);
}

std::string protect(std::string text) {
  if (std::ranges::any_of(text, [](char c) { return static_cast<unsigned char>(c) >= 0xF8; })) {
    throw SqlError(ErrorCode::Unsupported, "a string or name that is not UTF-8 cannot be translated");
  }
  std::ranges::replace(text, '\n', mark::own_break);
  return text;
}

std::string operand(const Sql& sql, Binds least) { return sql.binds < least ? "(" + sql.text + ")" : sql.text; }

Sql infix(const Sql& left, std::string_view op, const Sql& right, Binds binds) {
  const auto tighter = static_cast<Binds>(static_cast<int>(binds) + 1);
  const bool chains = binds > Binds::Mixed;
  // Only the words of a comparison are sure to bind more loosely than `||`.
  const Binds least = binds == Binds::Predicate && op.starts_with("IS") ? Binds::Sum : tighter;
  return {operand(left, chains ? binds : least) + " " + std::string(op) + " " + operand(right, least), binds};
}

Sql function_call(std::string_view name, std::span<const Sql> arguments) {
  return {std::string(name) + bracketed(texts(arguments))};
}

Sql fill(std::string_view form, std::span<const Sql> arguments) {
  Sql filled{{}, binds_of(form)};
  for (size_t at = 0; at < form.size(); ++at) {
    if (form[at] != '{' || at + 2 >= form.size() || form[at + 2] != '}') {
      filled.text += form[at];
      continue;
    }
    const std::string_view before = form.substr(0, at);
    const std::string_view after = form.substr(at + 3);
    if (form[at + 1] == '*') {
      filled.text += joined(texts(arguments), ", ");
    } else {
      const Sql& argument = arguments[static_cast<size_t>(form[at + 1] - '0')];
      const bool free = is_delimited(before, after);
      filled.text += free ? argument.text : operand(argument, least_beside(before, after, filled.binds));
    }
    at += 2;
  }
  return filled;
}

Sql all_of(std::span<const Sql> conditions) { return chain(conditions, "AND", Binds::And); }

Sql any_of(std::span<const Sql> conditions) { return chain(conditions, "OR", Binds::Or); }

Sql negation(const Sql& condition) {
  const bool is_exists = condition.binds == Binds::Predicate && condition.text.starts_with("EXISTS ");
  return {"NOT " + (is_exists ? condition.text : operand(condition, Binds::Atom)), Binds::Not};
}

std::vector<std::string> texts(std::span<const Sql> parts) {
  std::vector<std::string> all;
  all.reserve(parts.size());
  for (const Sql& part : parts) all.push_back(part.text);
  return all;
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

bool fits_on_a_line(std::string_view text) {
  size_t width = 0;
  bool in_anchor = false;
  for (const char c : text) {
    if (c == '\n' || c == mark::own_line) return false;
    in_anchor = in_anchor || c == mark::anchor_begin;
    if (!in_anchor && ++width > longest_run) return false;
    in_anchor = in_anchor && c != mark::anchor_end;
  }
  return true;
}

std::string hanging(std::string_view text) {
  std::string moved;
  moved.reserve(text.size());
  for (const char c : text) {
    moved += c;
    if (c == '\n') moved += "  ";
  }
  return moved;
}

std::string indented(std::string_view text) { return "  " + hanging(text); }

std::string clause(std::string_view head, std::span<const std::string> items) {
  std::string line = std::string(head) + " " + joined(items, ", ");
  return fits_on_a_line(line) ? line : std::string(head) + "\n" + indented(joined(items, ",\n"));
}

std::string bracketed(std::span<const std::string> items) {
  const std::string line = joined(items, ", ");
  return fits_on_a_line(line) ? "(" + line + ")" : "(\n" + indented(joined(items, ",\n")) + "\n)";
}

std::string nested(std::string_view query) {
  std::string line(query);
  std::ranges::replace(line, '\n', ' ');
  const bool is_simple = query.find("\n ") == std::string_view::npos && query.find("\nUNION") == std::string_view::npos;
  constexpr size_t keyword_room = 15;
  return is_simple && fits_on_a_line(line + std::string(keyword_room, ' ')) ? "(" + line + ")"
                                                                            : "(\n" + indented(query) + "\n)";
}

}  // namespace mergelint::transpile
