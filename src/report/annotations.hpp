#pragma once

#include <string>

#include "driver/check.hpp"
#include "driver/outcome.hpp"

/// The formats in which code hosts take findings.
namespace mergelint::report {

/// SARIF 2.1.0.
std::string render_sarif(const driver::Outcome& outcome);
/// Workflow commands of GitHub Actions. It keeps only ten of each level, so those of the change, if any, come first.
std::string render_github(const driver::Outcome& outcome, const driver::Change* change);
/// A GitLab code quality report.
std::string render_gitlab(const driver::Outcome& outcome);

}  // namespace mergelint::report
