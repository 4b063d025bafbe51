#include "driver/fingerprint.hpp"

#include <fmt/format.h>

#include <map>

#include "project/document.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "text/stable_hash.hpp"

namespace mergelint::driver {
namespace {

std::string normalised(Span span, Dialect dialect) {
  std::string text;
  for (const syntax::Token& token : syntax::scan(span, dialect)) {
    std::string_view word = token.span.text();
    if (token.kind == syntax::TokenKind::QuotedName) word = word.substr(1, word.size() - 2);
    if (word == "!=") word = "<>";
    if (word != ";" && !equals_ignoring_case(word, "as")) text += to_lower(word);
  }
  std::erase_if(text, is_space);
  // A finding about a comment marks no token.
  return text.empty() ? std::string(trim(span.text())) : text;
}

}  // namespace

std::vector<Identity> identities(const FileOutcome& file) {
  if (file.findings.empty()) return {};
  const std::string path = file.document->lasting_path();
  return transformed(file.findings, [&](const PlacedFinding& finding) {
    return Identity{path, finding.rule, finding.merge ? to_lower(file.merges[*finding.merge].target) : "",
                    stable_hash(normalised(finding.span, file.dialect->dialect))};
  });
}

std::vector<std::string> fingerprints(const FileOutcome& file) {
  std::map<Identity, size_t> seen;
  return transformed(identities(file), [&](const Identity& each) {
    return stable_hash(fmt::format("{}\n{}\n{}\n{}\n{}", each.path, each.rule, each.target, each.code, seen[each]++));
  });
}

}  // namespace mergelint::driver
