#pragma once

#include <memory>
#include <string>

#include "project/models.hpp"

namespace mergelint::project {

class FileSet;

/// The models of the dbt project at `root`; null if there is none. Throws InputError if dbt_project.yml is broken.
std::unique_ptr<const Models> dbt_models(const FileSet& files, const std::string& root);

/// Whether the file is a Python model, or defines snapshots in YAML. Throws InputError as `dbt_models` does.
bool is_dbt_load_without_sql(const FileSet& files, const std::string& location);

}  // namespace mergelint::project
