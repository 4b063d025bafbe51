#include "engine/bloom_filter.hpp"

#include <algorithm>
#include <bit>

namespace mergelint::engine {
namespace {

constexpr size_t bits_per_value = 128;
constexpr size_t most_bits = size_t{1} << 26U;

}  // namespace

void BloomFilter::reset(size_t expected_values) {
  const size_t bits = std::min(std::bit_ceil(bits_per_value * std::max<size_t>(expected_values, 64)), most_bits);
  bits_.assign(bits / 64, 0);
  shift_ = 64U - static_cast<unsigned>(std::countr_zero(bits));
  kind_ = TypeKind::Unknown;
}

inline uint64_t BloomFilter::position_of(const Value& value) const {
  constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15ULL;
  if (kind_ == TypeKind::Text) return hash(value) >> shift_;
  return (static_cast<uint64_t>(kind_ == TypeKind::Integer ? value.as_integer() : value.instant()) * golden_ratio) >>
         shift_;
}

void BloomFilter::add(const Value& value) {
  if (value.is_null()) return;
  const TypeKind kind = value.kind();
  const bool known = kind == TypeKind::Integer || is_datetime(kind) || kind == TypeKind::Text;
  kind_ = known && (kind_ == TypeKind::Unknown || kind_ == kind) ? kind : TypeKind::Other;
  if (kind_ == TypeKind::Other) return;
  const uint64_t position = position_of(value);
  bits_[position / 64] |= uint64_t{1} << (position % 64);
}

void BloomFilter::sift(std::span<const Value> column, std::vector<uint32_t>& rows) const {
  if (kind_ == TypeKind::Unknown || kind_ == TypeKind::Other) return;
  std::erase_if(rows, [&](uint32_t row) {
    if (column[row].kind() != kind_) return false;
    const uint64_t position = position_of(column[row]);
    return ((bits_[position / 64] >> (position % 64)) & 1U) == 0;
  });
}

}  // namespace mergelint::engine
