#pragma once

#include <string_view>

#include "syntax/jinja/value.hpp"
#include "syntax/outline/outline.hpp"

namespace mergelint::project::dbt {

/// Where items can be added to a setting whose final value is `value`. That needs a literal argument of `call`, the
/// model's config(), or a setting that nothing has set.
syntax::ListSetting list_setting(Span call, std::string_view name, const syntax::jinja::Value& value);

}  // namespace mergelint::project::dbt
