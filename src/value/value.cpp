#include "value/value.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "value/budget.hpp"
#include "value/decimal.hpp"
#include "value/variant.hpp"

namespace mergelint {

static_assert(sizeof(Value) == 16);

struct Value::Shared {
  virtual ~Shared() = default;
  mutable std::atomic<size_t> owners = 1;
};

namespace {

/// What a payload holds on the heap, leaving out the values in it, which count for themselves.
size_t heap_bytes(const auto& /*plain*/) { return 0; }
size_t heap_bytes(const std::string& text) { return text.size(); }
size_t heap_bytes(const VariantNode& node) {
  size_t bytes = node.elements.size() * sizeof(Value);
  for (const VariantMember& member : node.members) bytes += sizeof member + member.key.size();
  return bytes;
}

}  // namespace

template <class Payload>
struct Value::Box final : Shared {
  explicit Box(Payload content) : payload(std::move(content)) {
    const size_t bytes = size();
    spend(bytes / 8);
    take_memory(bytes);
  }
  ~Box() override { return_memory(size()); }

  size_t size() const {
    constexpr size_t allocator_overhead = 32;
    return sizeof(Box) + allocator_overhead + heap_bytes(payload);
  }

  Payload payload;
};

template <class Payload>
Value Value::boxed(TypeKind value_kind, Payload payload) {
  const Shared* box = new Box<Payload>(std::move(payload));
  return {value_kind, std::bit_cast<intptr_t>(box), shared_tag};
}

template <class Payload>
const Payload& Value::unboxed() const {
  return static_cast<const Box<Payload>*>(shared())->payload;
}

const Value::Shared* Value::shared() const { return std::bit_cast<const Shared*>(static_cast<intptr_t>(word())); }

void Value::retain() const { shared()->owners.fetch_add(1, std::memory_order_relaxed); }

void Value::release() const {
  if (shared()->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete shared();
}

Value Value::decimal(Decimal number) {
  if (!fits_int64(number.unscaled)) return boxed(TypeKind::Decimal, number);
  return {TypeKind::Decimal, static_cast<int64_t>(number.unscaled), static_cast<uint8_t>(number.scale)};
}

Value Value::floating(double number) { return {TypeKind::Float, std::bit_cast<int64_t>(number)}; }

Value Value::single(float number) { return {TypeKind::Float, std::bit_cast<int64_t>(double{number}), 1}; }

Value Value::of_bytes(TypeKind value_kind, std::string_view bytes) {
  if (bytes.size() > sizeof(Cell::bytes)) return boxed(value_kind, std::string(bytes));
  Value value(value_kind, 0, static_cast<uint8_t>(bytes.size()));
  std::ranges::copy(bytes, value.cell_.bytes);
  return value;
}

Value Value::text(std::string_view characters) { return of_bytes(TypeKind::Text, characters); }

Value Value::binary(std::string_view bytes) { return of_bytes(TypeKind::Binary, bytes); }

Value Value::interval(Interval span) { return boxed(TypeKind::Interval, span); }

Value Value::variant(VariantNode node) { return boxed(TypeKind::Variant, std::move(node)); }

Decimal Value::as_decimal() const { return is_shared() ? unboxed<Decimal>() : Decimal{word(), cell_.tag}; }

double Value::as_double() const {
  if (cell_.kind == TypeKind::Float) return std::bit_cast<double>(word());
  return cell_.kind == TypeKind::Integer ? static_cast<double>(word()) : to_double(as_decimal());
}

std::string_view Value::shared_text() const { return unboxed<std::string>(); }

Interval Value::as_interval() const { return unboxed<Interval>(); }

const VariantNode& Value::as_variant() const { return unboxed<VariantNode>(); }

namespace {

template <class Ordered>
int order(const Ordered& a, const Ordered& b) {
  return static_cast<int>(b < a) - static_cast<int>(a < b);
}

int compare_numbers(const Value& a, const Value& b) {
  if (is_exact(a.kind()) && is_exact(b.kind())) return compare(a.as_decimal(), b.as_decimal());
  const double left = a.as_double();
  const double right = b.as_double();
  if (std::isnan(left) || std::isnan(right)) return order(std::isnan(left), std::isnan(right));
  return order(left, right);
}

/// Engines compare intervals as if each month had 30 days.
Int128 nominal_length(Interval span) { return (Int128{span.months} * 30 + span.days) * micros_per_day + span.micros; }

int compare_bytes(std::string_view a, std::string_view b) {
  if (const size_t common = std::min(a.size(), b.size()); common > 64) spend(common / 16);
  return a.compare(b);
}

int compare_variants(const VariantNode& a, const VariantNode& b) {
  if (a.shape != b.shape) return order(a.shape, b.shape);
  spend(2 + 2 * std::min(a.elements.size() + 2 * a.members.size(), b.elements.size() + 2 * b.members.size()));
  for (size_t i = 0; i < std::min(a.elements.size(), b.elements.size()); ++i) {
    if (const int result = compare(a.elements[i], b.elements[i])) return result;
  }
  for (size_t i = 0; i < std::min(a.members.size(), b.members.size()); ++i) {
    if (const int result = compare_bytes(a.members[i].key, b.members[i].key)) return result;
    if (const int result = compare(a.members[i].value, b.members[i].value)) return result;
  }
  if (a.shape == VariantShape::Scalar) return compare(a.scalar, b.scalar);
  return order(a.elements.size() + a.members.size(), b.elements.size() + b.members.size());
}

uint64_t hash_bytes(std::string_view bytes) {
  spend(bytes.size() / 2);
  uint64_t state = 0xCBF29CE484222325ULL;
  for (const char byte : bytes) state = (state ^ static_cast<unsigned char>(byte)) * 0x100000001B3ULL;
  return mix_bits(state);
}

/// Through the nearest double, since that is how an exact number compares with a float.
uint64_t hash_number(double number) {
  if (std::isnan(number)) return mix_bits(1);
  return mix_bits(number == 0 ? 0 : std::bit_cast<uint64_t>(number));
}

uint64_t hash_variant(const VariantNode& node) {
  spend(4 * (1 + node.elements.size() + node.members.size()));
  uint64_t state = hash_combine(static_cast<uint64_t>(node.shape), node.scalar);
  for (const Value& element : node.elements) state = hash_combine(state, element);
  for (const VariantMember& member : node.members) state = hash_combine(state ^ hash_bytes(member.key), member.value);
  return mix_bits(state);
}

}  // namespace

int Value::compare_general(const Value& a, const Value& b) {
  // Most values that are compared are copies of one another.
  if (std::memcmp(&a.cell_, &b.cell_, sizeof(Cell)) == 0) return 0;
  const TypeKind kind = family_of(a.kind());
  if (kind != family_of(b.kind())) return order(kind, family_of(b.kind()));
  switch (kind) {
    case TypeKind::Unknown: return 0;
    case TypeKind::Text:
    case TypeKind::Binary: return compare_bytes(a.as_text(), b.as_text());
    case TypeKind::Decimal: return compare_numbers(a, b);
    case TypeKind::Interval: return order(nominal_length(a.as_interval()), nominal_length(b.as_interval()));
    case TypeKind::Variant: return compare_variants(a.as_variant(), b.as_variant());
    case TypeKind::Boolean: return order(a.as_boolean(), b.as_boolean());
    default:
      return a.is_zoned() != b.is_zoned() ? order(a.instant(), b.instant()) : order(a.as_micros(), b.as_micros());
  }
}

uint64_t hash(const Value& value) {
  switch (family_of(value.kind())) {
    case TypeKind::Unknown: return mix_bits(2);
    case TypeKind::Text:
    case TypeKind::Binary: return hash_bytes(value.as_text());
    case TypeKind::Decimal: return hash_number(value.as_double());
    case TypeKind::Interval: return mix_bits(static_cast<uint64_t>(nominal_length(value.as_interval())));
    case TypeKind::Variant: return hash_variant(value.as_variant());
    case TypeKind::Boolean: return mix_bits(value.as_boolean() ? 3 : 4);
    default: return mix_bits(static_cast<uint64_t>(value.instant()));
  }
}

}  // namespace mergelint
