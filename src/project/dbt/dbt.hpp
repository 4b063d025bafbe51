#pragma once

#include <memory>
#include <string>

#include "project/models.hpp"

namespace mergelint::project {

class Workspace;

/// The models of the dbt project at `root`; null if there is none. Throws InputError if dbt_project.yml is broken.
std::unique_ptr<const Models> dbt_models(const Workspace& workspace, const std::string& root);

}  // namespace mergelint::project
