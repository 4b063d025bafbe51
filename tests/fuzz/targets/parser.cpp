// Decoding, the guess at a dialect, the scanner, the statement finder and the parser.

#include "dialect/detect.hpp"
#include "fuzz/statements.hpp"
#include "syntax/scan/scanner.hpp"

void mergelint::fuzz::run(const Input& input) {
  const auto file = SourceFile::from_bytes("input.sql", input.bytes);
  detect_dialect(file->text());
  uint32_t passed = 0;
  for (const syntax::Token& token : syntax::scan(file->whole(), input.dialect)) {
    if (token.kind == syntax::TokenKind::End) break;
    require(passed <= token.span.begin && token.span.begin < token.span.end, "each token lies after the last");
    passed = token.span.end;
    if (token.kind != syntax::TokenKind::String) continue;
    const auto body = syntax::string_body(token, input.dialect);
    require_place(body->whole(), *file);
  }
  require(passed <= file->text().size(), "the tokens lie in the text");
  read_statements(*file, input.dialect);
}
