#pragma once

namespace mergelint::syntax::jinja {

/// What had to be assumed to render some text, for want of a value. Mildest first.
enum class Guess {
  None,
  Arm,   ///< A condition was answered. The template gives this very text whenever the answer holds.
  Text,  ///< A loop over an unknown list ran once, an included file is a placeholder, or a filter block is unfiltered.
};

}  // namespace mergelint::syntax::jinja
