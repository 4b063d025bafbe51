#include "driver/cost/origins.hpp"

#include <algorithm>
#include <tuple>

#include "project/project.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

namespace mergelint::driver {
namespace {

using project::history::Run;
using project::history::Shape;
using project::history::TextState;

/// Of a dotted name, or of its tokens.
std::string table_name_of(std::string_view target) { return to_lower(trim(target.substr(target.rfind('.') + 1))); }

/// The tokens of text that was cut off, without the last, which may be a part of one, or a row of VALUES begun.
std::string_view trusted_tokens(std::string_view tokens) {
  constexpr size_t longest_row = 200;
  const size_t row = tokens.rfind(") , ( ");
  if (row != std::string_view::npos && tokens.size() - row < longest_row) return tokens.substr(0, row + 2);
  return tokens.substr(0, tokens.substr(0, tokens.size() - 1).rfind(' ') + 1);
}

bool is_of_package(const project::Document& document, std::string_view package) {
  const std::string_view name = document.project().models()->name();
  return package.empty() || name.empty() || name == package;
}

}  // namespace

bool may_spell_merge(const project::Document& document) {
  const project::File::Summary& summary = document.content().summary();
  return summary.says_merge && (!document.is_derived() || summary.words.may_hold_any({"matched"}));
}

void find_derived_merge(Origin& model) {
  for (const syntax::FoundStatement& found : model.document->script().statements()) {
    if (found.kind != syntax::StatementKind::Merge || !found.derived) continue;
    const Place keyword = found.keyword.place();
    model.line = keyword.line;
    model.load = keyword.begin;
    return;
  }
}

Origins::Origins(const std::vector<const project::Document*>& documents) {
  for (const project::Document* document : documents) {
    if (document->content().try_summary() == nullptr) continue;
    if (document->project().models() != nullptr) {
      const std::string_view name = project::name_of(document->location());
      dbt_files_.emplace(to_lower(name.substr(0, name.rfind('.'))), document);
    }
    const script::Script* script = may_spell_merge(*document) ? document->try_script() : nullptr;
    if (script == nullptr) continue;
    add(*document, *script);
    for (const auto& alternative : script->alternatives()) add(*document, *alternative);
  }
}

void Origins::add(const project::Document& document, const script::Script& script) {
  for (const syntax::FoundStatement& found : script.statements()) {
    if (found.kind != syntax::StatementKind::Merge || found.derived) continue;
    Shape shape = shape_of(found.span, script.dialect(), project::history::TextKind::Template);
    std::string table = table_name_of(shape.target_tokens);
    if (table.find(Shape::wildcard) != std::string::npos) table.clear();
    const Place keyword = found.keyword.place();
    Origin origin{&document, keyword.file == &document.file() ? keyword.line : 1, keyword.begin, shape.target};
    if (table.empty()) origin.load.reset();
    const size_t fixed_size =
        shape.tokens.size() - static_cast<size_t>(std::ranges::count(shape.tokens, Shape::wildcard));
    written_[table].push_back({std::move(origin), std::move(shape), fixed_size, script.version()});
  }
}

std::vector<Origin> Origins::find(const Run& run) const {
  if (run.state == TextState::Missing) return {};
  // A MERGE in a model's hook has the model's comment too, so the comment alone does not make it the model's.
  const bool is_by_dbt = run.shape.tokens.find(" dbt_internal_dest ") != std::string::npos;
  if (!is_by_dbt) {
    if (std::vector<Origin> found = by_text(run); !found.empty()) return found;
  }
  const std::string table = table_name_of(run.shape.target);
  Origin model;
  if (!run.shape.dbt_node.empty()) model = by_dbt_node(run.shape.dbt_node);
  if (run.shape.dbt_node.empty() && is_by_dbt) model = by_dbt_name(table, {});
  if (!model) return is_by_dbt ? by_text(run) : std::vector<Origin>();
  if (!is_by_dbt && table != table_name_of(model.target)) model.is_model = false;
  return {model};
}

std::vector<Origin> Origins::by_text(const Run& run) const {
  constexpr size_t more_than_keywords = 200;
  const Shape& shape = run.shape;
  const bool is_cut = run.state == TextState::CutOff;
  const std::string_view tokens = is_cut ? trusted_tokens(shape.tokens) : shape.tokens;
  std::vector<const Written*> fitting;
  for (const std::string& table : {table_name_of(shape.target_tokens), std::string()}) {
    const auto same_table = written_.find(table);
    if (same_table == written_.end() || !fitting.empty()) continue;
    for (const Written& each : same_table->second) {
      // A template that is little more than the keywords would fit any tool's statement.
      if (table.empty() && (is_cut || each.fixed_size < std::min(tokens.size() / 2, more_than_keywords))) continue;
      if (project::history::can_expand_to(each.shape.target_tokens, shape.target_tokens) &&
          project::history::can_expand_to(each.shape.tokens, tokens, is_cut))
        fitting.push_back(&each);
    }
  }
  const auto likelihood = [&](const Written* each) {
    return std::tuple(each->fixed_size, each->shape.literals == shape.literals, each->version);
  };
  std::ranges::stable_sort(fitting, std::greater(), likelihood);
  std::vector<Origin> found;
  for (const Written* each : fitting) {
    const bool is_as_good = is_cut || each->fixed_size == fitting.front()->fixed_size;
    if (is_as_good && std::ranges::count(found, each->origin) == 0) found.push_back(each->origin);
  }
  if (is_cut && found.size() > 1) found.clear();
  return found;
}

/// A node is `model.PACKAGE.NAME`, with `.v2` after it for a version, or `snapshot.PACKAGE.NAME`.
Origin Origins::by_dbt_node(std::string_view node) const {
  const std::vector<std::string_view> parts = split(node, ".");
  if (parts.size() < 3 || (parts[0] != "model" && parts[0] != "snapshot")) return {};
  const std::string name = to_lower(parts[2]);
  const Origin version = parts.size() > 3 ? by_dbt_name(name + "_" + to_lower(parts[3]), parts[1]) : Origin();
  return version ? version : by_dbt_name(name, parts[1]);
}

Origin Origins::by_dbt_name(const std::string& name, std::string_view package) const {
  std::vector<const project::Document*> named;
  for (auto [each, last] = dbt_files_.equal_range(name); each != last; ++each) {
    if (is_of_package(*each->second, package)) named.push_back(each->second);
  }
  if (std::ranges::any_of(named, &project::Document::is_derived))
    std::erase_if(named, std::not_fn(&project::Document::is_derived));
  if (named.size() != 1) return {};
  return {.document = named.front(), .line = 1, .target = name, .is_model = named.front()->is_derived()};
}

Origin Origins::only_merge_into(std::string_view target) const {
  const auto found = written_.find(table_name_of(target));
  if (found == written_.end() || found->first.empty()) return {};
  const Origin& first = found->second.front().origin;
  const auto is_it = [&](const Written& each) { return each.origin == first; };
  return std::ranges::all_of(found->second, is_it) ? first : Origin();
}

}  // namespace mergelint::driver
