#include "text/span.hpp"

#include "text/fragment.hpp"
#include "text/source_file.hpp"

namespace mergelint {

std::string_view Span::text() const { return fragment ? fragment->text().substr(begin, end - begin) : ""; }

Place Span::place() const {
  Span span = *this;
  while (span && !span.fragment->file()) span = span.fragment->origin(span);
  return span ? span.fragment->file()->place(span.begin, span.end) : Place{};
}

std::string Span::where() const {
  const Place found = place();
  return found.file ? found.file->path() + ":" + std::to_string(found.line) : "";
}

}  // namespace mergelint
