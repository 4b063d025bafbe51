#pragma once

#include <string>
#include <string_view>

#include "report/terminal.hpp"
#include "text/span.hpp"

namespace mergelint::report {

/// The `--> path:line:column` line, and the source with carets under the span and the label beside them. A long line is
/// cut to a window around the span. Empty for a span that is nowhere.
std::string render_place(Span span, std::string_view label, Tone tone, const Palette& palette);

/// The first `limit` code points, and an ellipsis if there are more.
std::string shortened(std::string_view text, size_t limit);

/// The column of the `|` in render_place's output.
size_t gutter_width(const Place& place);

}  // namespace mergelint::report
