#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "project/document.hpp"
#include "script/timeline.hpp"

namespace mergelint::driver {

/// The text between a routine's statements: conditions, loops, tags and host code.
struct Code {
  /// The words of each stretch, without regard to layout, or to case outside quotes.
  std::vector<std::vector<std::string>> pieces;
  /// By a statement's index, how many pieces stand before it.
  std::map<size_t, size_t> places;
};
/// Without conditions, it lacks the headers of scopes and the client's commands.
Code code_of(const project::Document& document, size_t routine, bool with_conditions);

/// The statements of a procedure, a task or a file's top level, and the dependencies between them.
class Body {
 public:
  /// `routine` is a scope of the document's script.
  Body(const project::Document& document, size_t routine);

  const project::Document& document() const { return document_; }
  const script::Script& script() const { return document_.script(); }

  struct Step {
    size_t index = 0;
    /// How many pieces of `code()` stand before it, which tells the branch or loop that it is in.
    size_t place = 0;
    /// The tables and views that it names, also through views and streams.
    std::vector<catalog::TablePtr> tables;
    std::vector<catalog::Path> calls;
    /// The tables and variables that it reads and writes, by the last part of their names in lower case.
    std::set<std::string> reads;
    std::set<std::string> writes;
    enum class Reach {
      Named,    ///< It changes only `writes`.
      Session,  ///< A transaction, a setting or a jump: it affects all that follows, and reads no table.
      Any,      ///< A call, or a statement that is not understood.
    } reach{};
  };
  /// Null for a statement that does nothing when it runs, such as a GRANT or a view's definition.
  const Step* step(size_t index) const;
  const std::vector<Step>& steps() const { return steps_; }

  /// A program slice: the statement, the earlier ones that it depends on, and later writes to its table but MERGEs.
  std::set<size_t> slice(size_t index) const;

  const std::vector<std::vector<std::string>>& code() const { return code_.pieces; }
  /// The routine's name, parameters and settings, without those that cannot change a row.
  std::string header() const;

 private:
  void add_names(Span sql, const catalog::Catalog& names, Step& step) const;
  Step read_step(size_t index) const;
  void add_dependencies(size_t index, std::set<size_t>& slice) const;

  const project::Document& document_;
  size_t routine_;
  script::Timeline timeline_;
  std::vector<Step> steps_;
  Code code_;
};

}  // namespace mergelint::driver
