#pragma once

#include <optional>

#include "transpile/functions/calls.hpp"
#include "value/datetime/calendar.hpp"

namespace mergelint::transpile {

/// So many units. `count` is set where it is a constant.
struct Step {
  DatePart unit{};
  Sql amount;
  std::optional<int64_t> count;
};

Step counted(DatePart unit, int64_t count);
Step scaled(const Step& step, DatePart unit, int64_t factor);

inline bool is_moment(const Type& type) { return is_datetime(type.kind) || type.kind == TypeKind::Time; }

/// The few operations that all date functions are made of, written for the new engine. Weeks start where the
/// original's do.
struct Calendar : Site {
  /// A text is read as a timestamp.
  Typed moment_of(const plan::Expr& expr) const;
  /// The start of 1970.
  Typed epoch(const Type& like) const;
  Typed as_date(const Typed& moment) const;
  Typed as_timestamp(const Typed& moment) const;
  /// As a date, or as a timestamp with or without a zone.
  Sql fitted(const Typed& moment, const Type& wanted) const;

  Typed shifted(Typed start, Step by) const;
  Typed truncated(DatePart unit, const Typed& moment) const;
  /// A date.
  Typed month_end(const Typed& moment) const;
  /// An integer. Days of the week run from 0 on Sunday.
  Sql part(DatePart unit, const Typed& moment) const;
  /// How many starts of the unit lie between them.
  Sql boundaries(DatePart unit, const Typed& start, const Typed& end) const;
  Sql whole_units(DatePart unit, const Typed& start, const Typed& end) const;
  /// With a fraction.
  Sql seconds_between(const Typed& start, const Typed& end) const;

 private:
  Sql word(DatePart unit) const;
  Type result_of(const Type& argument) const;
  Sql integer(const Sql& extracted) const;
  Sql whole_months(const Typed& start, const Typed& end) const;
};

}  // namespace mergelint::transpile
