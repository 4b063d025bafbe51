#include "syntax/outline/merge_builders.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/fragment.hpp"
#include "text/ranges.hpp"

namespace mergelint::syntax {
namespace {

using Tokens = std::span<const HostToken>;

/// The index of the bracket that closes the one at `open`; else the last.
size_t closer_of(Tokens tokens, size_t open) {
  for (size_t at = open, depth = 0; at < tokens.size(); ++at) {
    depth += tokens[at].opens() ? 1 : 0;
    if (tokens[at].closes() && --depth == 0) return at;
  }
  return tokens.size() - 1;
}

/// The parts between the separators that stand outside all brackets.
std::vector<Tokens> split_at(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  for (size_t at = 0, begin = 0; at <= tokens.size(); ++at) {
    if (at < tokens.size() && tokens[at].opens()) at = closer_of(tokens, at);
    if (at < tokens.size() && !tokens[at].is(separator)) continue;
    if (at > begin) parts.push_back(tokens.subspan(begin, at - begin));
    begin = at + 1;
  }
  return parts;
}

bool is_enclosed(Tokens tokens, std::string_view opener) {
  return tokens.size() > 1 && tokens[0].is(opener) && closer_of(tokens, 0) == tokens.size() - 1;
}

Tokens inside(Tokens tokens) { return tokens.subspan(1, tokens.size() - 2); }

/// The items of a list or a dict that is written out; else none.
std::vector<Tokens> items_of(Tokens tokens, std::string_view opener) {
  return is_enclosed(tokens, opener) ? split_at(inside(tokens), ",") : std::vector<Tokens>();
}

/// One step of a chain such as `a.b(c).d`.
struct Step {
  Span name;
  std::vector<Tokens> arguments;

  bool is_one_of(std::string_view names) const { return is_listed(names, name.text()); }
  /// By its keyword, else by its position; empty if it is not given.
  Tokens argument(size_t position, std::string_view keywords) const {
    const auto is_named = [](Tokens each) { return each.size() > 2 && each[1].is("="); };
    for (const Tokens each : arguments) {
      if (is_named(each) && is_listed(keywords, each[0].span.text())) return each.subspan(2);
    }
    return position < arguments.size() && !is_named(arguments[position]) ? arguments[position] : Tokens();
  }
};

/// The chain that the tokens start with.
std::vector<Step> chain_of(Tokens tokens) {
  std::vector<Step> steps;
  while (is_enclosed(tokens, "(")) tokens = inside(tokens);
  for (size_t at = 0; at < tokens.size() && tokens[at].kind == HostToken::Kind::Name; ++at) {
    Step& step = steps.emplace_back(Step{tokens[at++].span});
    if (at < tokens.size() && tokens[at].is("(")) {
      const size_t end = std::max(closer_of(tokens, at), at + 1);
      step.arguments = split_at(tokens.subspan(at + 1, end - at - 1), ",");
      at = end + 1;
    }
    if (at >= tokens.size() || !tokens[at].is(".")) break;
  }
  return steps;
}

/// Empty unless the chain is all of the expression.
std::vector<Step> whole_chain_of(Tokens tokens) {
  while (is_enclosed(tokens, "(")) tokens = inside(tokens);
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is("(")) {
      at = std::max(closer_of(tokens, at), at);
    } else if (at > 0 && !tokens[at].is(".") && !tokens[at - 1].is(".")) {
      return {};
    }
  }
  return chain_of(tokens);
}

/// Where the chain begins whose step is at `step`.
size_t chain_start(Tokens tokens, size_t step) {
  while (step > 1 && tokens[step - 1].is(".")) {
    step -= 2;
    for (size_t depth = 0; step > 0 && (depth > 0 || tokens[step].closes()); --step) {
      depth += tokens[step].closes() ? 1 : 0;
      depth -= tokens[step].opens() ? 1 : 0;
    }
  }
  return step;
}

bool is_text(Tokens tokens) {
  return !tokens.empty() &&
         std::ranges::all_of(tokens, [](const HostToken& each) { return each.kind == HostToken::Kind::String; });
}

/// Lower case, without underscores: Delta's and Snowpark's names of clauses then agree.
std::string plain_step(Span name) {
  std::string text = to_lower(name.text());
  std::erase(text, '_');
  return text;
}

class MergeWriter {
 public:
  MergeWriter(Tokens tokens, size_t call) : tokens_(tokens), call_(call), at_(tokens[call].span) {}

  std::optional<BuiltMerge> write() {
    const std::vector<Step> steps = chain_of(tokens_.subspan(call_));
    if (at_.text() == "mergeInto") return write_merge_into(steps);
    const Tokens listed = steps[0].argument(2, "clauses");
    const auto is_clause = [](const Step& step) { return plain_step(step.name).starts_with("when"); };
    const auto names_clause = [](const HostToken& each) { return plain_step(each.span).ends_with("matched"); };
    is_snowpark_ = std::ranges::none_of(steps, is_clause);
    const bool may_go_on =
        steps[0].arguments.size() >= 2 &&
        std::ranges::any_of(tokens_, [](const HostToken& each) { return each.is_name("DeltaTable"); }) &&
        !alias_in(receiver()).empty();
    if (is_snowpark_ && std::ranges::none_of(listed, names_clause) && !may_go_on && !has_join_expression(steps[0]))
      return std::nullopt;

    write_sides(steps[0]);
    add_on_and_clauses(steps, "condition predicate join_expr");
    // Until a builder is executed, later statements may add to it.
    if (is_snowpark_ ? !is_enclosed(listed, "[") : steps.back().name.text() != "execute")
      give_up("its list of clauses");
    for (const Tokens clause : items_of(is_snowpark_ ? listed : Tokens(), "[")) {
      const std::vector<Step> parts = chain_of(clause);
      if (parts.size() < 2 || !is_clause(parts[parts.size() - 2])) {
        give_up("a clause");
      } else {
        add_clause(parts[parts.size() - 2], parts.back());
      }
    }
    return BuiltMerge{at_, sql_.finish(), std::move(unreadable_)};
  }

 private:
  /// Delta's Python has one call for each clause. Its Scala, and Spark, have one for the condition and one for the
  /// action.
  void add_on_and_clauses(const std::vector<Step>& steps, std::string_view condition_keywords) {
    add(" ON ");
    if (!add_expression(steps[0].argument(1, condition_keywords))) give_up("its ON condition");
    for (size_t at = 1; at < steps.size(); ++at) {
      const std::string kind = plain_step(steps[at].name);
      if (is_listed("whenmatched whennotmatched whennotmatchedbysource", kind) && at + 1 < steps.size()) {
        add_clause(steps[at], steps[at + 1]);
      } else if (kind.starts_with("when")) {
        add_clause(steps[at], steps[at]);
      }
    }
  }

  /// Spark's own builder starts from the source.
  BuiltMerge write_merge_into(const std::vector<Step>& steps) {
    const bool evolves =
        std::ranges::any_of(steps, [](const Step& step) { return step.is_one_of("withSchemaEvolution"); });
    add(evolves ? "MERGE WITH SCHEMA EVOLUTION INTO " : "MERGE INTO ");
    add_table(steps[0].argument(0, "table"), {});
    add(" USING ");
    add_placeholder(receiver_start());
    add_alias(receiver(), {});
    add_on_and_clauses(steps, "condition");
    if (steps.back().name.text() != "merge") give_up("its list of clauses");
    return {at_, sql_.finish(), std::move(unreadable_)};
  }

  /// Snowpark's call has a comparison of columns where pandas' has a keyword or a string.
  static bool has_join_expression(const Step& call) {
    const Tokens second = call.argument(1, "join_expr");
    return call.arguments.size() == 3 &&
           std::ranges::any_of(second, [](const HostToken& each) { return each.is("=="); });
  }

  void add(std::string_view sql) { sql_.generate(sql, at_); }
  void give_up(std::string_view part) {
    if (unreadable_.empty()) unreadable_ = std::string(part) + " is assembled at run time";
  }

  void add_text(Tokens strings) {
    Concatenation text;
    for (const HostToken& each : strings) add_string(each, HostLanguage::Python, text);
    text.formatted = true;
    sql_.splice(joined_text(text)->whole());
  }

  void add_placeholder(Tokens tokens) {
    const Span code = tokens.empty() ? at_ : tokens.front().span.through(tokens.back().span);
    sql_.splice(joined_text({.parts = {{{code}, true}}})->whole());
  }

  /// A name that is no string becomes a placeholder, which is called after `otherwise` if there is no name at all.
  void add_table(Tokens name, Tokens otherwise) {
    if (is_text(name)) return add_text(name);
    add_placeholder(name.empty() ? otherwise : name);
  }

  /// The chain, after that of the last assignment to the variable that it starts with.
  std::vector<Step> resolved(Tokens expression) const {
    std::vector<Step> steps = chain_of(expression);
    for (size_t at = call_; !steps.empty() && at-- > 0;) {
      if (tokens_[at].indent < 0 || !tokens_[at].is_name(steps[0].name.text()) || !tokens_[at + 1].is("=")) continue;
      const size_t start = at + 2 + (tokens_[at + 2].is("(") ? 1 : 0);
      const std::vector<Step> earlier = chain_of(tokens_.subspan(start, std::max(call_, start) - start));
      steps.insert(steps.begin() + 1, earlier.begin(), earlier.end());
      break;
    }
    return steps;
  }

  Tokens receiver_start() const { return tokens_.subspan(chain_start(tokens_, call_), 1); }

  std::vector<Step> receiver() const {
    const size_t start = chain_start(tokens_, call_);
    return resolved(tokens_.subspan(start, call_ - 1 - start));
  }

  static Tokens alias_in(const std::vector<Step>& steps) {
    Tokens last;
    for (const Step& step : steps) {
      if (step.is_one_of("alias as") && is_text(step.argument(0, ""))) last = step.argument(0, "");
    }
    return last;
  }

  /// Snowpark names a side's columns through its variable.
  void add_alias(const std::vector<Step>& steps, Tokens keyword) {
    if (const Tokens alias = is_text(keyword) ? keyword : alias_in(steps); !alias.empty() && !is_snowpark_) {
      add(" AS ");
      add_text(alias);
    } else if (is_snowpark_ && !steps.empty()) {
      frames_.push_back(steps[0].name.text());
      add(" AS ");
      sql_.copy_locked(steps[0].name);
    }
  }

  void write_sides(const Step& call) {
    const std::vector<Step> target = receiver();
    const auto opened = std::ranges::find_if(target, [](const Step& step) { return step.is_one_of("forName table"); });
    const Tokens name = opened == target.end()
                            ? Tokens()
                            : opened->argument(opened->name.text() == "table" ? 0 : 1, "tableOrViewName name");
    add("MERGE INTO ");
    add_table(name, receiver_start());
    add_alias(target, call.argument(SIZE_MAX, "target_alias"));
    const Tokens source = call.argument(0, "source");
    add(" USING ");
    add_placeholder(source.first(std::min<size_t>(source.size(), 1)));
    add_alias(resolved(source), call.argument(SIZE_MAX, "source_alias"));
  }

  /// False if it is neither SQL in a string nor made of columns, comparisons, `&` and `|`.
  bool add_expression(Tokens tokens) {
    while (is_enclosed(tokens, "(")) tokens = inside(tokens);
    if (tokens.size() == 1 && tokens[0].kind == HostToken::Kind::Name)
      tokens = assigned_text(tokens[0]).value_or(tokens);
    constexpr std::pair<std::string_view, std::string_view> operators[] = {
        {"==", " = "}, {"!=", " <> "}, {"<=", " <= "}, {">=", " >= "},
        {"<", " < "},  {">", " > "},   {"|", " OR "},  {"&", " AND "}};
    for (const auto& [python, sql] : operators) {
      const std::vector<Tokens> operands = split_at(tokens, python);
      if (operands.size() < 2) continue;
      bool is_whole = true;
      add("(");
      for (const Tokens& operand : operands) {
        if (&operand != operands.data()) add(sql);
        is_whole = add_operand(operand) && is_whole;
      }
      add(")");
      return is_whole;
    }
    if (const std::optional<bool> is_whole = add_null_safe_test(tokens)) return *is_whole;
    if (is_text(tokens) && !is_snowpark_) {
      add_text(tokens);
      return true;
    }
    return add_column(tokens) || add_value(tokens);
  }

  /// Beside a column, a string is a value.
  bool add_operand(Tokens tokens) { return is_text(tokens) ? add_value(tokens) : add_expression(tokens); }

  /// `a.eqNullSafe(b)`, which Snowpark also calls equal_null. Nullopt for anything else.
  std::optional<bool> add_null_safe_test(Tokens tokens) {
    for (size_t at = 1; at + 2 < tokens.size(); ++at) {
      if (tokens[at - 1].opens()) at = closer_of(tokens, at - 1) + 1;
      if (at + 2 >= tokens.size() || !tokens[at].is(".") ||
          !is_listed("eqNullSafe equal_null", tokens[at + 1].span.text()) || !is_enclosed(tokens.subspan(at + 2), "("))
        continue;
      add("(");
      const bool has_left = add_expression(tokens.first(at));
      add(" IS NOT DISTINCT FROM ");
      const bool has_right = add_operand(inside(tokens.subspan(at + 2)));
      add(")");
      return has_left && has_right;
    }
    return std::nullopt;
  }

  /// The string that the variable is given, if nothing else is ever assigned to it.
  std::optional<Tokens> assigned_text(const HostToken& name) const {
    std::optional<Tokens> found;
    for (size_t at = 0; at + 3 < tokens_.size(); ++at) {
      if (tokens_[at].indent < 0 || !tokens_[at].is_name(name.span.text()) ||
          !(tokens_[at + 1].is("=") || tokens_[at + 1].is("+=")))
        continue;
      if (found || !tokens_[at + 1].is("=") || !is_text(tokens_.subspan(at + 2, 1)) || tokens_[at + 3].indent < 0)
        return std::nullopt;
      found = tokens_.subspan(at + 2, 1);
    }
    return found;
  }

  bool add_column(Tokens tokens) {
    const bool is_of_frame = tokens.size() > 2 && std::ranges::count(frames_, tokens[0].span.text()) > 0;
    const std::vector<Step> steps = whole_chain_of(tokens);
    const bool is_call = !steps.empty() && steps.back().is_one_of("col column expr") && tokens.back().is(")");
    Tokens name = is_call ? steps.back().argument(0, "") : Tokens();
    if (is_of_frame && is_enclosed(tokens.subspan(1), "[")) name = inside(tokens.subspan(1));
    const bool is_attribute = is_of_frame && tokens.size() == 3 && tokens[1].is(".");
    if (!is_text(name) && !is_attribute) return false;
    if (is_of_frame) {
      sql_.copy_locked(tokens[0].span);
      add(".");
    }
    if (is_attribute) sql_.copy_locked(tokens[2].span);
    if (!is_attribute) add_text(name);
    return true;
  }

  /// False unless it is a constant. One that `lit` takes from a variable stands as a parameter.
  bool add_value(Tokens tokens) {
    const std::vector<Step> steps = whole_chain_of(tokens);
    if (!steps.empty() && steps.back().name.text() == "lit") {
      if (!add_value(steps.back().argument(0, ""))) add("?");
      return true;
    }
    if (tokens.size() != 1) return false;
    const std::string_view text = tokens[0].span.text();
    if (is_text(tokens)) {
      const std::string_view content = tokens[0].quoted(HostLanguage::Python).inside.text();
      const bool is_plain = !tokens[0].interpolates() && content.find_first_of("'\\") == std::string_view::npos;
      add(is_plain ? "'" + std::string(content) + "'" : "?");
      return true;
    }
    const bool is_constant = is_digit(text[0]) || is_listed("True False None", text);
    if (is_constant) add(text == "None" ? "NULL" : text);
    return is_constant;
  }

  void add_written(Tokens value) {
    const std::vector<Step> steps = whole_chain_of(value);
    const bool is_clock = !steps.empty() && steps.back().is_one_of("current_timestamp current_date");
    const auto is_operator = [](const HostToken& each) {
      return each.kind == HostToken::Kind::Symbol && !each.opens() && !each.closes() && !each.is(".");
    };
    if (is_clock) {
      sql_.copy_locked(steps.back().name);
    } else if (std::ranges::any_of(value, is_operator) || !add_expression(value)) {
      add_placeholder(value);
    }
  }

  /// `when` has the condition, and `then` the values. They may be one call.
  void add_clause(const Step& when, const Step& then) {
    const std::string kind = plain_step(when.name) + (&when == &then ? "" : plain_step(then.name));
    const Span outer = std::exchange(at_, when.name);
    const auto says = [&](std::string_view word) { return kind.find(word) != std::string_view::npos; };
    const bool has_values = !says("delete") && !kind.ends_with("all");
    const bool is_first = is_snowpark_ || !is_enclosed(when.argument(0, ""), "{");
    add(says("bysource") ? " WHEN NOT MATCHED BY SOURCE" : says("not") ? " WHEN NOT MATCHED" : " WHEN MATCHED");
    if (const Tokens guard = when.argument(is_first ? 0 : SIZE_MAX, "condition predicate");
        !guard.empty() && !guard[0].is_name("None")) {
      add(" AND (");
      if (!add_expression(guard)) give_up("a clause's condition");
      add(")");
    }
    add(says("delete") ? " THEN DELETE" : says("update") ? " THEN UPDATE SET " : " THEN INSERT ");
    if (has_values) {
      add_values(then.argument(&when != &then || !is_first ? 0 : 1, "set values updates assignments"), says("update"));
    } else if (!says("delete")) {
      add("*");
    }
    at_ = outer;
  }

  void add_values(Tokens dict, bool updates) {
    const auto pairs = transformed(items_of(dict, "{"), [](Tokens item) { return split_at(item, ":"); });
    const auto is_plain = [](const std::vector<Tokens>& pair) { return pair.size() == 2 && is_text(pair[0]); };
    const bool is_listed_out = !pairs.empty() && std::ranges::all_of(pairs, is_plain);
    const auto add_all = [&](bool names, bool values) {
      if (!is_listed_out) return add_placeholder(dict.first(std::min<size_t>(dict.size(), 3)));
      for (const std::vector<Tokens>& pair : pairs) {
        if (&pair != pairs.data()) add(", ");
        if (names) add_text(pair[0]);
        if (names && values) add(" = ");
        if (values) add_written(pair[1]);
      }
    };
    if (updates) {
      add_all(true, true);
      if (!is_listed_out) add(" = ?");
      return;
    }
    add("(");
    add_all(true, false);
    add(") VALUES (");
    add_all(false, true);
    add(")");
  }

  Tokens tokens_;
  size_t call_;
  /// What new text stands for.
  Span at_;
  bool is_snowpark_ = false;
  /// The variables of the two sides.
  std::vector<std::string_view> frames_;
  FragmentBuilder sql_;
  std::string unreadable_;
};

}  // namespace

std::vector<BuiltMerge> built_merges(Tokens tokens) {
  std::vector<BuiltMerge> found;
  for (size_t at = 2; at + 1 < tokens.size(); ++at) {
    if (!(tokens[at].is_name("merge") || tokens[at].is_name("mergeInto")) || !tokens[at - 1].is(".") ||
        !tokens[at + 1].is("("))
      continue;
    if (std::optional<BuiltMerge> merge = MergeWriter(tokens, at).write()) found.push_back(std::move(*merge));
  }
  return found;
}

}  // namespace mergelint::syntax
