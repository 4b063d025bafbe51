#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"
#include "script/ddl_statement.hpp"

namespace mergelint::engine {

/// The objects that a session has created. A value: copies are cheap and independent.
class Objects {
 public:
  catalog::SearchPath search_path;
  /// A schema that is the default one without a USE.
  std::string entered_schema;

  /// Null if there is none. A name without its schema also finds an object of the default schema, and the reverse.
  catalog::TablePtr find(const ast::QualifiedName& name) const;
  /// The id that the name has, or would have if it were created.
  std::string id_for(const ast::QualifiedName& name) const;
  bool contains(const std::string& id) const { return entries_->contains(id); }
  const catalog::Table& at(const std::string& id) const { return *entries_->at(id).table; }
  const catalog::Path& path_of(const catalog::Table& table) const { return entries_->at(table.id).path; }

  /// Replaces any object with the table's id.
  catalog::TablePtr put(catalog::Table table, catalog::Path path);
  void erase(const std::string& id);
  std::vector<std::string> ids() const;

  /// The names as they are now, for the binder. A view reads the tables that its names mean at this moment. The
  /// variables are those around `reader`, if it is given.
  std::shared_ptr<const catalog::Catalog> catalog(script::Position reader = {}) const;

 private:
  struct Entry {
    catalog::TablePtr table;
    catalog::Path path;
    /// What USE had chosen when it was created.
    catalog::SearchPath search_path;
  };
  using Entries = std::map<std::string, Entry>;
  class Snapshot;

  Entries& own_entries();

  std::shared_ptr<Entries> entries_ = std::make_shared<Entries>();
};

}  // namespace mergelint::engine
