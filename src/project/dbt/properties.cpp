#include "project/dbt/properties.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::project::dbt {
namespace {

using ByName = std::multimap<std::string, const Described*, std::less<>>;

const ByName& names_in(const File& file) {
  const std::vector<Described>& all = described_in(file);
  return file.derived<ByName>("described by name", [&] {
    ByName names;
    for (const Described& each : all) {
      std::set<std::string> own{to_lower(each.name()), to_lower(under(*each.entry, {"identifier"}).text)};
      if (each.version != nullptr) own.insert(to_lower(under(*each.version, {"defined_in"}).text));
      for (const std::string& name : own) names.emplace(name, &each);
    }
    return names;
  });
}

}  // namespace

const std::vector<Described>& described_in(const File& file) {
  const Value& content = yaml_of(file).content;
  return file.derived<std::vector<Described>>("described", [&] {
    std::vector<Described> all;
    for (const Value& model : under(content, {"models"}).items()) {
      const std::vector<Value>& versions = under(model, {"versions"}).items();
      if (versions.empty()) all.push_back({Described::Kind::Model, &model});
      for (const Value& version : versions)
        all.push_back({.kind = Described::Kind::Model, .entry = &model, .version = &version});
    }
    for (const std::string_view kind : {"seeds", "snapshots"}) {
      for (const Value& entry : under(content, {kind}).items()) all.push_back({Described::Kind::Other, &entry});
    }
    for (const Value& source : under(content, {"sources"}).items()) {
      for (const Value& table : under(source, {"tables"}).items())
        all.push_back({Described::Kind::Source, &table, &source});
    }
    return all;
  });
}

Properties::Properties(std::vector<FilePtr> files)
    : files_(std::move(files)), words_(transformed(files_, &File::try_words)) {}

Properties::Found Properties::find(std::string_view name, std::string_view beside) const {
  Found found;
  for (const size_t index : words_.holding(fmt::format("{} {}", name, beside))) {
    const auto [first, last] = names_in(*files_[index]).equal_range(to_lower(name));
    for (auto each = first; each != last; ++each) found.entries.push_back(*each->second);
    if (first != last || !yaml_of(*files_[index]).failure.empty()) found.files.push_back(files_[index]);
  }
  return found;
}

}  // namespace mergelint::project::dbt
