#include "driver/verify/surroundings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dialect/binding.hpp"
#include "dialect/word_list.hpp"
#include "driver/verify/body.hpp"
#include "driver/verify/declarations.hpp"
#include "syntax/ast/ast.hpp"

namespace mergelint::driver {
namespace {

using syntax::Scope;

bool is_control(const Scope& scope) { return scope.kind == Scope::Kind::Branch || scope.kind == Scope::Kind::Loop; }

/// The innermost branch or loop around a statement; 0 for none.
size_t control_around(const script::Script& script, size_t index) {
  return scope_around(script, index, {Scope::Kind::Branch, Scope::Kind::Loop});
}

struct ControlFlow {
  /// The header of each branch and loop, in order.
  std::vector<Span> headers;
  /// For each statement under one of them, which one. The compared statements together have one entry.
  std::vector<size_t> places;
};

ControlFlow control_flow_of(const script::Script& script, const Roles& roles) {
  ControlFlow flow;
  const std::vector<Scope>& scopes = script.outline().scopes;
  std::vector<size_t> numbers(scopes.size());
  for (size_t scope = 0; scope < scopes.size(); ++scope) {
    if (!is_control(scopes[scope]) || !scopes[scope].header) continue;
    flow.headers.push_back(scopes[scope].header);
    numbers[scope] = flow.headers.size();
  }
  for (size_t index = 0; index < script.statements().size(); ++index) {
    const bool follows_compared = std::ranges::binary_search(roles.compared, index) && index != roles.compared[0];
    if (follows_compared || script.statements()[index].kind == syntax::StatementKind::Harmless) continue;
    if (const size_t number = numbers[control_around(script, index)]) flow.places.push_back(number);
  }
  return flow;
}

constexpr const char* other_control_flow = "the scripts differ in their branches or loops, which are not run";

/// Whether the compared statements stand outside any routine. They may have been taken out of one, whose control flow
/// then does not count against them.
bool is_extract(const script::Script& script, const Roles& roles) {
  return std::ranges::none_of(roles.compared, [&](size_t index) { return script.routine_of(index) != 0; });
}

/// For each statement from `first` on that reads or writes rows, how many handlers would catch its failure.
std::vector<size_t> handlers_from(const script::Script& script, size_t first) {
  const std::vector<Scope>& scopes = script.outline().scopes;
  std::vector<size_t> guarded;
  for (size_t scope = 1; scope < scopes.size(); ++scope) {
    if (!scopes[scope].handler) continue;
    // WHEN stands in the block that it guards, and CATCH after it.
    size_t block = scopes[scope].header ? scopes[scope].parent : scope - 1;
    while (!scopes[scope].header && block > 0 && scopes[block].parent != scopes[scope].parent) --block;
    guarded.push_back(block);
  }
  std::vector<size_t> counts;
  for (size_t index = first; index < script.statements().size(); ++index) {
    const syntax::FoundStatement& found = script.statements()[index];
    const auto guards = [&](size_t block) { return script.encloses(block, found.scope); };
    if (found.kind <= syntax::StatementKind::Truncate)
      counts.push_back(static_cast<size_t>(std::ranges::count_if(guarded, guards)));
  }
  return counts;
}

bool are_handled_alike(const script::Script& before, const script::Script& after, const std::array<Roles, 2>& roles) {
  if (is_extract(before, roles[0]) != is_extract(after, roles[1])) return true;
  std::array counts{handlers_from(before, 0), handlers_from(after, 0)};
  if (counts[0].size() != counts[1].size()) {
    counts = {handlers_from(before, roles[0].setup_end), handlers_from(after, roles[1].setup_end)};
    for (std::vector<size_t>& each : counts) each.erase(std::ranges::unique(each).begin(), each.end());
  }
  return counts[0] == counts[1] || counts[0].empty() || counts[1].empty();
}

/// Finds a branch or loop around a compared statement, where the other script has none.
std::optional<verify::Doubt> newly_controlled(const script::Script& script, const Roles& roles,
                                              const script::Script& other, const Roles& others) {
  for (const size_t index : roles.compared) {
    const Span header = script.outline().scopes[control_around(script, index)].header;
    if (header && !(is_extract(other, others) && script.routine_of(index) != 0))
      return verify::Doubt{other_control_flow, header};
  }
  return std::nullopt;
}

/// The words around the compared statements, but for those that only make a block of them or quote them.
std::vector<std::string> telling_words(const project::Document& document, const Roles& roles) {
  constexpr std::string_view framing =
      "as atomic begin catch declare do end exception exec execute go immediate language n plpgsql sql then try ( ) / "
      "' \"";
  std::vector<std::string> words;
  for (const std::vector<std::string>& piece :
       code_of(document, document.script().routine_of(roles.compared[0]), false).pieces) {
    for (size_t i = 0; i < piece.size(); ++i) {
      const bool is_closer = i > 0 && piece[i - 1] == "end";
      const bool is_quote = piece[i].starts_with('$') && piece[i].ends_with('$');
      if (!is_closer && !is_quote && !is_listed(framing, piece[i])) words.push_back(piece[i]);
    }
  }
  return words;
}

bool same_sql(const ast::Expr* a, const ast::Expr* b, Dialect dialect) {
  return a == nullptr || b == nullptr ? a == b : same_text(a->span, b->span, dialect);
}

bool same_column(const catalog::Column& a, const catalog::Column& b, Dialect dialect) {
  const auto refuses_null = [](const catalog::Column& column) { return column.not_null == catalog::Trust::Enforced; };
  const auto numbers = [](const catalog::Column& column) {
    return column.identity ? std::optional(std::pair(column.identity->start, column.identity->step)) : std::nullopt;
  };
  return a.key == b.key && (a.type == b.type || (!a.type_known && !b.type_known)) &&
         refuses_null(a) == refuses_null(b) && numbers(a) == numbers(b) &&
         (a.parent == b.parent || !binding_facts(dialect).enforces_keys) &&
         same_sql(a.default_value, b.default_value, dialect) && same_sql(a.computed, b.computed, dialect);
}

/// Whether `b` enforces all the keys and checks that `a` does.
bool enforces_all(const catalog::Table& a, const catalog::Table& b, Dialect dialect) {
  const auto has_key = [&](const catalog::Key& key) {
    return key.trust != catalog::Trust::Enforced || std::ranges::any_of(b.keys, [&](const catalog::Key& other) {
             return other.trust == key.trust && other.columns == key.columns && other.nulls_repeat == key.nulls_repeat;
           });
  };
  const auto has_check = [&](const catalog::Check& check) {
    return !check.enforced || std::ranges::any_of(b.checks, [&](const catalog::Check& other) {
      return other.enforced && same_sql(check.condition, other.condition, dialect);
    });
  };
  return std::ranges::all_of(a.keys, has_key) && std::ranges::all_of(a.checks, has_check);
}

}  // namespace

bool is_under_control_flow(const script::Script& script, size_t index) { return control_around(script, index) != 0; }

std::optional<verify::Doubt> unlike_control_flow(const script::Script& before, const script::Script& after,
                                                 const std::array<Roles, 2>& roles) {
  if (!are_handled_alike(before, after, roles))
    return verify::Doubt{"the scripts differ in which failures they catch, and handlers are not run"};
  const ControlFlow first = control_flow_of(before, roles[0]);
  const ControlFlow second = control_flow_of(after, roles[1]);
  if (first.headers.empty() || second.headers.empty()) {
    const auto doubt = newly_controlled(before, roles[0], after, roles[1]);
    return doubt ? doubt : newly_controlled(after, roles[1], before, roles[0]);
  }
  const auto [ours, theirs] = std::ranges::mismatch(first.headers, second.headers,
                                                    [&](Span a, Span b) { return same_text(a, b, before.dialect()); });
  if (ours == first.headers.end() && theirs == second.headers.end() && first.places == second.places)
    return std::nullopt;
  const Span span = theirs != second.headers.end() ? *theirs : ours != first.headers.end() ? *ours : second.headers[0];
  return verify::Doubt{other_control_flow, span};
}

std::optional<verify::Doubt> unlike_code(std::array<const project::Document*, 2> documents,
                                         const std::array<Roles, 2>& roles) {
  for (const size_t side : {0U, 1U}) {
    const script::Script& script = documents[side]->script();
    // What a template's tags do shows in its statements.
    if (roles[side].compared.empty() || documents[side]->is_derived() ||
        std::ranges::any_of(script.statements(), &syntax::FoundStatement::templated))
      return std::nullopt;
  }
  if (is_extract(documents[0]->script(), roles[0]) != is_extract(documents[1]->script(), roles[1]) ||
      telling_words(*documents[0], roles[0]) == telling_words(*documents[1], roles[1]))
    return std::nullopt;
  return verify::Doubt{"the code around the scripts' statements differs, and is not run"};
}

std::optional<verify::Doubt> unlike_definitions(const catalog::Table& before, const catalog::Table& after,
                                                std::array<const project::Document*, 2> documents) {
  const Dialect dialect = documents[1]->script().dialect();
  const auto is_same = [&](const catalog::Column& a, const catalog::Column& b) {
    return same_column(a, b, dialect) &&
           approximate_type(before, a, *documents[0]) == approximate_type(after, b, *documents[1]);
  };
  const auto [ours, theirs] = std::ranges::mismatch(before.columns, after.columns, is_same);
  if (ours == before.columns.end() && theirs == after.columns.end() && enforces_all(before, after, dialect) &&
      enforces_all(after, before, dialect)) {
    return std::nullopt;
  }
  return verify::Doubt{fmt::format("the scripts define {} differently, and both were run on the first's", after.name),
                       theirs != after.columns.end() && theirs->origin ? theirs->origin : after.origin};
}

}  // namespace mergelint::driver
