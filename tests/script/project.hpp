#pragma once

#include <deque>
#include <string>
#include <vector>

#include "script/timeline.hpp"
#include "support/sql.hpp"

namespace mergelint::test {

/// Scripts in memory. The first is the one at hand.
class Project final : public script::Library {
 public:
  struct File {
    std::string path;
    std::string text;
  };

  explicit Project(const std::vector<File>& files, Dialect dialect = Dialect::Snowflake) {
    for (const File& file : files)
      scripts_.emplace_back(file.path, syntax::outline(sql(file.text, file.path), dialect));
    timeline_ = std::make_unique<script::Timeline>(scripts_.front(), *this);
  }
  explicit Project(const std::string& text, Dialect dialect = Dialect::Snowflake)
      : Project(std::vector<File>{{"load.sql", text}}, dialect) {}

  const script::Timeline& timeline() const { return *timeline_; }

  /// The last MERGE, or else the last statement.
  size_t subject() const {
    const auto& statements = scripts_.front().statements();
    for (size_t i = statements.size(); i-- > 0;) {
      if (statements[i].kind == syntax::StatementKind::Merge) return i;
    }
    return statements.size() - 1;
  }
  plan::Statement bind() const { return timeline_->bind(subject()); }

  std::vector<const script::Script*> project_scripts(std::string_view /*word*/) const override {
    std::vector<const script::Script*> all;
    all.reserve(scripts_.size());
    for (const script::Script& script : scripts_) all.push_back(&script);
    return all;
  }

 private:
  std::deque<script::Script> scripts_;
  std::unique_ptr<script::Timeline> timeline_;
};

/// The keys of its columns, with `*` for those of an open table that nothing names.
inline std::string column_list(const catalog::Table& table) {
  std::string list;
  for (const catalog::Column& column : table.columns) list.append(list.empty() ? "" : " ").append(column.key);
  return list;
}

}  // namespace mergelint::test
