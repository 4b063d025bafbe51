#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/dbt/files.hpp"

namespace mergelint::project::dbt {

/// Tells which models may read a model, without rendering any: those that spell its name, put a name like it together,
/// or call a macro that does.
class Readers {
 public:
  explicit Readers(const Files& files);

  /// The locations of the models that may read `model`.
  std::vector<std::string> of(std::string_view model) const;

 private:
  const Files& files_;
  std::vector<std::string> model_locations_;
  /// Those models, and then the files of macros.
  std::vector<FilePtr> templates_;
  WordIndex words_;
  /// For each ref() that computes its name: its template, and texts that the name is sure to hold.
  std::vector<std::pair<size_t, std::vector<std::string>>> computed_;
};

}  // namespace mergelint::project::dbt
