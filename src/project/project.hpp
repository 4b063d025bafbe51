#pragma once

#include <memory>
#include <string>
#include <vector>

#include "project/document.hpp"
#include "project/exports/exports.hpp"
#include "project/memo.hpp"
#include "project/models.hpp"
#include "script/library.hpp"

namespace mergelint::project {

/// The files in which DDL and declarations are looked up. A file is outlined only if it may hold the wanted word, and
/// one that cannot be read is passed over.
class Project final : public script::Library {
 public:
  /// `root` is empty for the files that belong to no project: the paths that were given are then all there is.
  /// Throws InputError if a schema path cannot be read.
  Project(const Workspace& workspace, std::string root);

  /// Null where no build tool is in use.
  const Models* models() const { return models_.get(); }
  /// Its files, unread.
  const std::vector<const Document*>& documents() const;

  std::vector<const script::Script*> schema_scripts(std::string_view word) const override;
  std::vector<const script::Script*> project_scripts(std::string_view word) const override;
  std::vector<Exported> exported_tables(std::string_view word) const override;
  std::vector<const catalog::Declaration*> declarations(std::string_view word) const override;

 private:
  void add_schema(const std::string& location);
  const std::vector<const Document*>& members() const;

  const Workspace& workspace_;
  std::string root_;
  const Config& config_;
  std::unique_ptr<const Models> models_;
  std::vector<const Document*> schema_;
  Exports exports_;
  Lazy<std::vector<const Document*>> documents_;
  /// Those that can be read.
  Lazy<std::vector<const Document*>> members_;
  Memo<std::vector<const script::Script*>> schema_scripts_;
  Memo<std::vector<const script::Script*>> project_scripts_;
};

}  // namespace mergelint::project
