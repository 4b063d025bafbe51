#pragma once

namespace mergelint::syntax::jinja {

/// What had to be assumed to render some text, for want of a value. Mildest first.
enum class Guess {
  None,
  Arm,   ///< A condition was answered. The template gives this very text whenever the answer holds.
  Text,  ///< A loop over an unknown list ran once, or a placeholder stands for an included file.
};

}  // namespace mergelint::syntax::jinja
