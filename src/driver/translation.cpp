#include "driver/translation.hpp"

#include <fmt/core.h>

#include "syntax/scan/require_utf8.hpp"
#include "text/source_file.hpp"

namespace mergelint::driver {

TranslatedFile translate_file(const project::Document& document, transpile::Options options, std::optional<int> line) {
  const script::Script& script = document.script();
  for (size_t index = 0; line && index < script.statements().size(); ++index) {
    const Place place = script.statements()[index].span.place();
    if (place.file == &document.file() && place.line <= *line && *line <= place.end_line) options.only = index;
  }
  if (line && !options.only)
    throw InputError(fmt::format("{}:{}: no statement stands on this line", document.path(), *line));
  syntax::require_utf8_outside_comments(line ? script.statements()[*options.only].span : document.file().whole(),
                                        script.dialect());
  TranslatedFile file{&document, options.to, std::make_unique<script::Timeline>(script, document.library())};
  file.translation = transpile::translate(*file.timeline, options);
  return file;
}

}  // namespace mergelint::driver
