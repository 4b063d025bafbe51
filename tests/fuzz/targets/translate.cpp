// Print and parse again: what a translation prints must parse in the dialect that it is for.

#include "transpile/translate.hpp"

#include "fuzz/statements.hpp"
#include "script/library.hpp"

void mergelint::fuzz::run(const Input& input) {
  const auto file = SourceFile::from_bytes("input.sql", input.bytes);
  const script::Script script("input.sql", syntax::outline(file->whole(), input.dialect));
  const Dialect to = all_dialects()[input.choice % all_dialects().size()];
  if (to == input.dialect) return;
  const transpile::Translation translation =
      transpile::translate(script::Timeline(script, script::empty_library()),
                           {.to = to, .allow_unknown_functions = true, .plain_comparisons = true, .cases = 0});
  for (const transpile::Remark& remark : translation.remarks) {
    // The translator reads its own queries and writes again, and refuses those that it got wrong.
    require(!remark.message.starts_with("the translation could not be read back"), "a translation can be read back",
            remark.message);
  }
  if (translation.refused()) return;

  const auto printed = SourceFile::from_bytes("output.sql", translation.sql);
  const syntax::Outline outline = syntax::outline(printed->whole(), to);
  for (const syntax::FoundStatement& found : outline.statements) {
    try {
      if (is_for_parser(found)) syntax::parse_statement(found.span, to);
    } catch (const SqlError& error) {
      require(error.code == ErrorCode::Limit, "a translation parses", error.what() + ("\n" + translation.sql));
    }
  }
}
