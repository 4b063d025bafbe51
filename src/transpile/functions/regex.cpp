#include "transpile/functions/regex.hpp"

#include <fmt/core.h>

#include <utility>

#include "dialect/function_facts.hpp"
#include "transpile/job.hpp"
#include "value/text_cursor.hpp"

namespace mergelint::transpile {
namespace {

constexpr std::pair<std::string_view, std::string_view> named_classes[] = {
    {"[:digit:]", "0-9"}, {"[:alpha:]", "A-Za-z"}, {"[:alnum:]", "0-9A-Za-z"},
    {"[:upper:]", "A-Z"}, {"[:lower:]", "a-z"},    {"[:space:]", "\\s"},
};

class Respeller {
 public:
  Respeller(std::string_view pattern, Dialect from, Dialect to, std::optional<int> only_group)
      : cursor_(pattern),
        to_(to),
        original_(function_facts(from)),
        engine_(function_facts(to)),
        only_group_(only_group) {}

  Regex write() {
    while (!cursor_.done()) {
      const std::string_view rest = cursor_.rest();
      switch (cursor_.take_bytes(1)[0]) {
        case '\\': escape(false); break;
        case '[': bracket(); break;
        case '(': group(); break;
        case '.': any_character(); break;
        default: plain(rest);
      }
    }
    return result_;
  }

 private:
  [[noreturn]] void differs(std::string_view part) const {
    refuse({}, "{} in a regular expression may mean something else on {}", part, to_);
  }

  bool both_like_perl() const { return original_.perl_expressions && engine_.perl_expressions; }

  void plain(std::string_view rest) {
    const char c = rest[0];
    const bool modifies = std::string_view("*+?}").find(c) != std::string_view::npos && rest.size() > 1;
    if (modifies && (rest[1] == '+' || (rest[1] == '?' && !both_like_perl()))) differs(rest.substr(0, 2));
    if (c == ')') --depth_;
    result_.has_choice |= c == '|';
    result_.has_outer_choice |= c == '|' && depth_ == 0;
    result_.text += c;
  }

  void any_character() {
    if (original_.posix_expressions == engine_.posix_expressions) {
      result_.text += '.';
      return;
    }
    if (!engine_.escapes_in_brackets) differs("`.`, which matches a line break here,");
    result_.text += original_.posix_expressions ? "[\\s\\S]" : "[^\\n]";
  }

  void group() {
    ++depth_;
    const bool captures = !cursor_.take("?:");
    if (cursor_.rest().starts_with('?')) differs("`(?`");
    if (captures) ++result_.groups;
    const bool is_kept = captures && only_group_.value_or(result_.groups) == result_.groups;
    if (!is_kept && !engine_.perl_expressions && !engine_.posix_expressions) differs("`(?:`");
    result_.text += is_kept ? "(" : "(?:";
  }

  void escape(bool in_brackets) {
    const std::string written = fmt::format("\\{}", cursor_.take_bytes(1));
    if (written.size() == 1) differs("a final backslash");
    if (written == R"(\z)" && original_.perl_expressions && !in_brackets) {
      result_.text += end_of_text(to_);
      return;
    }
    const char c = written[1];
    const bool is_class = std::string_view(in_brackets ? "dsw" : "dswDSW").find(c) != std::string_view::npos;
    const bool is_control = std::string_view("tnr").find(c) != std::string_view::npos &&
                            original_.escapes_in_brackets && engine_.escapes_in_brackets;
    const bool is_boundary = c == 'b' && !in_brackets && both_like_perl();
    if ((is_letter(c) || is_digit(c)) && !is_class && !is_control && !is_boundary) differs(written);
    if (!in_brackets || engine_.escapes_in_brackets) {
      result_.text += written;
    } else if (is_class) {
      result_.text += c == 'd' ? "0-9" : c == 's' ? "[:space:]" : "0-9A-Za-z_";
    } else if (std::string_view("]^-[").find(c) == std::string_view::npos) {
      result_.text += c;
    } else {
      differs(written);
    }
  }

  void named_class() {
    for (const auto& [name, members] : named_classes) {
      if (!cursor_.take(name)) continue;
      result_.text += engine_.dollar_groups ? members : name;
      return;
    }
    differs("this class of characters");
  }

  void bracket() {
    if (original_.escapes_in_brackets && engine_.escapes_in_brackets && cursor_.rest().starts_with(R"(\s\S])")) {
      result_.text.append("[").append(cursor_.take_bytes(5));
      return;
    }
    result_.text += cursor_.take("^") ? "[^" : "[";
    if (cursor_.rest().starts_with(']')) differs("`[]`");
    while (!cursor_.take("]")) {
      // The engines of Java, which write $1, have no named classes, but nest and intersect their own.
      if (cursor_.done() || cursor_.rest().starts_with("&&")) differs("this list of characters");
      if (cursor_.rest().starts_with('[')) {
        if (original_.dollar_groups) differs("a nested list of characters");
        named_class();
      } else if (!cursor_.take("\\")) {
        result_.text += cursor_.take_bytes(1);
      } else if (original_.escapes_in_brackets) {
        escape(true);
      } else {
        result_.text += engine_.escapes_in_brackets ? "\\\\" : "\\";
      }
    }
    result_.text += ']';
  }

  TextCursor cursor_;
  Dialect to_;
  const FunctionFacts& original_;
  const FunctionFacts& engine_;
  std::optional<int> only_group_;
  Regex result_;
  int depth_ = 0;
};

char group_marker(Dialect dialect) { return function_facts(dialect).dollar_groups ? '$' : '\\'; }

}  // namespace

Regex respell_regex(std::string_view pattern, Dialect from, Dialect to, std::optional<int> only_group) {
  return Respeller(pattern, from, to, only_group).write();
}

std::string_view end_of_text(Dialect dialect) { return function_facts(dialect).dollar_groups ? R"(\z)" : "$"; }

std::string group_reference(int group, Dialect dialect) {
  if (group < 1 || group > 9) refuse({}, "only the groups 1 to 9 can stand in a replacement that is translated");
  return fmt::format("{}{}", group_marker(dialect), group);
}

std::string respell_replacement(std::string_view replacement, Dialect from, Dialect to) {
  std::string result;
  for (size_t i = 0; i < replacement.size(); ++i) {
    char c = replacement[i];
    const char next = i + 1 < replacement.size() ? replacement[i + 1] : '\0';
    if (c == group_marker(from) && is_digit(next)) {
      // Some engines would read a second digit as part of the number.
      ++i;
      const bool runs_on = i + 1 < replacement.size() && is_digit(replacement[i + 1]);
      result += group_reference(runs_on ? -1 : next - '0', to);
      continue;
    }
    if (c == '\\' && (next == '\\' || next == group_marker(from))) {
      c = replacement[++i];
    } else if (c == '\\' || c == group_marker(from)) {
      refuse({}, "this replacement may mean something else on {}", to);
    }
    if (c == '\\' || c == group_marker(to)) result += '\\';
    result += c;
  }
  return result;
}

}  // namespace mergelint::transpile
