#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "transpile/job.hpp"

namespace mergelint::transpile {

/// The tokens of the unparsed parts of the statement at hand, in order.
class UnparsedTokens {
 public:
  explicit UnparsedTokens(const Job& job);

  const std::vector<syntax::Token>& all() const { return tokens_; }
  /// Where these words, in lower case, first follow one another; nowhere if they do not.
  Span find(std::string_view phrase) const;
  void refuse_any(std::initializer_list<std::string_view> phrases) const;

 private:
  std::vector<syntax::Token> tokens_;
};

}  // namespace mergelint::transpile
