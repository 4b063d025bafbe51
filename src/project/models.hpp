#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalog/declaration.hpp"
#include "syntax/outline.hpp"

namespace mergelint::project {

/// The files of a project from which a build tool makes statements that they do not spell. Called from several threads.
/// Locations are absolute; `word` is as for script::Library.
class Models {
 public:
  virtual ~Models() = default;

  virtual bool is_model(const std::string& location) const = 0;
  /// The statements that the tool would run for a model.
  virtual syntax::Outline outline(const std::string& location, const SourceFile& file, Dialect dialect) const = 0;
  /// The models that make a table of this name, which their text need not hold.
  virtual std::vector<std::string> locations_defining(std::string_view word) const = 0;
  virtual std::vector<const catalog::Declaration*> declarations(std::string_view word) const = 0;
};

}  // namespace mergelint::project
