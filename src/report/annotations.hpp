#pragma once

#include <string>

#include "driver/check.hpp"
#include "driver/outcome.hpp"

/// The formats in which code hosts take findings.
namespace mergelint::report {

/// The path as it is written in a URI.
std::string percent_encoded(std::string_view path);
/// An edit's place in lines and columns. The edit itself counts bytes on disk.
Place place_of(const FileEdit& edit, const SourceFile& file);

/// SARIF 2.1.0.
std::string render_sarif(const driver::Outcome& outcome);
/// Workflow commands of GitHub Actions. It keeps only ten of each level, so those of the change, if any, come first.
std::string render_github(const driver::Outcome& outcome, const driver::Change* change);
/// A GitLab code quality report.
std::string render_gitlab(const driver::Outcome& outcome);

}  // namespace mergelint::report
