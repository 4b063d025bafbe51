#include "driver/translation.hpp"

#include <fmt/core.h>

#include "syntax/scan/require_utf8.hpp"
#include "text/source_file.hpp"

namespace mergelint::driver {

TranslatedFile translate_file(const project::Document& document, transpile::Options options, std::optional<int> line) {
  const script::Script& script = document.script();
  for (size_t index = 0; line && index < script.statements().size(); ++index) {
    const Place place = script.statements()[index].span.place();
    if (place.file != &document.file() || place.line > *line || *line > place.end_line) continue;
    // A statement that holds a MERGE may be listed after it.
    const Span inner = options.only ? script.statements()[*options.only].span : Span();
    if (!inner || !script.statements()[index].span.contains(inner)) options.only = index;
  }
  if (line && !options.only)
    throw InputError(fmt::format("{}:{}: no statement stands on this line", document.path(), *line));

  options.accepted.insert(document.config().accepted.begin(), document.config().accepted.end());
  TranslatedFile file{&document, options.to, std::make_unique<script::Timeline>(script, document.library())};
  try {
    syntax::require_utf8_outside_comments(line ? script.statements()[*options.only].span : document.file().whole(),
                                          script.dialect());
  } catch (const InputError& error) {
    file.translation.remarks.push_back({transpile::Remark::Level::Refusal, error.what()});
    return file;
  }
  file.translation = transpile::translate(*file.timeline, options);
  return file;
}

}  // namespace mergelint::driver
