#pragma once

#include <cstdint>

namespace mergelint {

/// The scalar functions that some code singles out, by the file in value/functions that defines them. The rest are
/// Other.
enum class Fn : uint8_t {
  Other,
  // clang-format off
  // choices.cpp
  NullIf, Greatest, Least, GreatestSkippingNulls, LeastSkippingNulls, ZeroIfNull, NullIfZero, InUnnest, ArrayHolds,
  // conversions.cpp
  ToText, ToNumber, TryToNumber, ToDate, TryToDate, ToTimestamp, TryToTimestamp, ToZonedTimestamp, TryToZonedTimestamp,
  ToLocalTimestamp, TryToLocalTimestamp, PercentFormat, PercentParseDate, PercentParseTimestamp, PercentParseZoned,
  Strftime, Strptime, TryStrptime, DateStyle, MysqlFormat, MysqlParse, JavaFormat, JavaParseDate, JavaParseZoned,
  // dates.cpp
  Interval, DateAdd, AddInterval, SubtractInterval, AddDays, SubtractDays, AddMonths, LastDay, DateDiff,
  DateDiffUnitLast, WholeDateDiff, WholeDateDiffUnitLast, DaysBetween, DateTrunc, DateTruncUnitLast, DateTruncByName,
  Extract, ExtractFloat, Year, Quarter, Month, Week, Day, DayOfWeek, DayOfYear, Hour, Minute, Second, MakeDate,
  DateFromParts, TimeSlice, ToEpochSeconds, ToEpochMillis, ToEpochMicros, FromEpochSeconds, FromEpochMillis,
  FromEpochMicros,
  // digests.cpp
  Md5, Sha1, Sha2, Md5Binary, Sha1Binary, Sha2Binary, NamedDigest, ConvertTo, LowerHex, UpperHex, Encode, Decode,
  ToUtf8,
  // json_reads.cpp
  JsonAtKeys, JsonTextAtKeys, JsonAtKeyList, JsonTextAtKeyList, JsonQuery, JsonSerialize, JsonSerializeNulls,
  JsonArrayOrNull, JsonArrayOrMembers, JsonArrayOrItself, JsonElementText, JsonKind, JsonType, UtcTimestamp,
  // numbers.cpp
  Round, RoundOrTrunc, Floor, Ceil, Trunc, Power,
  // operators.cpp
  Add, Subtract, Multiply, Divide, Remainder, Negate, Quotient, Div0, Div0Null, SafeDivide,
  // patterns.cpp
  Like, Ilike, LikeAny, IlikeAny, LikeAll, RegexpMatchesAll, RegexpContains, RegexpReplace, RegexpReplaceFirst,
  RegexpExtract, RegexpExtractOrEmpty, RegexpExtractGroup, RegexpCount,
  // text.cpp
  ConcatOperator, Concat, ConcatSkippingNulls, ConcatWs, ConcatWsSkippingNulls, Upper, Lower, Initcap, Length,
  UnpaddedLength, OctetLength, Trim, LeftTrim, RightTrim, Substring, Left, Right, LeftPad, RightPad, Replace, Reverse,
  Repeat, Position, Instr, Contains, StartsWith, EndsWith, SplitPart, SplitPartOrNull,
  // variants.cpp
  ParseJson, TryParseJson, ToJson, Path, GetPath, Subscript, Arrow, ArrowText, JsonExtract, JsonText, JsonValue, Array,
  // zones.cpp
  CurrentDate, CurrentTimestamp, LocalTimestamp, CurrentUtc, CurrentZonedUtc, AtTimeZone, Timezone, WithTimeZone,
  CurrentDateIn, LocalTimestampIn, DateIn, WallClockIn, ConvertWallClock, ConvertLocalWallClock, ConvertUtcWallClock,
  FromUtcTimestamp, ToUtcTimestamp,
  // clang-format on
};

/// The same for aggregates.
enum class Agg : uint8_t {
  Other,
  AnyValue,
  ArgMax,
  ArgMin,
  Avg,
  BoolAnd,
  BoolOr,
  Count,
  CountIf,
  Listagg,
  ListaggOrEmpty,
  ListaggWithCommas,
  Max,
  MaxBy,
  Min,
  MinBy,
  Sum
};

}  // namespace mergelint
