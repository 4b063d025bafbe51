#include "transpile/ddl/unparsed.hpp"

#include <algorithm>

#include "text/ascii.hpp"
#include "text/split.hpp"

namespace mergelint::transpile {

UnparsedTokens::UnparsedTokens(const Job& job) {
  for (const ast::Unparsed& part : job.script.parse(job.index).unparsed)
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
    if (const Span found = find(phrase)) refuse(found, "{} is not translated", to_upper(phrase));
  }
}

}  // namespace mergelint::transpile
