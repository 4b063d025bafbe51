#include "engine/operators/window_call.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/error.hpp"
#include "value/datetime/infinity.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"

namespace mergelint::engine {
namespace {

Value count_value(size_t count) { return Value::integer(static_cast<int64_t>(count)); }

Value ratio(size_t part, size_t whole) {
  return Value::floating(whole == 0 ? 0.0 : static_cast<double>(part) / static_cast<double>(whole));
}

int64_t positive(const Context& context, const Value& value, const plan::AggregateCall& call) {
  const int64_t number = context.integer_of(value);
  if (number > 0) return number;
  throw SqlError(ErrorCode::Conversion, fmt::format("{} needs a number above zero", call.name), call.span);
}

/// The first tiles take one row more, where the rows do not divide evenly.
size_t tile_of(size_t position, size_t rows, size_t tiles) {
  const size_t size = rows / tiles;
  const size_t in_larger_tiles = (rows % tiles) * (size + 1);
  return 1 + (position < in_larger_tiles ? position / (size + 1) : rows % tiles + (position - in_larger_tiles) / size);
}

}  // namespace

bool WindowFunction::depends_on_ties() const {
  switch (call_.kind) {
    case plan::WindowCall::Kind::Rank:
    case plan::WindowCall::Kind::DenseRank:
    case plan::WindowCall::Kind::PercentRank:
    case plan::WindowCall::Kind::CumeDist: return false;
    case plan::WindowCall::Kind::Aggregate:
      return aggregator_.is_order_sensitive() || (!call_.by_peers && (call_.frame_start || call_.frame_end));
    default: return true;
  }
}

void WindowFunction::reset() {
  inputs_.reset(aggregator_.input_width());
  counted_.clear();
  results_.clear();
}

void WindowFunction::add_row(Context& context) {
  counted_.push_back(aggregator_.read(context, inputs_.add()));
  results_.emplace_back();
}

void WindowFunction::compute(Context& context, const WindowPartition& partition) {
  take_steps(partition.rows.size());
  if (call_.kind == plan::WindowCall::Kind::Aggregate) return aggregate(context, partition);
  int64_t dense_rank = 0;
  for (size_t position = 0; position < partition.rows.size(); ++position) {
    if (partition.peers[position].begin == position) ++dense_rank;
    results_[partition.rows[position]] = value_at(context, partition, position, dense_rank);
  }
}

size_t WindowFunction::range_edge(const WindowPartition& partition, size_t position, long long offset,
                                  bool is_end) const {
  const Value own = offset == 0 ? Value() : partition.keys[partition.rows[position]].back();
  if (own.is_null()) return is_end ? partition.peers[position].end : partition.peers[position].begin;
  const plan::SortKey& order = call_.order_by.front();
  const auto units = [](const Value& key) {
    if (is_exact(key.kind())) return key.as_decimal();
    if (!is_datetime(key.kind()) || is_infinite_date(key)) throw_unmodelled("a range around", to_text(key));
    return Decimal{key.as_micros(), 0};
  };
  const std::optional<Decimal> edge = add(units(own), {order.descending ? -offset : offset, 0});
  if (!edge) throw_unmodelled("a range around", to_text(own));
  const auto is_before = [&](uint32_t row) {
    const Value& key = partition.keys[row].back();
    if (key.is_null()) return order.nulls_first;
    const int place = compare(units(key), *edge) * (order.descending ? -1 : 1);
    return is_end ? place <= 0 : place < 0;
  };
  return static_cast<size_t>(std::ranges::partition_point(partition.rows, is_before) - partition.rows.begin());
}

WindowFunction::Frame WindowFunction::frame_at(const WindowPartition& partition, size_t position) const {
  const size_t size = partition.rows.size();
  const auto shifted = [&](Int128 offset) {
    return static_cast<size_t>(std::clamp<Int128>(offset + position, 0, size));
  };
  Frame frame{0, size};
  if (call_.frame_start)
    frame.begin =
        call_.by_peers ? range_edge(partition, position, *call_.frame_start, false) : shifted(*call_.frame_start);
  if (call_.frame_end)
    frame.end = call_.by_peers ? range_edge(partition, position, *call_.frame_end, true)
                               : shifted(Int128{1} + *call_.frame_end);
  frame.end = std::max(frame.begin, frame.end);
  return frame;
}

void WindowFunction::aggregate(Context& context, const WindowPartition& partition) {
  const bool only_grows = !call_.frame_start && aggregator_.takes_any_order();
  Accumulator running = aggregator_.start();
  Frame last;
  Value value;
  for (size_t position = 0; position < partition.rows.size(); ++position) {
    const Frame frame = frame_at(partition, position);
    if (position == 0 || frame != last) {
      members_.clear();
      spend(frame.end - (only_grows ? last.end : frame.begin));
      for (size_t i = only_grows ? last.end : frame.begin; i < frame.end; ++i) {
        if (counted_[partition.rows[i]]) members_.push_back(partition.rows[i]);
      }
      if (only_grows) {
        for (const uint32_t member : members_) aggregator_.add(context, running, inputs_[member]);
      }
      value = only_grows ? aggregator_.finish(context, running) : aggregator_.over(context, inputs_, members_, nullptr);
    }
    results_[partition.rows[position]] = value;
    last = frame;
  }
}

Value WindowFunction::value_at(Context& context, const WindowPartition& partition, size_t position,
                               int64_t dense_rank) const {
  const size_t size = partition.rows.size();
  const WindowPartition::Peers peers = partition.peers[position];
  const Row arguments = inputs_[partition.rows[position]];
  const auto in_frame = [&](int64_t n) { return nth(partition, frame_at(partition, position), n).value_or(Value()); };
  switch (call_.kind) {
    case plan::WindowCall::Kind::RowNumber: return count_value(position + 1);
    case plan::WindowCall::Kind::Rank: return count_value(size_t{1} + peers.begin);
    case plan::WindowCall::Kind::DenseRank: return Value::integer(dense_rank);
    case plan::WindowCall::Kind::PercentRank: return ratio(peers.begin, size - 1);
    case plan::WindowCall::Kind::CumeDist: return ratio(peers.end, size);
    case plan::WindowCall::Kind::Ntile:
      if (arguments[0].is_null()) return {};
      return count_value(tile_of(position, size, static_cast<size_t>(positive(context, arguments[0], call_.call))));
    case plan::WindowCall::Kind::Lag:
    case plan::WindowCall::Kind::Lead: return neighbour(context, partition, position);
    case plan::WindowCall::Kind::FirstValue: return in_frame(1);
    case plan::WindowCall::Kind::LastValue: return in_frame(-1);
    case plan::WindowCall::Kind::NthValue:
      return arguments[1].is_null() ? Value() : in_frame(positive(context, arguments[1], call_.call));
    case plan::WindowCall::Kind::Aggregate: break;
  }
  return {};
}

Value WindowFunction::neighbour(Context& context, const WindowPartition& partition, size_t position) const {
  const Row arguments = inputs_[partition.rows[position]];
  if (arguments.size() > 1 && arguments[1].is_null()) return {};
  int64_t offset = arguments.size() > 1 ? std::max(context.integer_of(arguments[1]), -INT64_MAX) : 1;
  if (offset == 0) return arguments[0];
  if (call_.kind == plan::WindowCall::Kind::Lag) offset = -offset;
  const Frame side = offset < 0 ? Frame{0, position} : Frame{position + 1, partition.rows.size()};
  return nth(partition, side, offset).value_or(arguments.size() > 2 ? arguments[2] : Value());
}

std::optional<Value> WindowFunction::nth(const WindowPartition& partition, Frame frame, int64_t n) const {
  const auto at = [&](size_t i) -> const Value& {
    return inputs_[partition.rows[n > 0 ? frame.begin + i : frame.end - 1 - i]][0];
  };
  const size_t size = frame.end - frame.begin;
  auto left = static_cast<size_t>(std::abs(n));
  if (!call_.ignore_nulls) return left <= size ? std::optional(at(left - 1)) : std::nullopt;
  for (size_t i = 0; i < size; ++i) {
    take_steps();
    if (!at(i).is_null() && --left == 0) return at(i);
  }
  return std::nullopt;
}

}  // namespace mergelint::engine
