#include "driver/verify/surroundings.hpp"

#include <fmt/core.h>

#include <algorithm>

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

/// Finds a branch or loop around a compared statement, where the other script has none. One in a routine does not count
/// against statements that were taken out of that routine.
std::optional<verify::Doubt> newly_controlled(const script::Script& script, const Roles& roles,
                                              const script::Script& other, const Roles& others) {
  const bool is_extract =
      std::ranges::none_of(others.compared, [&](size_t index) { return other.routine_of(index) != 0; });
  for (const size_t index : roles.compared) {
    const Span header = script.outline().scopes[control_around(script, index)].header;
    if (header && !(is_extract && script.routine_of(index) != 0)) return verify::Doubt{other_control_flow, header};
  }
  return std::nullopt;
}

bool same_sql(const ast::Expr* a, const ast::Expr* b, Dialect dialect) {
  return a == nullptr || b == nullptr ? a == b : same_text(a->span, b->span, dialect);
}

bool same_column(const catalog::Column& a, const catalog::Column& b, Dialect dialect) {
  const auto refuses_null = [](const catalog::Column& column) { return column.not_null == catalog::Trust::Enforced; };
  return a.key == b.key && (a.type == b.type || (!a.type_known && !b.type_known)) &&
         refuses_null(a) == refuses_null(b) && a.identity.has_value() == b.identity.has_value() &&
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

std::optional<verify::Doubt> unlike_definitions(const catalog::Table& before, const catalog::Table& after,
                                                Dialect dialect) {
  const auto [ours, theirs] = std::ranges::mismatch(
      before.columns, after.columns, [&](const auto& a, const auto& b) { return same_column(a, b, dialect); });
  if (ours == before.columns.end() && theirs == after.columns.end() && enforces_all(before, after, dialect) &&
      enforces_all(after, before, dialect)) {
    return std::nullopt;
  }
  return verify::Doubt{fmt::format("the scripts define {} differently, and both were run on the first's", after.name),
                       theirs != after.columns.end() && theirs->origin ? theirs->origin : after.origin};
}

}  // namespace mergelint::driver
