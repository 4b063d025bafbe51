#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/dbt/yaml.hpp"

namespace mergelint::project::dbt {

/// A model, seed, snapshot or source table as a properties file describes it. It points into that file's values.
struct Described {
  enum class Kind { Model, Source, Other } kind{};
  const Value* entry = nullptr;
  /// The source that a table belongs to, or the version of a model that is meant; else null.
  const Value* source = nullptr;
  const Value* version = nullptr;

  const std::string& name() const { return under(*entry, {"name"}).text; }
};

/// All that one file describes. A model with versions is there once for each.
const std::vector<Described>& described_in(const File& file);

/// A project's properties files. Only those that hold a wanted name are parsed. Safe to share between threads.
class Properties {
 public:
  explicit Properties(std::vector<FilePtr> files);

  struct Found {
    std::vector<Described> entries;
    /// The files that have the entries, and those that might have but cannot be read.
    std::vector<FilePtr> files;
  };
  /// The entries with this name, identifier or `defined_in`, in any letter case, in the files that also hold the words
  /// of `beside`.
  Found find(std::string_view name, std::string_view beside = {}) const;

 private:
  std::vector<FilePtr> files_;
  WordIndex words_;
};

}  // namespace mergelint::project::dbt
