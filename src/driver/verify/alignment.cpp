#include "driver/verify/alignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "dialect/execution.hpp"
#include "dialect/word_list.hpp"
#include "driver/verify/steering.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/effects.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "verify/compare/blind_spots.hpp"

namespace mergelint::driver {

namespace {

using Kind = syntax::StatementKind;

bool is_notice(const syntax::FoundStatement& found, Dialect dialect) {
  return equals_ignoring_case(found.keyword.text(), "raise") && !syntax::may_stop(found, dialect);
}

/// The statements of a script that can change anything, from `begin` to before `end`.
struct Range {
  explicit Range(const script::Script& of) : script(of) {
    // A jump between two statements may keep the second from undoing what the first did.
    std::vector<size_t> jumps;
    for (size_t i = 0; i < of.statements().size(); ++i) {
      const syntax::FoundStatement& found = of.statements()[i];
      if (found.kind == Kind::Harmless && steers(found) && !is_notice(found, of.dialect())) jumps.push_back(i);
      if (found.kind == Kind::Harmless || found.kind == Kind::Routine) continue;
      if (!indexes.empty() && of.routine_of(indexes.back()) == of.routine_of(i))
        std::ranges::copy(jumps, std::back_inserter(indexes));
      jumps.clear();
      indexes.push_back(i);
    }
    end = indexes.size();
  }

  explicit Range(const Excerpt& of)
      : script(of.script), indexes(of.statements), end(indexes.size()), changed(of.changed) {}

  bool empty() const { return begin == end; }
  const syntax::FoundStatement& at(size_t position) const { return script.statements()[indexes[position]]; }
  template <class Node>
  const Node* node(size_t position) const {
    return script.try_parse_as<Node>(indexes[position]);
  }

  const script::Script& script;
  std::vector<size_t> indexes;
  size_t begin = 0;
  size_t end = 0;
  std::set<size_t> changed;
  /// By name, the views and USEs in its set-up that the other script does not have at the same point.
  std::map<std::string, std::vector<Span>> own_names;
};

bool reads_table(const ast::Query& query) {
  const auto* select = std::get_if<ast::Select>(&query.body);
  if (!select) return !std::holds_alternative<ast::Values>(query.body);
  return select->from && !std::holds_alternative<ast::TableFunction>(select->from->node);
}

/// Whether the first statement fills a temporary table from other tables. That is part of the load, not set-up.
bool stages_rows(const Range& range) {
  const auto* create = range.empty() ? nullptr : range.node<ast::CreateTable>(range.begin);
  return create && create->mode.temporary && create->query && reads_table(*create->query);
}

bool only_defines(const Range& range) {
  if (range.empty()) return false;
  if (const auto* create = range.node<ast::CreateTable>(range.begin)) {
    return !create->query && create->clone.empty() && !create->mode.temporary;
  }
  const Kind kind = range.at(range.begin).kind;
  if (kind == Kind::Drop && range.begin + 1 < range.end) return range.at(range.begin + 1).kind == Kind::CreateTable;
  return kind == Kind::CreateView || kind == Kind::CreateStream || kind == Kind::CreateSequence ||
         kind == Kind::AlterTable || kind == Kind::Use;
}

bool inserts_literals(const Range& range) {
  const auto* insert = range.empty() ? nullptr : range.node<ast::Insert>(range.begin);
  return insert && insert->rows && !reads_table(*insert->rows);
}

bool same_statement(const Range& a, size_t in_a, const Range& b, size_t in_b) {
  if (a.changed.contains(a.indexes[in_a]) || b.changed.contains(b.indexes[in_b])) return false;
  return a.at(in_a).kind == b.at(in_b).kind && same_text(a.at(in_a).span, b.at(in_b).span, a.script.dialect());
}

bool same_front(const Range& a, const Range& b) {
  return !a.empty() && !b.empty() && same_statement(a, a.begin, b, b.begin);
}

bool reads_rows(const Range& range) {
  if (const auto* insert = range.node<ast::Insert>(range.begin)) return insert->rows && reads_table(*insert->rows);
  if (const auto* create = range.node<ast::CreateTable>(range.begin))
    return create->query && reads_table(*create->query);
  const Kind kind = range.at(range.begin).kind;
  return kind == Kind::Update || kind == Kind::Delete;
}

/// Where the scripts first define a name differently, after which equal statements may behave differently.
Span names_diverge(const Range& a, const Range& b) {
  const auto same = [&](Span x, Span y) { return same_text(x, y, a.script.dialect()); };
  for (const auto& [name, spans] : b.own_names) {
    const auto other = a.own_names.find(name);
    if (other != a.own_names.end() && !std::ranges::equal(other->second, spans, same)) return spans.back();
  }
  return {};
}

void skip_alone(Range& range) {
  const syntax::FoundStatement& found = range.at(range.begin++);
  if (found.kind == Kind::Use) range.own_names[""].push_back(found.span);
  if (found.kind == Kind::CreateView && !found.objects.empty() && !found.objects[0].empty())
    range.own_names[found.objects[0].last().key].push_back(found.span);
}

void skip_setup(Range& a, Range& b) {
  // Sample INSERTs are set-up even if they differ, when the dialects differ or only one script has any set-up.
  const bool independent = a.script.dialect() != b.script.dialect() || only_defines(a) != only_defines(b);
  const auto skips = [&](const Range& range) {
    return only_defines(range) || (independent && range.begin > 0 && inserts_literals(range));
  };
  while (true) {
    const bool is_last = a.begin + 1 == a.end && b.begin + 1 == b.end;
    if (same_front(a, b) && a.at(a.begin).kind != Kind::Merge && !stages_rows(a) && !is_last &&
        !(reads_rows(a) && names_diverge(a, b))) {
      ++a.begin;
      ++b.begin;
    } else if (skips(a) && a.begin + 1 < a.end) {
      skip_alone(a);
    } else if (skips(b) && b.begin + 1 < b.end) {
      skip_alone(b);
    } else {
      return;
    }
  }
}

bool sets_only_known_parameters(const ast::Set& set, Dialect dialect) {
  return std::ranges::all_of(set.items, [&](const ast::Set::Item& item) {
    return item.name == duplicate_policy(dialect).setting || item.name == "query_tag" || item.name == "nocount";
  });
}

/// Whether the transaction statement has no option that matters to a lone session, such as READ ONLY or AND CHAIN.
bool is_plain_transaction(const ast::Statement* statement) {
  return statement != nullptr && std::ranges::all_of(statement->unparsed, [](const ast::Unparsed& part) {
           return part.bearing == ast::Unparsed::Bearing::Hint;
         });
}

/// `SELECT @a = b`, which the tree holds as a comparison.
bool sets_variable(const ast::SelectItem& item) {
  const auto* test = item.value->as<ast::Compare>();
  return test != nullptr && test->op == ast::CompareOp::Equal && test->left->as<ast::Parameter>() != nullptr &&
         item.span.text().starts_with('@');
}

bool can_run(const Range& range, size_t position) {
  const Kind kind = range.at(position).kind;
  if (kind == Kind::Transaction && !is_plain_transaction(range.script.try_parse(range.indexes[position]))) return false;
  if (kind == Kind::CreateStream || kind == Kind::AlterTable || !syntax::is_parsed(kind)) return false;
  if (const auto* create = range.node<ast::CreateTable>(position)) return create->clone.empty();
  if (const auto* truncate = range.node<ast::Truncate>(position)) return truncate->tables.size() == 1;
  if (const auto* set = range.node<ast::Set>(position)) {
    return !set->session_parameter || sets_only_known_parameters(*set, range.script.dialect());
  }
  if (const auto* query = range.node<ast::QueryPtr>(position)) {
    const auto* select = std::get_if<ast::Select>(&(*query)->body);
    return !select || (select->into.empty() && std::ranges::none_of(select->items, sets_variable));
  }
  return range.script.try_parse(range.indexes[position]) != nullptr;
}

/// The first statement that cannot be run, or that is under other control flow than the first.
std::optional<verify::Doubt> obstacle_in(const Range& range) {
  for (size_t position = range.begin; position < range.end; ++position) {
    const Span span = range.at(position).span;
    if (!can_run(range, position)) {
      // Let a syntax error throw, since its message says more.
      if (syntax::is_parsed(range.at(position).kind)) range.script.parse(range.indexes[position]);
      return verify::doubt_at(span, "{} cannot be run here");
    }
    const auto control = [&](size_t at) {
      using enum syntax::Scope::Kind;
      return scope_around(range.script, range.indexes[at], {Procedure, Task, Branch, Loop});
    };
    if (control(position) != control(range.begin))
      return verify::doubt_at(span, "{} is in another routine, branch or loop than the statements before it");
  }
  return std::nullopt;
}

std::optional<verify::Doubt> obstacle_in(const Range& a, const Range& b) {
  try {
    const std::optional<verify::Doubt> found = obstacle_in(a);
    return found ? found : obstacle_in(b);
  } catch (const SqlError& error) {
    return verify::Doubt{error.what(), error.span};
  }
}

bool same_back(const Range& a, const Range& b) {
  return !a.empty() && !b.empty() && same_statement(a, a.end - 1, b, b.end - 1);
}

/// Drops the statements that both scripts end with, then those they begin with, until the rest can be run.
void narrow(Range& a, Range& b) {
  const auto keeps = [&] { return a.end - a.begin == 1 && b.end - b.begin == 1; };
  while (same_back(a, b) && !keeps() && obstacle_in(a, b)) {
    --a.end;
    --b.end;
  }
  while (same_front(a, b) && !keeps() && obstacle_in(a, b)) {
    ++a.begin;
    ++b.begin;
  }
}

/// The variables that a statement sets, or the temporary table that it makes, in lower case. A comparison does not look
/// at these, unless the table is the script's final result.
std::vector<std::string> passing_names(const Range& range, size_t position) {
  std::vector<std::string> names;
  if (const auto* set = range.node<ast::Set>(position); set && !set->session_parameter) {
    for (const ast::Set::Item& item : set->items) names.push_back(item.name);
  }
  const auto* create = range.node<ast::CreateTable>(position);
  if (create && create->mode.temporary && position + 1 < range.end) names.push_back(to_lower(create->name.last().text));
  return names;
}

/// Finds a variable or temporary table that the compared statements, from `first` on, set and later ones may read.
std::optional<verify::Doubt> value_handed_on(const Range& range, size_t first) {
  std::string rest;
  for (size_t position = range.end; position < range.indexes.size(); ++position) {
    if (range.at(position).kind != Kind::Drop) rest += to_lower(range.at(position).span.text());
  }
  for (size_t position = first; position < range.end; ++position) {
    for (const std::string& name : passing_names(range, position)) {
      if (rest.find(name) == std::string::npos) continue;
      return verify::Doubt{fmt::format("{} may differ, and what reads it later could not be run", name),
                           range.at(position).span};
    }
  }
  return std::nullopt;
}

/// Why the statements that were left out of the comparison may behave differently, if they may.
std::optional<verify::Doubt> doubt_of_rest(const Range& a, const Range& b) {
  if (const Span span = names_diverge(a, b))
    return verify::Doubt{"the scripts differ here, and not all that may depend on it could be run", span};
  size_t shared = 0;
  while (a.begin + shared < a.end && b.begin + shared < b.end &&
         same_statement(a, a.begin + shared, b, b.begin + shared)) {
    ++shared;
  }
  const std::optional<verify::Doubt> found = value_handed_on(a, a.begin + shared);
  return found ? found : value_handed_on(b, b.begin + shared);
}

Roles roles_of(const Range& range, size_t setup_end) {
  Roles roles{.setup_end =
                  setup_end < range.indexes.size() ? range.indexes[setup_end] : range.script.statements().size()};
  roles.compared.assign(range.indexes.begin() + static_cast<ptrdiff_t>(range.begin),
                        range.indexes.begin() + static_cast<ptrdiff_t>(range.end));
  return roles;
}

Alignment align_rest(Range& a, Range& b) {
  const std::array<size_t, 2> setup_ends{a.begin, b.begin};
  Alignment alignment{.narrowed = obstacle_in(a, b).has_value()};
  if (alignment.narrowed) {
    narrow(a, b);
    alignment.obstacle = obstacle_in(a, b);
    if (!alignment.obstacle) alignment.doubt_of_rest = doubt_of_rest(a, b);
  }
  alignment.sides = {roles_of(a, setup_ends[0]), roles_of(b, setup_ends[1])};
  return alignment;
}

}  // namespace

size_t scope_around(const script::Script& script, size_t index, std::initializer_list<syntax::Scope::Kind> kinds) {
  const std::vector<syntax::Scope>& scopes = script.outline().scopes;
  size_t scope = script.statements()[index].scope;
  while (scope != 0 && std::ranges::count(kinds, scopes[scope].kind) == 0) scope = scopes[scope].parent;
  return scope;
}

bool same_text(Span a, Span b, Dialect dialect) {
  if (a.text() == b.text()) return true;
  const std::vector<syntax::Token> ours = syntax::scan(a, dialect);
  const std::vector<syntax::Token> theirs = syntax::scan(b, dialect);
  if (ours.size() != theirs.size()) return false;
  bool in_path = false;
  std::string_view before;
  for (size_t i = 0; i < ours.size(); ++i) {
    const std::string_view text = ours[i].span.text();
    const bool is_key = in_path && (before == ":" || before == ".");
    const bool folds = ours[i].kind == syntax::TokenKind::Word && !is_key && !ours[i].placeholder;
    const std::string_view other = theirs[i].span.text();
    if (ours[i].kind != theirs[i].kind || !(folds ? equals_ignoring_case(text, other) : text == other)) return false;
    in_path = (in_path && !folds) || text == "]" || (text.starts_with(':') && text != "::");
    before = text;
  }
  return true;
}

Alignment align(const script::Script& before, const script::Script& after) {
  Range a(before);
  Range b(after);
  skip_setup(a, b);
  return align_rest(a, b);
}

Alignment align(const Excerpt& before, const Excerpt& after) {
  Range a(before);
  Range b(after);
  return align_rest(a, b);
}

bool only_sets_up(const script::Script& script, size_t index) {
  const Range range(Excerpt{script, {index}});
  return only_defines(range) || inserts_literals(range);
}

}  // namespace mergelint::driver
