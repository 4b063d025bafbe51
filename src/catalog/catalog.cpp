#include "catalog/catalog.hpp"

#include "text/ranges.hpp"

namespace mergelint::catalog {

namespace {

class ChangedTables final : public Catalog {
 public:
  ChangedTables(std::shared_ptr<const Catalog> names, TableChange change)
      : names_(std::move(names)), change_(std::move(change)) {}

  TablePtr find(const ast::QualifiedName& name) const override {
    TablePtr table = change_(names_->find(name), name);
    if (!table->contents.catalog) return table;
    const auto view = std::make_shared<Table>(*table);
    view->contents.catalog = with_changed_tables(table->contents.catalog, change_);
    return view;
  }
  bool has_variable(std::string_view key) const override { return names_->has_variable(key); }
  bool in_routine() const override { return names_->in_routine(); }
  bool is_partial() const override { return names_->is_partial(); }

 private:
  std::shared_ptr<const Catalog> names_;
  TableChange change_;
};

}  // namespace

std::shared_ptr<const Catalog> with_changed_tables(std::shared_ptr<const Catalog> names, TableChange change) {
  return std::make_shared<const ChangedTables>(std::move(names), std::move(change));
}

Table undefined_table(const ast::QualifiedName& name, const Path& path) {
  return {.id = id_of(path), .name = written_name(name)};
}

std::string written_name(const ast::QualifiedName& name) {
  return name.span ? std::string(name.span.text()) : id_of(transformed(name.parts, &ast::Name::text));
}

}  // namespace mergelint::catalog
