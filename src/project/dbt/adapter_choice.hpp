#pragma once

#include <string_view>

#include "project/index/file_set.hpp"

namespace mergelint::project::dbt {

struct NamedAdapter {
  /// Such as `athena`; empty if no file names one that has a dialect.
  std::string_view type;
  std::string_view file_name;
};

/// From the profile of the project in this folder, else its Python requirements, else the manifest of its last run.
NamedAdapter named_adapter(const FileSet& files, std::string_view root);

}  // namespace mergelint::project::dbt
