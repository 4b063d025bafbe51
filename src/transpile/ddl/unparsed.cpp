#include "transpile/ddl/unparsed.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/ascii.hpp"
#include "text/split.hpp"
#include "transpile/job.hpp"

namespace mergelint::transpile {

UnparsedTokens::UnparsedTokens(const ast::Statement& statement) {
  for (const ast::Unparsed& part : statement.unparsed)
    tokens_.insert(tokens_.end(), part.tokens.begin(), part.tokens.end());
  std::ranges::sort(tokens_, {}, [](const syntax::Token& token) { return token.span.begin; });
}

Span UnparsedTokens::find(std::string_view phrase) const {
  const auto found =
      std::ranges::search(tokens_, split(phrase, " "),
                          [](const syntax::Token& token, std::string_view word) { return token.spells(word); });
  return found.empty() ? Span() : found.front().span.through(found.back().span);
}

void UnparsedTokens::refuse_any(std::initializer_list<std::string_view> phrases) const {
  for (const std::string_view phrase : phrases) {
    if (const Span found = find(phrase)) refuse(fmt::format("{} is not translated", to_upper(phrase)), found);
  }
}

}  // namespace mergelint::transpile
