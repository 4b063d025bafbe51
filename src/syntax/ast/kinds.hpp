#pragma once

/// What the tree and the plan tell apart in the same way.
namespace mergelint::ast {

enum class CompareOp { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, NotDistinct, Distinct };
enum class Match { Matched, NotMatched, NotMatchedBySource };
enum class Action { Update, Delete, Insert, Nothing, Error };

}  // namespace mergelint::ast
