#pragma once

#include "syntax/jinja/render.hpp"
#include "syntax/outline/outline.hpp"

namespace mergelint::syntax {

/// Adds the statements of a template's output, marking those that its tags had a part in. An aside may never run.
void add_rendering(Outline& outline, const jinja::Rendering& rendering, bool aside);

/// Adds what the same template gives under other answers, unless the outline has that already.
void add_alternative(Outline& outline, Outline other);

/// Adds the template's {# #} comments.
void add_comments(Outline& outline, const jinja::Template& file);

}  // namespace mergelint::syntax
