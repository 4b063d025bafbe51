#pragma once

#include <memory>
#include <string>
#include <vector>

#include "project/document.hpp"
#include "project/exports/exports.hpp"
#include "project/models.hpp"
#include "script/library.hpp"
#include "text/memo.hpp"

namespace mergelint::project {

/// Documents by the words that they hold. One that cannot be read holds none.
class DocumentIndex {
 public:
  explicit DocumentIndex(std::vector<const Document*> documents = {});
  std::vector<const Document*> holding(std::string_view word) const;

 private:
  std::vector<const Document*> documents_;
  WordIndex words_;
};

/// The files in which DDL and declarations are looked up. A file is outlined only if it holds the wanted word, and one
/// that cannot be read is passed over.
class Project final : public script::Library {
 public:
  /// `root` is empty for the files that belong to no project: the paths that were given are then all there is.
  /// Throws InputError if a schema path cannot be read.
  Project(const Workspace& workspace, std::string root);

  const std::string& root() const { return root_; }
  /// The dialect of its files, unless a file states another or one is guessed.
  Dialect dialect() const;
  /// Null where no build tool is in use.
  const Models* models() const { return models_.get(); }
  /// Its own configuration, and those among its models.
  const std::vector<const Config*>& configs() const { return configs_; }
  /// The SQL files in which names are looked up, not yet read. Those of a nested project count too, except its models.
  const std::vector<const Document*>& documents() const;
  /// Whether the location is at or under a schema path.
  bool is_schema(const std::string& location) const;
  /// The documents, those of the schema paths too, that may hold the word.
  std::vector<const Document*> documents_holding(std::string_view word) const;

  std::vector<const script::Script*> schema_scripts(std::string_view word) const override;
  std::vector<const script::Script*> project_scripts(std::string_view word) const override;
  std::vector<const script::Script*> scripts_using(std::string_view word) const override;
  std::vector<Exported> exported_tables(std::string_view word) const override;
  const catalog::Measurements& measurements() const override { return exports_.measurements(); }
  std::vector<const catalog::Declaration*> declarations(std::string_view word) const override;
  std::vector<const catalog::Declaration*> tested_facts(const catalog::Path& path, Dialect dialect) const override;

 private:
  void add_schema(const std::string& location, std::vector<const Document*>& scripts);
  const DocumentIndex& index() const;
  /// Adds the models at these locations, where they are among its documents.
  void add_models(const std::vector<std::string>& locations, std::vector<const Document*>& found) const;

  const Workspace& workspace_;
  std::string root_;
  std::unique_ptr<const Models> models_;
  std::vector<const Config*> configs_;
  std::map<std::string, std::vector<const catalog::Declaration*>> declarations_;
  std::vector<std::string> schema_paths_;
  DocumentIndex schema_;
  Exports exports_;
  Lazy<std::vector<const Document*>> documents_;
  Lazy<DocumentIndex> index_;
};

}  // namespace mergelint::project
