#pragma once

#include <memory>
#include <span>
#include <vector>

#include "lint/rule.hpp"
#include "plan/bind.hpp"
#include "syntax/ast/statement.hpp"
#include "text/fragment.hpp"
#include "verify/program.hpp"

namespace mergelint::lint {

struct RewriteOptions {
  /// See plan::BindRequest.
  bool read_snapshots = false;
  script::DdlTrust ddl_trust = script::DdlTrust::All;
  /// Both versions read a free table with the source's columns, in place of the source. What holds of them then holds
  /// whatever the source does, unless the rewrite changes the source.
  bool any_source = false;
  /// Changes what the catalog gives for each name. May be empty.
  catalog::TableChange change_table;
};

/// A MERGE as it is and as it would be after some replacements, bound together. A replacement of its first word may put
/// it into a script, which can create a table, set variables, and drop the table again.
class Rewrite {
 public:
  /// Throws SqlError if the result does not parse.
  Rewrite(const Context& context, std::span<const Replacement> replacements, const RewriteOptions& options = {});
  Rewrite(const Rewrite&) = delete;
  Rewrite& operator=(const Rewrite&) = delete;

  const plan::Statement& before() const { return statements_.front(); }
  /// The rewritten MERGE, and all that runs in place of the original.
  const plan::Statement& after() const { return statements_.back(); }
  const verify::Program& program() const { return program_; }

 private:
  ast::Statement& parse(Span text);
  ast::Statement& parse_load(Span text);
  Span rewritten(std::span<const Replacement> replacements);
  void add(const ast::Statement& statement);

  const Context& context_;
  RewriteOptions options_;
  /// The plans point into these.
  std::vector<std::shared_ptr<const Fragment>> fragments_;
  std::vector<std::unique_ptr<ast::Statement>> trees_;
  std::vector<std::shared_ptr<const catalog::Catalog>> catalogs_;
  std::vector<plan::BindRequest> requests_;
  std::vector<plan::Statement> statements_;
  verify::Program program_;
};

/// Whether the replacements leave the MERGE's source as it is.
bool keeps_source(const Context& context, std::span<const Replacement> replacements);

}  // namespace mergelint::lint
