#pragma once

#include <vector>

#include "plan/statement.hpp"
#include "text/error.hpp"
#include "transpile/json/reading.hpp"

namespace mergelint::transpile {

/// The JSON on which a translation is allowed to differ, because a remark has said what it takes for granted.
class JsonAssumptions {
 public:
  JsonAssumptions(const plan::Statement& original, Dialect to);

  /// Whether something that is flattened may be no array here, in a way that the engines treat differently.
  bool covers(const Value& cell) const;
  /// Whether the translation failed on a text that is read as JSON, and is none.
  bool covers(const SqlError& error) const;

 private:
  bool is_odd(const Value& json, const JsonPath& path) const;

  std::vector<JsonPath> arrays_;
  bool expands_scalars_ = false;
  bool reads_texts_ = false;
};

/// The text in a cell, or the strings of the JSON in it.
std::vector<Value> texts_in(const Value& cell);

}  // namespace mergelint::transpile
