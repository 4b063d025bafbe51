#pragma once

#include <string>

#include "analysis/lineage.hpp"
#include "script/timeline.hpp"
#include "support/sql.hpp"

namespace mergelint::test {

/// The last statement of a script, which is a MERGE.
class BoundMerge {
 public:
  explicit BoundMerge(std::string text, Dialect dialect = default_dialect)
      : script_("test.sql", syntax::outline(sql(std::move(text)), dialect)),
        timeline_(script_, script::empty_library()),
        statement_(timeline_.bind(script_.statements().size() - 1)),
        lineage_(statement_) {}

  const plan::Statement& statement() const { return statement_; }
  const plan::Merge& merge() const { return std::get<plan::Merge>(statement_.node); }
  const analysis::Lineage& lineage() const { return lineage_; }

 private:
  script::Script script_;
  script::Timeline timeline_;
  plan::Statement statement_;
  analysis::Lineage lineage_;
};

}  // namespace mergelint::test
