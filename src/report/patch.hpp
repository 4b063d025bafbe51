#pragma once

#include <string>
#include <string_view>

namespace mergelint::report {

/// A unified diff that `git apply` and `patch -p1` take. Made for a few small changes, for which it is minimal.
std::string render_patch(std::string_view path, std::string_view before, std::string_view after);

}  // namespace mergelint::report
