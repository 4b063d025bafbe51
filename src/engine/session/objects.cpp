#include "engine/session/objects.hpp"

#include <algorithm>

#include "text/ranges.hpp"

namespace mergelint::engine {
namespace {

bool is_default_schema(const std::string& key) {
  return key == "public" || key == "main" || key == "dbo" || key == "default";
}

bool means_same(const catalog::Path& a, const catalog::Path& b, const std::string& entered_schema) {
  const catalog::Path& shorter = a.size() < b.size() ? a : b;
  const catalog::Path& longer = a.size() < b.size() ? b : a;
  if (shorter.empty() || !std::equal(shorter.rbegin(), shorter.rend(), longer.rbegin())) return false;
  if (shorter.size() > 1 || longer.size() == 1) return true;
  const std::string& schema = longer[longer.size() - 2];
  return schema == entered_schema || is_default_schema(schema);
}

}  // namespace

class Objects::Snapshot final : public catalog::Catalog {
 public:
  Snapshot(Objects objects, script::Position reader) : objects_(std::move(objects)), reader_(reader) {}

  catalog::TablePtr find(const ast::QualifiedName& name) const override {
    catalog::TablePtr table = objects_.find(name);
    if (!table) {
      return std::make_shared<const catalog::Table>(
          catalog::undefined_table(name, objects_.search_path.complete(name)));
    }
    if (table->kind != catalog::Table::Kind::View) return table;
    Objects as_created = objects_;
    as_created.search_path = objects_.entries_->at(table->id).search_path;
    auto view = std::make_shared<catalog::Table>(*table);
    view->contents.catalog = as_created.catalog();
    return view;
  }

  bool has_variable(std::string_view key) const override {
    return reader_.script && reader_.script->has_variable(reader_.index, key);
  }

 private:
  Objects objects_;
  script::Position reader_;
};

catalog::TablePtr Objects::find(const ast::QualifiedName& name) const {
  const catalog::Path path = search_path.complete(name);
  if (const auto exact = entries_->find(catalog::id_of(path)); exact != entries_->end()) return exact->second.table;
  catalog::TablePtr found;
  for (const auto& [id, entry] : *entries_) {
    if (!means_same(path, entry.path, entered_schema)) continue;
    if (found) return nullptr;
    found = entry.table;
  }
  return found;
}

std::string Objects::id_for(const ast::QualifiedName& name) const {
  const catalog::TablePtr table = find(name);
  return table ? table->id : catalog::id_of(search_path.complete(name));
}

catalog::TablePtr Objects::put(catalog::Table table, catalog::Path path) {
  // Views are bound afresh at each use, and an old catalog would only keep its whole history alive.
  table.contents.catalog = nullptr;
  auto stored = std::make_shared<const catalog::Table>(std::move(table));
  own_entries()[stored->id] = {stored, std::move(path), search_path};
  return stored;
}

void Objects::erase(const std::string& id) { own_entries().erase(id); }

std::vector<std::string> Objects::ids() const { return transformed(*entries_, &Entries::value_type::first); }

std::shared_ptr<const catalog::Catalog> Objects::catalog(script::Position reader) const {
  return std::make_shared<const Snapshot>(*this, reader);
}

Objects::Entries& Objects::own_entries() {
  if (entries_.use_count() > 1) entries_ = std::make_shared<Entries>(*entries_);
  return *entries_;
}

}  // namespace mergelint::engine
