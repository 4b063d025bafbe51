#pragma once

#include <optional>

#include "driver/verify/body.hpp"
#include "project/index/reach.hpp"
#include "verify/compare/blind_spots.hpp"

/// How two revisions of a body differ, in what can be run and in what cannot.
namespace mergelint::driver {

/// A statement of a body.
struct StepIn {
  const Body& body;
  const Body::Step& step;

  const syntax::FoundStatement& found() const { return body.script().statements()[step.index]; }
};

/// Whether two statements have the same text in the same branch, with names that mean the same tables and queries. Two
/// definitions of one table count as the same statement: `unseen_change` tells them apart.
bool runs_alike(StepIn older, StepIn newer);

/// Why the statement may do something else now, in a way that running it cannot show: a table is defined or filled
/// differently, or a routine that it calls is. Only the tables of `older` are read.
std::optional<verify::Doubt> unseen_change(StepIn older, StepIn newer, const project::Reach& reach);

/// The same for the code around the statements, a routine's header, a model's settings and a template's other arms.
std::optional<verify::Doubt> unseen_change(const Body& older, const Body& newer);

/// Whether the view's query, or one that it reads, may differ between the revisions.
bool may_have_changed(const catalog::Table& view, const project::Reach& reach);

}  // namespace mergelint::driver
