#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "project/history/runs.hpp"
#include "project/workspace.hpp"

namespace mergelint::driver {

/// Where a project has a statement that a history shows.
struct Origin {
  const project::Document* document = nullptr;
  int line = 0;
  /// The offset of its keyword. Nullopt where the history's text says more than the file: the file leaves the table to
  /// a placeholder, or is a dbt model or snapshot whose MERGE is not derived.
  std::optional<uint32_t> load;
  /// As the file spells it.
  std::string target;
  /// It is a dbt model's own MERGE, whose `line` and `load` are left to find_derived_merge().
  bool is_model = false;

  explicit operator bool() const { return document != nullptr; }
  bool operator==(const Origin&) const = default;
};

/// Whether the file's own text may hold a MERGE. Most dbt models say "merge" only as a setting. Throws InputError.
bool may_spell_merge(const project::Document& document);

/// Renders the model, which takes too long to do for all that a history names. Throws InputError.
void find_derived_merge(Origin& model);

/// Finds the files of executed MERGEs. A file that cannot be read holds none.
class Origins {
 public:
  Origins() = default;
  explicit Origins(const std::vector<const project::Document*>& documents);

  /// Those that fit equally well, the likeliest first. Empty if no file has the statement.
  std::vector<Origin> find(const project::history::Run& run) const;
  /// The one MERGE into a table of this name, if the files have just one.
  Origin only_merge_into(std::string_view target) const;

 private:
  struct Written {
    Origin origin;
    project::history::Shape shape;
    /// The size of its tokens without the wildcards.
    size_t fixed_size = 0;
    std::optional<script::Version> version;
  };

  void add(const project::Document& document, const script::Script& script);
  std::vector<Origin> by_text(const project::history::Run& run) const;
  Origin by_dbt_node(std::string_view node) const;
  Origin by_dbt_name(const std::string& name, std::string_view package) const;

  /// By the last part of the target's name; under the empty name if that holds a placeholder.
  std::map<std::string, std::vector<Written>, std::less<>> written_;
  /// The files of dbt projects, by their names without the extension.
  std::multimap<std::string, const project::Document*, std::less<>> dbt_files_;
};

}  // namespace mergelint::driver
