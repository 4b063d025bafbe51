#pragma once

#include <map>
#include <string>
#include <vector>

#include "dialect/dbt_adapter.hpp"
#include "project/dbt/artifacts.hpp"
#include "project/dbt/files.hpp"

namespace mergelint::project::dbt {

/// What the renderings of one model take for `env_var`.
struct Environment {
  /// Whether a variable has its default. Otherwise its value is unknown.
  bool takes_defaults = false;
  /// Whether a variable with a default was read.
  bool has_met_default = false;
};

/// Something that rendering a model asks of the rest of its project.
struct Question {
  enum class Kind { ProjectFile, Entries, Snapshot, Macro, Ref, Source, EventTime, Manifest } kind{};
  std::string name;
  /// A ref's version, or a source's group.
  std::string detail;

  auto operator<=>(const Question&) const = default;
};

struct Answer {
  /// Such as a table's name.
  std::string text;
  /// The files that it depends on.
  std::vector<FilePtr> files;

  bool operator==(const Answer&) const = default;
};

/// A project as one model sees it. It records what was asked, since a model that would get the same answers in another
/// version of the project renders the same there.
class Inputs {
 public:
  using Record = std::map<Question, Answer>;

  Inputs(const Files& files, const Artifacts& artifacts, Dialect dialect);

  /// Direct access, only for what depends on dbt_project.yml alone, which is always recorded.
  const Files& files() const { return files_; }
  const Artifacts& artifacts() const { return artifacts_; }
  Dialect dialect() const { return dialect_; }
  Environment& environment() { return environment_; }
  const DbtAdapter& adapter() const { return dbt_adapter(dialect_, files_.adapter_type()); }

  const Answer& ask(Question question);
  const Macros::Definition* macro(std::string_view name);
  /// The project's replacement for one of dbt's macros, for all adapters or for this one; null if it has none.
  const Macros::Definition* own_macro(std::string_view name);

  const Record& record() const { return record_; }
  bool would_answer_alike(const Record& other) const;

 private:
  Answer answer(const Question& question) const;

  const Files& files_;
  const Artifacts& artifacts_;
  Dialect dialect_;
  Environment environment_;
  Record record_;
};

}  // namespace mergelint::project::dbt
