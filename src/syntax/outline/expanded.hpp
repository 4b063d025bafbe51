#pragma once

#include "syntax/jinja/render.hpp"
#include "syntax/outline/outline.hpp"

namespace mergelint::syntax {

/// Adds the statements of a template's output, marking the templated ones. Those of an untaken arm may never run.
void add_rendering(Outline& outline, const jinja::Rendering& rendering, bool is_other_arm);

/// Adds another expansion of the same template, unless the outline has an equal one.
void add_alternative(Outline& outline, Outline other);

/// Adds the template's {# #} comments.
void add_comments(Outline& outline, const jinja::Template& file);

}  // namespace mergelint::syntax
