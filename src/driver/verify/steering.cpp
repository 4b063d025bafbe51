#include "driver/verify/steering.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/word_list.hpp"
#include "driver/verify/bound_pair.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/effects.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/outline/signs.hpp"
#include "syntax/scan/scanner.hpp"
#include "verify/compare/blind_spots.hpp"

namespace mergelint::driver {
namespace {

using Kind = syntax::StatementKind;

bool changes_rows(const syntax::FoundStatement& found) {
  return found.kind <= Kind::Truncate && found.kind != Kind::Query;
}

/// The variables that the compared statements set, if one of those SETs is not in the other script.
std::vector<std::string> unshared_variables(const BoundPair& pair) {
  std::array<std::vector<Span>, 2> texts;
  std::vector<std::string> names;
  for (const size_t side : {0U, 1U}) {
    const script::Script& script = pair.document(side).script();
    for (const size_t index : pair.compared(side)) {
      const auto* set = script.statements()[index].kind == Kind::Set ? script.try_parse_as<ast::Set>(index) : nullptr;
      if (set == nullptr || set->session_parameter) continue;
      texts[side].push_back(script.statements()[index].span);
      for (const ast::Set::Item& item : set->items) names.push_back(item.name);
    }
  }
  const auto is_same = [&](Span a, Span b) { return same_text(a, b, pair.document(0).script().dialect()); };
  if (std::ranges::equal(texts[0], texts[1], is_same)) names.clear();
  return names;
}

}  // namespace

bool steers(const syntax::FoundStatement& found) {
  return is_listed(
      "return raise raiserror throw break continue exit leave iterate goto assert signal resignal open fetch savepoint "
      "save",
      to_lower(found.keyword.text()));
}

std::vector<Span> conditions_around(const script::Script& script, size_t index) {
  const std::vector<syntax::Scope>& scopes = script.outline().scopes;
  std::vector<Span> headers;
  for (size_t scope = script.statements()[index].scope; scope != script.routine_of(index);
       scope = scopes[scope].parent) {
    for (size_t arm = scope; arm > scopes[scope].parent; --arm) {
      if (scopes[arm].parent != scopes[scope].parent) continue;
      if (!scopes[arm].header) break;
      headers.push_back(scopes[arm].header);
      if (!syntax::is_later_arm(scopes[arm].header, script.dialect())) break;
    }
  }
  return headers;
}

std::optional<verify::Doubt> row_count_in_use(const BoundPair& pair) {
  for (const size_t side : {1U, 0U}) {
    const script::Script& script = pair.document(side).script();
    const std::vector<syntax::FoundStatement>& all = script.statements();
    const std::vector<size_t>& compared = pair.compared(side);
    const auto first = std::ranges::find_if(compared, [&](size_t index) { return changes_rows(all[index]); });
    if (first == compared.end()) continue;
    for (size_t index = *first + 1; index < all.size() && script.routine_of(index) == script.routine_of(*first);
         ++index) {
      const syntax::FoundStatement& found = all[index];
      Span use = syntax::row_count_in(found, script.dialect());
      for (const Span condition : conditions_around(script, index)) {
        if (!use && !syntax::is_idle(found, script.dialect()))
          use = syntax::row_count_in_condition(condition, script.dialect());
      }
      if (use) return verify::doubt_at(use, "they may write other rows on the way, and {} depends on how many");
      if (index > compared.back() && changes_rows(found)) break;
    }
  }
  return std::nullopt;
}

std::optional<verify::Doubt> steering_variable(const BoundPair& pair) {
  const std::vector<std::string> names = unshared_variables(pair);
  for (const size_t side : {1U, 0U}) {
    if (names.empty() || pair.compared(side).empty()) continue;
    const script::Script& script = pair.document(side).script();
    const size_t first = pair.compared(side).front();
    std::vector<Span> readers;
    for (size_t index = first; index < script.statements().size(); ++index) {
      if (script.routine_of(index) != script.routine_of(first)) continue;
      std::ranges::copy(conditions_around(script, index), std::back_inserter(readers));
      const syntax::FoundStatement& found = script.statements()[index];
      if (steers(found)) readers.push_back(found.span);
      std::ranges::copy(syntax::indirect_names(found.span, script.dialect()), std::back_inserter(readers));
    }
    const Span header = script.outline().scopes[script.routine_of(first)].header;
    for (const std::string_view mode : {"out", "output", "inout"}) {
      if (header && syntax::mentions(header, mode)) readers.push_back(header);
    }
    for (const Span reader : readers) {
      for (const syntax::Token& token : syntax::scan(reader, script.dialect())) {
        std::string name = to_lower(token.span.text());
        name.erase(0, name.find_first_not_of("@$"));
        if (std::ranges::count(names, name) > 0)
          return verify::Doubt{fmt::format("{} may differ, and what reads it here is not run", name), reader};
      }
    }
  }
  return std::nullopt;
}

}  // namespace mergelint::driver
