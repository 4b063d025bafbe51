#include "transpile/check/read_back.hpp"

#include <algorithm>
#include <map>

#include "dialect/json_syntax.hpp"
#include "plan/merge_validity.hpp"
#include "plan/walk.hpp"
#include "script/ddl.hpp"
#include "syntax/parse/parser.hpp"
#include "text/source_file.hpp"
#include "transpile/writer.hpp"

namespace mergelint::transpile {

/// The original's tables under their new names, with the columns that were inferred for them.
class Counterpart::Names final : public catalog::Catalog {
 public:
  Names(const Job& job, const catalog::Catalog& old_names, const plan::Statement& original, bool minds_case)
      : job_(job), old_names_(old_names), original_(original), minds_case_(minds_case) {}

  catalog::TablePtr find(const ast::QualifiedName& name) const override {
    const catalog::Path path = catalog::path_of(name);
    catalog::TablePtr& known = tables_[catalog::id_of(path)];
    if (known) return known;
    if (const auto stage = job_.stages.find(name.last().key); stage != job_.stages.end()) {
      const auto files = std::ranges::find(original_.tables, stage->second, &catalog::Table::id);
      if (files != original_.tables.end()) return known = renamed(**files);
    }
    const ast::QualifiedName* old_name = job_.tables.original(name);
    if (old_name == nullptr)
      return known = std::make_shared<const catalog::Table>(catalog::undefined_table(name, path));
    catalog::TablePtr found = old_names_.find(*old_name);
    // CREATE TABLE ... AS fills a table that is not yet among the names.
    const auto* fill = original_.as<plan::Insert>();
    if (fill != nullptr && fill->target.table->id == found->id) found = fill->target.table;
    const auto bound = std::ranges::find(original_.tables, found->id, &catalog::Table::id);
    return known = renamed(bound != original_.tables.end() ? **bound : *found);
  }
  bool has_variable(std::string_view key) const override { return old_names_.has_variable(key); }

  void add(const ast::QualifiedName& name, catalog::TablePtr table) {
    tables_[catalog::id_of(catalog::path_of(name))] = std::move(table);
  }

 private:
  catalog::TablePtr renamed(catalog::Table table) const {
    std::map<std::string, std::string> keys;
    for (catalog::Column& column : table.columns) {
      const bool has_placeholder = column.name.find('{') != std::string::npos;
      column.key = keys[column.key] = has_placeholder ? column.key : translated_key(column.name, column.key, job_.to);
      if (!offers(job_.to, Construct::Defaults)) column.default_value = nullptr;
      if (column.type.kind == TypeKind::Variant && !json_syntax(job_.to).stores_json) column.type = {TypeKind::Text};
      if (column.type.kind != TypeKind::Text) continue;
      column.type = translated_text(job_.from, job_.to, column.type);
      // Nothing is known of the collation of a table that is defined elsewhere.
      const bool is_own = table.defined && table.origin.place().file == original_.span.place().file;
      if (!is_own && !minds_case_) column.type.collation.clear();
    }
    for (catalog::Key& key : table.keys) {
      for (std::string& column : key.columns) column = keys[column];
    }
    table.open = false;
    table.defined = true;
    table.layouts.clear();
    table.checks.clear();
    return std::make_shared<const catalog::Table>(std::move(table));
  }

  const Job& job_;
  const catalog::Catalog& old_names_;
  const plan::Statement& original_;
  bool minds_case_;
  mutable std::map<std::string, catalog::TablePtr> tables_;
};

Counterpart::Counterpart(Job& job, const plan::Statement& original, std::span<const std::string> translation,
                         bool minds_case)
    : names_(std::make_shared<Names>(job, job.catalog_before(job.index), original, minds_case)) {
  std::map<std::string, plan::ExprPtr> parameters;
  plan::walk(original, {.expr = [&](const plan::Expr& expr) {
               const auto* parameter = expr.as<plan::Parameter>();
               for (const auto& [name, old_name] : job.parameters) {
                 if (parameter != nullptr && parameter->name == old_name && name != old_name)
                   parameters.emplace(name, std::make_shared<const plan::Expr>(expr));
               }
             }});
  for (const std::string& sql : translation) {
    Span text = job.drafts.emplace_back(SourceFile::from_bytes("translation", sql + ";"))->whole();
    --text.end;
    const ast::Statement& tree = *trees_.emplace_back(syntax::parse_statement(text, job.to));
    if (tree.as<ast::Transaction>() != nullptr || tree.as<ast::Drop>() != nullptr) continue;
    plan::BindRequest request{.statement = &tree,
                              .catalog = names_.get(),
                              .dialect = job.to,
                              .read_snapshots = false,
                              .ddl_dialect = job.from,
                              .variables = &parameters};
    if (const auto* create = tree.as<ast::CreateTable>()) {
      request.created = std::make_shared<const catalog::Table>(
          script::define(*create, {catalog::path_of(create->name), names_, job.to}));
      names_->add(create->name, request.created);
      program_.created.push_back(request.created->id);
      program_.scratch.push_back(request.created->id);
    }
    program_.steps.push_back({.statement = &statements_.emplace_back(plan::bind(request))});
  }
}

std::optional<plan::Problem> Counterpart::fault() const {
  for (const plan::Statement& statement : statements_) {
    std::vector<plan::MergeFault> faults = plan::merge_faults(statement);
    if (faults.empty()) faults = plan::release_faults(statement);
    if (!faults.empty()) return plan::Problem{.message = faults.front().message};
    const auto problem = std::ranges::find(statement.problems, plan::Problem::Kind::Invalid, &plan::Problem::kind);
    if (problem != statement.problems.end()) return *problem;
  }
  return std::nullopt;
}

}  // namespace mergelint::transpile
