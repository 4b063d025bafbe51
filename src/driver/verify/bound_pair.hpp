#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "driver/verify/alignment.hpp"
#include "plan/bind.hpp"
#include "project/document.hpp"
#include "script/timeline.hpp"
#include "verify/program.hpp"

namespace mergelint::driver {

/// Statements of two scripts, bound together as two programs.
class BoundPair {
 public:
  using ViewTest = std::function<bool(const catalog::Table&)>;

  /// A table is as its own script defines it, else as the other script does, else as the project does. With
  /// `is_changed_view` the scripts are two revisions instead: each reads its own views, and both run on the second's
  /// tables. Throws SqlError for a statement that is past a limit.
  BoundPair(std::array<const project::Document*, 2> documents, const std::array<Roles, 2>& roles,
            ViewTest is_changed_view = {});

  const project::Document& document(size_t side) const { return *sides_[side].document; }
  const verify::Program& program(size_t side) const { return sides_[side].program; }
  /// Roles::compared.
  const std::vector<size_t>& compared(size_t side) const { return sides_[side].compared; }
  const std::vector<plan::Statement>& statements() const { return statements_; }
  /// Null unless the program has exactly one MERGE.
  const plan::Statement* only_merge(size_t side) const;
  /// The tables of the programs that each script defines itself. Both programs are bound to the first definition.
  std::vector<std::array<catalog::TablePtr, 2>> tables_defined_twice() const;

 private:
  struct Side {
    const project::Document* document = nullptr;
    std::vector<size_t> compared;
    std::unique_ptr<script::Timeline> timeline;
    /// The names in force where its compared statements begin.
    std::shared_ptr<const catalog::Catalog> start;
    /// By id, the tables that its statements name and that its script defines.
    std::map<std::string, catalog::TablePtr> defined;
    verify::Program program;
    /// Ids of the tables that it makes only for a step of the load.
    std::set<std::string> scratch;
  };

  void find_scratch(size_t side, const Roles& roles);
  std::shared_ptr<const catalog::Catalog> catalog_before(size_t side, size_t index);
  void add(size_t side, size_t index);
  void finish(size_t side, size_t& request);
  void settle_transactions(const std::array<Roles, 2>& roles);

  ViewTest is_changed_view_;
  std::array<Side, 2> sides_;
  std::vector<std::shared_ptr<const catalog::Catalog>> catalogs_;
  /// Copies of the SETs, in which each variable has its declared type.
  std::vector<std::shared_ptr<const ast::Statement>> typed_sets_;
  /// One for each step that runs a statement, the first program's first.
  std::vector<plan::BindRequest> requests_;
  std::vector<plan::Statement> statements_;
};

}  // namespace mergelint::driver
