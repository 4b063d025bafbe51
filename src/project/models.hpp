#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "project/index/file.hpp"
#include "script/script.hpp"

namespace mergelint::project {

/// What a build tool would run for one file.
struct Model {
  std::unique_ptr<const script::Script> script;
  /// The other files that it was made from: the project's settings, properties and macros.
  std::vector<FilePtr> inputs;
  /// Why one of those could not be read; otherwise empty.
  std::string failure;
};

/// The files from which a build tool such as dbt derives statements. Called from several threads. Locations are
/// absolute; `word` is as for script::Library.
class Models {
 public:
  virtual ~Models() = default;

  /// The name that the tool knows the project by; may be empty.
  virtual std::string_view name() const = 0;
  /// Where its models are, which may be outside the project's folder.
  virtual const std::vector<std::string>& folders() const = 0;
  virtual bool is_model(const std::string& location) const = 0;
  /// The rendered model. One from an earlier workspace is reused if all its inputs are unchanged.
  virtual std::shared_ptr<const Model> model(const std::string& location, Dialect dialect) const = 0;

  /// The models that make a table of this name, which their text need not hold.
  virtual std::vector<std::string> locations_defining(std::string_view word) const = 0;
  /// The models that may name the word once they are rendered; possibly more.
  virtual std::vector<std::string> locations_using(std::string_view word) const = 0;
  virtual std::vector<const catalog::Declaration*> tested_facts(const catalog::Path& path, Dialect dialect) const = 0;

  /// Whether a file there, if there is one, may be among the inputs of a model.
  virtual bool is_input(const std::string& location) const = 0;
  /// The models that have this file among their inputs; possibly more.
  virtual std::vector<std::string> locations_made_from(const std::string& location) const = 0;
  /// What the tests in such a file declare.
  virtual std::vector<catalog::Declaration> facts_in(const std::string& location, Dialect dialect) const = 0;
  /// Why such a file cannot be read; otherwise empty.
  virtual std::string failure_of(const std::string& location) const = 0;
};

}  // namespace mergelint::project
