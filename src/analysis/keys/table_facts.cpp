#include "analysis/keys/node_facts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/names.hpp"
#include "analysis/nullability.hpp"

namespace mergelint::analysis::keys {
namespace {

using catalog::Trust;

struct ScannedTable {
  Block& block;
  Terms& terms;
  const plan::Rel& scan;
  Range rows;
  const catalog::Table& table = *scan.as<plan::Scan>()->table;

  TermId column(size_t position) const { return terms.column(scan.columns[position]); }

  /// Adds the terms of those of the columns that the scan has, and lists their names.
  std::string read(const std::vector<std::string>& keys, std::vector<TermId>& found) const {
    std::vector<std::string> names;
    for (const std::string& key : keys) {
      const std::optional<size_t> position = table.find_column(key);
      if (!position || *position >= scan.columns.size()) continue;
      found.push_back(column(*position));
      names.push_back(table.columns[*position].name);
    }
    return listed(names);
  }

  /// `owner` is the table itself, or the one whose changes it streams.
  void add_keys_of(const catalog::Table& owner, std::string_view extra_column = {}) const {
    for (const catalog::Key& declared : owner.keys) {
      std::vector<std::string> columns = declared.columns;
      if (!extra_column.empty()) columns.emplace_back(extra_column);
      Key key{.kind = Key::Kind::Table, .rows = rows, .nulls_repeat = declared.nulls_repeat, .rel = &scan};
      const std::string names = read(columns, key.terms);
      if (columns.empty() || key.terms.size() < columns.size()) continue;
      const Trust trust = owner.uncertain && declared.trust == Trust::Enforced ? Trust::Unenforced : declared.trust;
      key.fact = {fmt::format("{} has one row per {}", table.name, names), declared.origin, trust};
      block.keys.push_back(std::move(key));
    }
  }

  void add_dependencies() const {
    for (const catalog::Dependency& declared : table.dependencies) {
      Dependency dependency;
      const std::string from = read(declared.from, dependency.from);
      const std::string to = read(declared.to, dependency.to);
      dependency.fact = {fmt::format("{} has one {} per {}", table.name, to, from), declared.origin, Trust::Declared};
      if (dependency.from.size() == declared.from.size()) block.dependencies.push_back(std::move(dependency));
    }
  }

  void add_not_null() const {
    for (size_t i = 0; i < std::min(table.columns.size(), scan.columns.size()); ++i) {
      if (const auto trust = not_null_trust(table, i)) block.not_null.emplace_back(column(i), *trust);
    }
  }

  /// A standard stream holds at most the old and the new version of each row.
  void add_stream_keys() const {
    const std::optional<size_t> action = table.find_column(stream_action);
    const std::optional<size_t> row_id = table.find_column(stream_row_id);
    if (!action || !row_id || table.uncertain) return;
    Key key{.rows = rows, .terms = {column(*row_id)}};
    if (!table.append_only) key.terms.push_back(column(*action));
    key.fact = {fmt::format("{} holds each version of a row once", table.name), table.origin};
    block.keys.push_back(std::move(key));
    if (table.stream_of && !table.append_only) add_keys_of(*table.stream_of, stream_action);
  }
};

}  // namespace

void add_table_facts(Block& block, Terms& terms, const plan::Rel& scan, Range rows) {
  const ScannedTable scanned{block, terms, scan, rows};
  scanned.add_keys_of(scanned.table);
  scanned.add_not_null();
  scanned.add_dependencies();
  if (scanned.table.kind == catalog::Table::Kind::Stream) scanned.add_stream_keys();
}

}  // namespace mergelint::analysis::keys
