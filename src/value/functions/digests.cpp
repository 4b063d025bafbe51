// Message digests, and bytes as hexadecimal digits.

#include <nettle/base64.h>
#include <nettle/nettle-meta.h>

#include <vector>

#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/unicode.hpp"

namespace mergelint::functions {
namespace {

enum class Algorithm { Md5, Sha1, Sha2 };

const nettle_hash& hash_for(Algorithm algorithm, int64_t bits) {
  if (algorithm != Algorithm::Sha2) return algorithm == Algorithm::Md5 ? nettle_md5 : nettle_sha1;
  for (const nettle_hash* hash : {&nettle_sha224, &nettle_sha256, &nettle_sha384, &nettle_sha512}) {
    if (int64_t{hash->digest_size} * 8 == bits) return *hash;
  }
  throw_unmodelled("SHA-2 with a size of", std::to_string(bits));
}

/// Nettle 4 dropped the length from this call.
template <class Finish>
void finish_digest(Finish finish, void* state, size_t length, uint8_t* digest) {
  if constexpr (requires { finish(state, digest); }) {
    finish(state, digest);
  } else {
    finish(state, length, digest);
  }
}

template <Algorithm Which>
Value digest_bytes(Arguments arguments, const CallContext& /*context*/) {
  const nettle_hash& hash = hash_for(Which, integer_or(arguments, 1, 256));
  const std::string_view message = arguments[0].as_text();
  std::vector<uint64_t> state(hash.context_size / sizeof(uint64_t) + 1);
  std::string digest(hash.digest_size, '\0');
  hash.init(state.data());
  hash.update(state.data(), message.size(), reinterpret_cast<const uint8_t*>(message.data()));
  finish_digest(hash.digest, state.data(), digest.size(), reinterpret_cast<uint8_t*>(digest.data()));
  return Value::binary(digest);
}

template <Algorithm Which>
Value digest_text(Arguments arguments, const CallContext& context) {
  return Value::text(to_hexadecimal(digest_bytes<Which>(arguments, context).as_text()));
}

Value named_digest(Arguments arguments, const CallContext& context) {
  const std::string name = to_lower(text_or(arguments, 1, "sha1"));
  if (name == "md5") return digest_bytes<Algorithm::Md5>(arguments.first(1), context);
  if (name == "sha1") return digest_bytes<Algorithm::Sha1>(arguments.first(1), context);
  if (!is_listed("sha256 sha384 sha512", name)) throw_unmodelled("the digest", name);
  return digest_bytes<Algorithm::Sha2>(std::array{arguments[0], Value::integer(std::stoi(name.substr(3)))}, context);
}

/// Of a number, each engine takes other bytes.
template <Function::Body Convert>
Value of_string(Arguments arguments, const CallContext& context) {
  const TypeKind kind = arguments[0].kind();
  if (kind != TypeKind::Text && kind != TypeKind::Binary) throw_unmodelled("the bytes of", to_text(arguments[0]));
  return Convert(arguments, context);
}

Value lower_hex(Arguments arguments, const CallContext& /*context*/) {
  check_text_size(2 * arguments[0].as_text().size());
  return Value::text(to_hexadecimal(arguments[0].as_text()));
}

Value upper_hex(Arguments arguments, const CallContext& context) {
  return Value::text(to_upper(lower_hex(arguments, context).as_text()));
}

Value from_base64(Arguments arguments, const CallContext& /*context*/) {
  const std::string_view text = arguments[0].as_text();
  std::vector<uint8_t> bytes(text.size() + 1);
  size_t size = bytes.size();
  base64_decode_ctx decoder{};
  base64_decode_init(&decoder);
  // The engines differ on which mistakes they pass over.
  if (base64_decode_update(&decoder, &size, bytes.data(), text.size(), text.data()) == 0 ||
      base64_decode_final(&decoder) == 0)
    throw_unmodelled("the text that is not Base64", text);
  return Value::binary(std::string(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size)));
}

Value from_hex(Arguments arguments, const CallContext& /*context*/) {
  const std::string_view digits = arguments[0].as_text();
  if (digits.size() % 2 != 0) throw_unmodelled("the odd number of hexadecimal digits in", digits);
  const std::optional<std::string> bytes = from_hexadecimal(digits);
  if (!bytes) throw_bad_value(quoted_excerpt(digits) + " is not hexadecimal");
  return Value::binary(*bytes);
}

Value to_utf8(Arguments arguments, const CallContext& /*context*/) { return Value::binary(arguments[0].as_text()); }

Value convert_to(Arguments arguments, const CallContext& context) {
  if (!equals_ignoring_case(arguments[1].as_text(), "utf8")) throw_unmodelled("the encoding", arguments[1].as_text());
  return to_utf8(arguments, context);
}

template <Function::Body Hexadecimal>
Value by_encoding(Arguments arguments, const CallContext& context) {
  if (!equals_ignoring_case(arguments[1].as_text(), "hex")) throw_unmodelled("the encoding", arguments[1].as_text());
  return Hexadecimal(arguments, context);
}

Value decode(Arguments arguments, const CallContext& context) {
  return arguments[1].as_text() == "base64" ? from_base64(arguments, context)
                                            : by_encoding<from_hex>(arguments, context);
}

constexpr Function digest_table[] = {
    define({Fn::Md5, "md5"}, "s", gives_text, digest_text<Algorithm::Md5>, Digests)
        .called(snowflake | postgres | duckdb | redshift | databricks, "md5,md5_hex"),
    define({Fn::Sha1, "sha1"}, "s", gives_text, digest_text<Algorithm::Sha1>, Digests)
        .called(snowflake | duckdb | redshift | databricks, "sha1,sha1_hex"),
    define({Fn::Sha2, "sha2"}, "s|i", gives_text, digest_text<Algorithm::Sha2>, Digests)
        .called(snowflake | redshift | databricks, "sha2,sha2_hex")
        .called(duckdb, "sha256", 1),
    define({Fn::Md5Binary, "md5_binary"}, "s", gives_binary, digest_bytes<Algorithm::Md5>, Digests)
        .called(snowflake)
        .called(bigquery | trino, "md5"),
    define({Fn::Sha1Binary, "sha1_binary"}, "s", gives_binary, digest_bytes<Algorithm::Sha1>, Digests)
        .called(snowflake)
        .called(bigquery | trino, "sha1"),
    define({Fn::Sha2Binary, "sha2_binary"}, "s|i", gives_binary, digest_bytes<Algorithm::Sha2>, Digests)
        .called(snowflake)
        .called(bigquery | trino | postgres, "sha256", 1),
    define({Fn::NamedDigest, "named_digest"}, "a|t", gives_binary, of_string<named_digest>, Digests)
        .called(oracle, "standard_hash"),
    define({Fn::ConvertTo, "convert_to"}, "tt", gives_binary, convert_to).called(postgres),
    define({Fn::LowerHex, "lower_hex"}, "s", gives_text, lower_hex)
        .called(bigquery, "to_hex")
        .written(postgres, "ENCODE({0}, 'hex')")
        .written(trino, "LOWER(TO_HEX({0}))")
        .written(duckdb | databricks, "LOWER(HEX({0}))")
        .written(snowflake, "LOWER(HEX_ENCODE({0}))")
        .written(oracle, "LOWER(RAWTOHEX({0}))"),
    define({Fn::UpperHex, "upper_hex"}, "a", gives_text, of_string<upper_hex>)
        .called(snowflake, "hex_encode")
        .called(trino, "to_hex")
        .called(oracle, "rawtohex")
        .called(duckdb | databricks, "hex"),
    define("from_hex", "t", gives_binary, from_hex, MayFail)
        .called(databricks, "unhex")
        .called(trino | bigquery | duckdb)
        .called(snowflake, "to_binary,hex_decode_binary")
        .called(oracle, "hextoraw")
        .written(postgres, "DECODE({0}, 'hex')"),
    define("from_base64", "t", gives_binary, from_base64, MayFail)
        .called(trino | bigquery | duckdb)
        .called(snowflake, "base64_decode_binary")
        .called(databricks, "unbase64")
        .written(postgres, "DECODE({0}, 'base64')"),
    define({Fn::ToUtf8, "to_utf8"}, "t", gives_binary, to_utf8, Converts)
        .called(trino)
        .called(duckdb, "encode")
        .written(postgres, "CONVERT_TO({0}, 'UTF8')")
        .written(bigquery, "CAST({0} AS BYTES)")
        .written(databricks, "CAST({0} AS BINARY)"),
    define({Fn::Encode, "encode"}, "st", gives_text, by_encoding<lower_hex>, MayFail).called(postgres),
    define({Fn::Decode, "decode"}, "tt", gives_binary, decode, MayFail).called(postgres),
};

}  // namespace

std::span<const Function> digest_functions() { return digest_table; }

}  // namespace mergelint::functions
