#include "lint/rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "script/ddl.hpp"
#include "syntax/parse/parser.hpp"
#include "text/fragment.hpp"

namespace mergelint::lint {
namespace {

constexpr std::string_view free_source = "any_source_rows";

/// A catalog with one more table, or more variables.
class ExtendedCatalog final : public catalog::Catalog {
 public:
  ExtendedCatalog(std::shared_ptr<const Catalog> outer, catalog::TablePtr table,
                  std::vector<std::string> variables = {})
      : outer_(std::move(outer)), table_(std::move(table)), variables_(std::move(variables)) {}

  catalog::TablePtr find(const ast::QualifiedName& name) const override {
    return table_ && name.parts.size() == 1 && name.last().key == table_->id ? table_ : outer_->find(name);
  }
  bool has_variable(std::string_view key) const override {
    return std::ranges::count(variables_, key) > 0 || outer_->has_variable(key);
  }
  bool in_routine() const override { return outer_->in_routine(); }
  bool is_partial() const override { return outer_->is_partial(); }

 private:
  std::shared_ptr<const Catalog> outer_;
  catalog::TablePtr table_;
  std::vector<std::string> variables_;
};

catalog::TablePtr free_source_table(const Context& context) {
  catalog::Table table{.id = std::string(free_source), .name = "the source", .defined = true, .open = false};
  for (const plan::ColumnId id : context.merge().source->columns) {
    const plan::Column& column = context.column(id);
    table.open = table.open || column.rest;
    if (column.rest) continue;
    const std::string key = column.key.empty() ? fmt::format("column{}", table.columns.size() + 1) : column.key;
    table.columns.push_back({.name = column.name.empty() ? key : column.name,
                             .key = key,
                             .type = column.type_known ? column.type : Type(),
                             .type_known = column.type_known});
  }
  return std::make_shared<const catalog::Table>(std::move(table));
}

Replacement free_source_query(const plan::Merge& merge) {
  const bool needs_alias = !merge.source_alias && !merge.source_qualifier.empty();
  return {merge.source_span,
          fmt::format("(SELECT * FROM {}){}", free_source, needs_alias ? " " + merge.source_qualifier : "")};
}

bool edits_source(const plan::Merge& merge, const Replacement& change) {
  return change.span.begin < merge.source_span.end && change.span.end > merge.source_span.begin;
}

}  // namespace

bool keeps_source(const Context& context, std::span<const Replacement> replacements) {
  return std::ranges::none_of(replacements,
                              [&](const Replacement& each) { return edits_source(context.merge(), each); });
}

Rewrite::Rewrite(const Context& context, std::span<const Replacement> replacements, const RewriteOptions& options)
    : context_(context), options_(options) {
  catalogs_.push_back(context.timeline().catalog_before(context.index(), options.ddl_trust));
  if (options.change_table) catalogs_.push_back(catalog::with_changed_tables(catalogs_.back(), options.change_table));
  std::vector<Replacement> changes;
  if (options.any_source) {
    catalogs_.push_back(std::make_shared<ExtendedCatalog>(catalogs_.back(), free_source_table(context)));
    changes.push_back(free_source_query(context.merge()));
  }
  requests_.push_back(
      {options.any_source ? &parse_load(rewritten(changes)) : &context.script().lowered(context.index()),
       catalogs_.back().get(), context.dialect(), options.read_snapshots});
  std::ranges::copy_if(replacements, std::back_inserter(changes), [&](const Replacement& change) {
    return !options.any_source || !edits_source(context.merge(), change);
  });

  const Span text = rewritten(changes);
  const auto starts_script = [&](const Replacement& each) { return each.span.begin == context.found().span.begin; };
  if (std::ranges::any_of(replacements, starts_script)) {
    const syntax::Outline script = syntax::outline(text, context.dialect());
    std::ranges::copy(script.fragments, std::back_inserter(fragments_));
    for (const syntax::FoundStatement& found : script.statements) {
      ast::Statement& statement = parse(found.span);
      // The tree lacks an array's element type. A fix declares a variable with that of the column that it bounds.
      if (const auto* set = statement.as<ast::Set>(); set != nullptr && !set->items.at(0).value)
        statement.unparsed.clear();
      add(statement);
    }
  } else {
    add(parse_load(text));
  }
  statements_ = plan::bind_together(requests_);
  size_t next = 1;
  for (verify::Program::Step& step : program_.steps) {
    if (step.kind == verify::Program::Step::Kind::Run) step.statement = &statements_[next++];
  }
  if (after().as<plan::Merge>() == nullptr)
    throw SqlError(ErrorCode::Unsupported, "the change leaves no MERGE", context.found().keyword);
}

ast::Statement& Rewrite::parse(Span text) {
  return *trees_.emplace_back(syntax::parse_statement(text, context_.dialect()));
}

ast::Statement& Rewrite::parse_load(Span text) {
  return *trees_.emplace_back(context_.script().parse_as(context_.index(), text));
}

/// What the replacements leave alone still maps to its place in the file.
Span Rewrite::rewritten(std::span<const Replacement> replacements) {
  std::multimap<std::pair<uint32_t, uint32_t>, const Replacement*> ordered;
  for (const Replacement& each : replacements) ordered.emplace(std::pair(each.span.begin, each.span.end), &each);
  Span rest = context_.found().span;
  FragmentBuilder builder;
  for (const auto& [range, replacement] : ordered) {
    if (!rest.contains(replacement->span))
      throw SqlError(ErrorCode::Unsupported, "the change reaches outside the statement", replacement->span);
    builder.copy({rest.fragment, rest.begin, range.first});
    builder.generate(replacement->text, replacement->span);
    rest.begin = replacement->span.end;
  }
  builder.copy(rest);
  return fragments_.emplace_back(builder.finish())->whole();
}

void Rewrite::add(const ast::Statement& statement) {
  verify::Program::Step& step = program_.steps.emplace_back();
  if (const auto* drop = statement.as<ast::Drop>()) {
    step = {.kind = verify::Program::Step::Kind::Drop, .names = {catalogs_.back()->find(drop->names.at(0))->id}};
    return;
  }
  plan::BindRequest& request = requests_.emplace_back(
      plan::BindRequest{&statement, catalogs_.back().get(), context_.dialect(), options_.read_snapshots});
  if (const auto* create = statement.as<ast::CreateTable>()) {
    catalog::Table table = script::define(*create, {{}, catalogs_.back(), context_.dialect()});
    table.id = create->name.last().key;
    program_.created.push_back(table.id);
    program_.scratch.push_back(table.id);
    request.created = std::make_shared<const catalog::Table>(std::move(table));
    catalogs_.push_back(std::make_shared<ExtendedCatalog>(catalogs_.back(), request.created));
  } else if (const auto* set = statement.as<ast::Set>()) {
    for (const ast::Set::Item& item : set->items) step.names.push_back(item.name);
    catalogs_.push_back(std::make_shared<ExtendedCatalog>(catalogs_.back(), nullptr, step.names));
  }
}

}  // namespace mergelint::lint
