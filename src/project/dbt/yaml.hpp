#pragma once

#include <initializer_list>
#include <string_view>

#include "project/index/file_set.hpp"
#include "syntax/jinja/value.hpp"

namespace mergelint::project::dbt {

using syntax::jinja::Value;

/// A YAML file as the values that templates see, each with its place.
struct Yaml {
  Value content = Value::none();
  /// Why it cannot be read, with the place; otherwise empty.
  std::string failure;
};
/// Parsed once for each version of a file.
const Yaml& yaml_of(const File& file);

/// The content of the YAML file of this name in a folder; None if it cannot be read.
const Value& yaml_in(const FileSet& files, std::string_view folder, std::string_view name);

/// What lies under a path of keys; None if there is nothing.
const Value& under(const Value& dict, std::initializer_list<std::string_view> keys);

/// A list's items, or a single value as a list of one.
std::vector<Value> as_list(const Value& value);

/// Whether the setting, and each of its items, has a known value.
bool is_known(const Value& setting);

}  // namespace mergelint::project::dbt
