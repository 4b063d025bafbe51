// Jinja's reader and evaluator, and the way back from what they write to the template.

#include "fuzz/statements.hpp"
#include "syntax/jinja/render.hpp"

namespace mergelint::fuzz {
namespace {

void require_places(const syntax::jinja::Rendering& rendering, const SourceFile& file) {
  require_place(rendering.text->whole(), file);
  for (const auto& range : rendering.expansions) require_place({rendering.text.get(), range.begin, range.end}, file);
}

}  // namespace

void run(const Input& input) {
  const auto file = SourceFile::from_bytes("input.sql", input.bytes);
  try {
    const syntax::jinja::Template parsed = syntax::jinja::parse_template(file->whole());
    syntax::jinja::Host host;
    syntax::jinja::Answers answers;
    const syntax::jinja::Renderings output = syntax::jinja::render(parsed, file->whole(), host, answers, input.dialect);
    require_places(output.main, *file);
    for (const syntax::jinja::Rendering& other_arm : output.other_arms) require_places(other_arm, *file);
  } catch (const SqlError& error) {
    require_place(error.span, *file);
  }
  read_statements(*file, input.dialect);
}

}  // namespace mergelint::fuzz
