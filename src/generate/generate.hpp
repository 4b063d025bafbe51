#pragma once

#include <string>

#include "generate/load.hpp"
#include "script/library.hpp"

namespace mergelint::generate {

struct Generated {
  Load load;
  /// A whole script.
  std::string sql;
};

/// `path` is where the script is taken to stand among the library's files. Throws Refusal; InputError for bad usage or
/// a bad sample.
Generated generate(const Request& request, const script::Library& library, Dialect dialect, const std::string& path);

}  // namespace mergelint::generate
