#include "transpile/job.hpp"

#include <algorithm>
#include <map>

#include "plan/bind.hpp"

namespace mergelint::transpile {
namespace {

catalog::TablePtr as_table(const catalog::Table& view, const catalog::Catalog& names, Dialect dialect) {
  auto table = std::make_shared<catalog::Table>(view);
  table->contents = {};
  if (view.contents.query == nullptr) return table;
  const plan::Statement bound =
      plan::bind_query(*view.contents.query, view.contents.catalog ? *view.contents.catalog : names, dialect);
  const std::vector<plan::ColumnId>& ids = bound.as<plan::Query>()->rows->columns;
  const bool is_open = std::ranges::any_of(ids, [&](plan::ColumnId id) { return bound.columns[id].rest; });
  const size_t listed = view.contents.columns.size();
  if (is_open && listed > 0) return table;
  table->open = is_open;
  table->columns.resize(std::min(listed, table->columns.size()));
  for (size_t i = 0; i < ids.size(); ++i) {
    const plan::Column& column = bound.columns[ids[i]];
    if (column.rest) continue;
    if (i >= listed) table->columns.push_back({.name = column.name, .key = column.key, .origin = column.span});
    catalog::Column& filled = i < listed ? table->columns[i] : table->columns.back();
    filled.type = column.type;
    filled.type_known = column.type_known;
  }
  return table;
}

/// A view is translated where it is defined, so its readers see only its columns.
class FlatCatalog final : public catalog::Catalog {
 public:
  FlatCatalog(std::shared_ptr<const catalog::Catalog> names, Dialect dialect)
      : names_(std::move(names)), dialect_(dialect) {}

  catalog::TablePtr find(const ast::QualifiedName& name) const override {
    catalog::TablePtr found = names_->find(name);
    if (found->kind != catalog::Table::Kind::View) return found;
    catalog::TablePtr& view = views_[found->id];
    if (!view) view = as_table(*found, *names_, dialect_);
    return view;
  }
  bool has_variable(std::string_view key) const override { return names_->has_variable(key); }
  bool in_routine() const override { return names_->in_routine(); }
  bool is_partial() const override { return names_->is_partial(); }

 private:
  std::shared_ptr<const catalog::Catalog> names_;
  Dialect dialect_;
  mutable std::map<std::string, catalog::TablePtr> views_;
};

}  // namespace

Job::Job(const script::Timeline& script_timeline, const Options& job_options)
    : timeline(script_timeline),
      options(job_options),
      from(script_timeline.script().dialect()),
      to(job_options.to),
      tables(job_options.to) {}

void Job::remark(Remark::Level level, std::string message, Span span, std::string_view way_out) {
  if (level != Remark::Level::Refusal && !messages_.insert(message).second) return;
  remarks.push_back({level, std::move(message), span, std::string(way_out)});
}

const catalog::Catalog& Job::catalog_before(size_t statement) {
  std::unique_ptr<const catalog::Catalog>& names = catalogs_[statement];
  if (!names) names = std::make_unique<FlatCatalog>(timeline.catalog_before(statement), from);
  return *names;
}

void refuse(const std::string& reason, Span span, std::string_view way_out) { throw Refusal(reason, span, way_out); }

void refuse_length(Span span) { refuse("the translation of this would be too long to read", span); }

void refuse_star(Span span) { refuse("the columns that * stands for are not known here", span, help::give_ddl); }

}  // namespace mergelint::transpile
