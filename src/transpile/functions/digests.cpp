// Digests, which some engines give as bytes and others as hexadecimal digits.

#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "transpile/functions/calls.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

std::optional<CallSite> inner_call(const CallSite& site) {
  if (site.argument(0).as<plan::Call>() == nullptr) return std::nullopt;
  return CallSite(site.writer, site.argument(0));
}

bool gives_digest_bytes(const CallSite& site) {
  return site.is(Fn::Md5Binary, Fn::Sha1Binary, Fn::Sha2Binary, Fn::NamedDigest);
}

/// md5, sha1, or sha and a number of bits.
std::string algorithm_of(const CallSite& site) {
  if (site.is(Fn::NamedDigest))
    return site.count() == 1 ? "sha1" : to_lower(site.constant_text(1, "the name of a digest"));
  if (!site.is(Fn::Sha2, Fn::Sha2Binary)) return site.is(Fn::Md5, Fn::Md5Binary) ? "md5" : "sha1";
  const std::optional<int64_t> bits = site.known_integer(1);
  if (!bits && site.count() > 1) site.give_up();
  return "sha" + std::to_string(bits.value_or(256));
}

/// In lower case, or as bytes.
Sql digest(const CallSite& site, bool as_bytes) {
  const std::string algorithm = algorithm_of(site);
  if (!is_listed("md5 sha1 sha256 sha512", algorithm)) site.give_up();
  const std::optional<CallSite> inner = inner_call(site);
  const bool is_encoded = inner && inner->is(Fn::ToUtf8);
  const Sql input = is_encoded ? inner->sql(0) : site.sql(0);
  const bool is_text = is_encoded || site.kind(0) != TypeKind::Binary;
  const auto by = [&](std::string_view result) {
    const std::string meaning = algorithm + std::string(result);
    if (std::optional<Sql> sql = site.try_use(meaning, {input})) return sql;
    // This one reads only bytes.
    if (!site.try_use(meaning + " of bytes", {input})) return std::optional<Sql>();
    return site.try_use(meaning + " of bytes", {is_text ? site.use("to_utf8", {input}) : input});
  };
  if (std::optional<Sql> same = by(as_bytes ? " bytes" : " digits")) return *same;
  const std::optional<Sql> other = by(as_bytes ? " digits" : " bytes");
  if (!other) site.give_up();
  return site.use(as_bytes ? "from_hex" : "lower_hex", {*other});
}

Sql hexadecimal(const CallSite& site, bool in_upper_case) {
  const bool is_text = site.kind(0) == TypeKind::Text;
  if (!is_text && site.kind(0) != TypeKind::Binary) site.give_up();
  const std::optional<CallSite> inner = inner_call(site);
  Sql digits;
  if (inner && gives_digest_bytes(*inner) && !site.try_use("upper_hex", {{}})) {
    digits = digest(*inner, false);
  } else {
    const Sql bytes = is_text ? site.use("to_utf8", {site.sql(0)}) : site.sql(0);
    if (std::optional<Sql> same = site.try_use(in_upper_case ? "upper_hex" : "lower_hex", {bytes})) return *same;
    digits = site.use("lower_hex", {bytes});
  }
  return in_upper_case ? function_call("UPPER", {digits}) : digits;
}

}  // namespace

std::optional<Sql> lower_digest(const CallSite& site) {
  if (site.is(Fn::Md5, Fn::Sha1, Fn::Sha2)) return digest(site, false);
  if (gives_digest_bytes(site)) return digest(site, true);
  if (site.is(Fn::LowerHex, Fn::UpperHex)) return hexadecimal(site, site.is(Fn::UpperHex));
  if (!site.is(Fn::Encode, Fn::Decode, Fn::ConvertTo)) return std::nullopt;
  const std::string encoding = to_lower(site.constant_text(1, "an encoding"));
  if (site.is(Fn::Decode) && encoding == "base64") return site.use("from_base64", {site.sql(0)});
  if (encoding != (site.is(Fn::ConvertTo) ? "utf8" : "hex")) return std::nullopt;
  if (site.is(Fn::Encode)) return hexadecimal(site, false);
  return site.use(site.is(Fn::Decode) ? "from_hex" : "to_utf8", {site.sql(0)});
}

}  // namespace mergelint::transpile
