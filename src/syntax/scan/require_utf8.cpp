#include "syntax/scan/require_utf8.hpp"

#include "syntax/scan/scanner.hpp"
#include "text/encoding.hpp"
#include "text/source_file.hpp"

namespace mergelint::syntax {

void require_utf8_outside_comments(Span sql, Dialect dialect) {
  if (is_utf8(sql.text())) return;
  for (const Token& token : scan(sql, dialect)) require_utf8(token.span);
}

}  // namespace mergelint::syntax
