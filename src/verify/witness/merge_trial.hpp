#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "engine/executor.hpp"
#include "verify/sandbox.hpp"
#include "verify/witness/trial.hpp"

namespace mergelint::verify {

/// A Trial on whatever case the sandbox has loaded.
class MergeTrial final : public Trial {
 public:
  /// The probe may be null.
  MergeTrial(const plan::Statement& statement, const Sandbox& sandbox, engine::Probe* probe);

  /// Forgets the cached runs. Call it when the sandbox has another case.
  void reset();
  /// The tables after the first run.
  const engine::Database& left();

  const plan::Statement& statement() const override { return statement_; }
  const Run& first() override;
  const Run& second() override;
  const std::vector<Run>& outcomes() override;
  const engine::Rows& table(std::string_view id) override;
  engine::Rows rows(const plan::Rel& rel) override;
  Value value(const plan::Expr& expr, engine::Row target_row, engine::Row source_row) override;

 private:
  Run run(engine::Database& database, const engine::Environment& environment, engine::Chooser& chooser);

  const plan::Statement& statement_;
  const Sandbox& sandbox_;
  engine::PreparedStatement prepared_;
  std::unordered_map<const plan::Rel*, engine::PreparedRel> rels_;
  engine::PreparedExprs exprs_;

  std::optional<Run> first_;
  std::optional<Run> second_;
  std::vector<Run> outcomes_;
  engine::Database left_;
  std::map<std::string, engine::Rows, std::less<>> tables_;
};

}  // namespace mergelint::verify
