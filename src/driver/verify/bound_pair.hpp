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
  const std::vector<plan::Statement>& statements() const { return statements_; }
  /// Null unless the program has exactly one MERGE.
  const plan::Statement* only_merge(size_t side) const;
  /// The tables of the programs that each script defines itself. Both programs are bound to the first definition.
  std::vector<std::array<catalog::TablePtr, 2>> tables_defined_twice() const;

 private:
  struct Side {
    const project::Document* document = nullptr;
    std::unique_ptr<script::Timeline> timeline;
    /// The names in force where its compared statements begin.
    std::shared_ptr<const catalog::Catalog> start;
    /// By id, the tables that its statements name and that its script defines.
    std::map<std::string, catalog::TablePtr> defined;
    verify::Program program;
    /// For each step that has a statement, its index in `requests_`.
    std::vector<std::optional<size_t>> requests;
  };

  void find_scratch(size_t side, const Roles& roles);
  std::shared_ptr<const catalog::Catalog> catalog_before(size_t side, size_t index);
  void add(size_t side, size_t index);
  void add_step(size_t side, verify::Program::Step step, std::optional<plan::BindRequest> request = std::nullopt);
  void add_creation(size_t side, size_t index, plan::BindRequest request);
  void finish(Side& side);
  void settle_transactions(const std::array<Roles, 2>& roles);

  ViewTest is_changed_view_;
  std::array<Side, 2> sides_;
  std::array<std::set<std::string>, 2> scratch_;
  std::vector<std::shared_ptr<const catalog::Catalog>> catalogs_;
  std::vector<plan::BindRequest> requests_;
  std::vector<plan::Statement> statements_;
};

}  // namespace mergelint::driver
