#include "transpile/job.hpp"

#include <algorithm>
#include <map>

#include "dialect/word_list.hpp"
#include "plan/bind.hpp"
#include "text/ascii.hpp"

namespace mergelint::transpile {
namespace {

/// A stream keeps its metadata columns only for a statement that names one.
catalog::TablePtr stream_as_table(catalog::Table stream, bool keeps_metadata) {
  stream.kind = catalog::Table::Kind::Table;
  if (!keeps_metadata) std::erase_if(stream.columns, is_stream_metadata);
  return std::make_shared<const catalog::Table>(std::move(stream));
}

/// A view is translated where it is defined, so its readers see only its columns. So do a stream's.
class FlatCatalog final : public catalog::Catalog {
 public:
  FlatCatalog(std::shared_ptr<const catalog::Catalog> names, Dialect dialect, bool reads_metadata)
      : names_(std::move(names)), dialect_(dialect), reads_metadata_(reads_metadata) {}

  catalog::TablePtr find(const ast::QualifiedName& name) const override {
    catalog::TablePtr found = names_->find(name);
    const bool is_stream = found->kind == catalog::Table::Kind::Stream;
    if (found->kind != catalog::Table::Kind::View && !is_stream) return found;
    catalog::TablePtr& view = views_[found->id];
    if (!view)
      view = is_stream ? stream_as_table(*found, reads_metadata_)
                       : std::make_shared<const catalog::Table>(view_as_table(*found, *names_, dialect_));
    return view;
  }
  bool has_variable(std::string_view key) const override { return names_->has_variable(key); }
  bool in_routine() const override { return names_->in_routine(); }
  bool is_partial() const override { return names_->is_partial(); }

 private:
  std::shared_ptr<const catalog::Catalog> names_;
  Dialect dialect_;
  bool reads_metadata_;
  mutable std::map<std::string, catalog::TablePtr> views_;
};

}  // namespace

Job::Job(const script::Timeline& script_timeline, const Options& job_options)
    : timeline(script_timeline),
      script(script_timeline.script()),
      options(job_options),
      from(script.dialect()),
      to(job_options.to),
      tables(job_options.to) {}

void Job::add_remark(std::optional<Difference> difference, Subject subject, std::string message) {
  const bool changes_rows = difference && facts_of(*difference).explains_counterexamples;
  if (changes_rows) expected_difference = difference;
  if (difference == Difference::Streams || (changes_rows && difference != Difference::JsonText))
    has_changed_rows = true;
  // Each statement answers for itself where the message does not tell them apart.
  const bool is_of_statement = difference == Difference::Unverified || difference == Difference::DuplicateMatches;
  if (!messages_.insert(is_of_statement ? message + std::to_string(index) : message).second) return;
  remarks.push_back({.level = difference ? Remark::Level::Warning : Remark::Level::Note,
                     .message = std::move(message),
                     .span = subject.span,
                     .help = std::string(subject.help),
                     .difference = difference,
                     .accepted = difference && options.accepted.contains(*difference)});
}

const catalog::Catalog& Job::catalog_before(size_t statement) {
  std::unique_ptr<const catalog::Catalog>& names = catalogs_[statement];
  if (names) return *names;
  const std::vector<syntax::FoundStatement>& all = script.statements();
  const bool reads_metadata =
      statement < all.size() && to_lower(all[statement].span.text()).find("metadata$") != std::string::npos;
  names = std::make_unique<FlatCatalog>(timeline.catalog_before(statement), from, reads_metadata);
  return *names;
}

catalog::Table view_as_table(const catalog::Table& view, const catalog::Catalog& names, Dialect dialect) {
  catalog::Table table = view;
  table.contents = {};
  if (view.contents.query == nullptr) return table;
  const plan::Statement bound =
      plan::bind_query(*view.contents.query, view.contents.catalog ? *view.contents.catalog : names, dialect);
  const std::vector<plan::ColumnId>& ids = bound.as<plan::Query>()->rows->columns;
  const bool is_open = std::ranges::any_of(ids, [&](plan::ColumnId id) { return bound.columns[id].rest; });
  const size_t listed = view.contents.columns.size();
  if (is_open && listed > 0) return table;
  table.open = is_open;
  table.columns.resize(std::min(listed, table.columns.size()));
  for (size_t i = 0; i < ids.size(); ++i) {
    const plan::Column& column = bound.columns[ids[i]];
    if (column.rest) continue;
    if (i >= listed) table.columns.push_back(stored_column(column));
    catalog::Column& filled = i < listed ? table.columns[i] : table.columns.back();
    filled.type = column.type;
    filled.type_known = column.type_known;
  }
  return table;
}

bool is_stream_metadata(const catalog::Column& column) {
  return is_listed("metadata$action metadata$isupdate metadata$row_id", column.key);
}

bool is_typed(const catalog::Table& table) {
  return !table.open && std::ranges::all_of(table.columns, &catalog::Column::type_known);
}

catalog::Column stored_column(const plan::Column& column) {
  return {.name = column.name,
          .key = column.key,
          .type = column.type,
          .type_known = column.type_known,
          .origin = column.span};
}

void refuse_length(Span span) { refuse(span, "the translation of this would be too long to read"); }

void refuse_star(Span span) { refuse({span, help::give_ddl}, "the columns that * stands for are not known here"); }

}  // namespace mergelint::transpile
