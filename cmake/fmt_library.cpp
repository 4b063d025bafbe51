// Debian has no archive of fmt, and using it from its headers alone would compile all of it into every file. This is
// the part that the headers of fmt 9 expect to be linked.

#include <fmt/format-inl.h>

static_assert(FMT_VERSION / 10000 == 9, "configure with -DMERGELINT_STATIC=OFF for other versions of fmt");

namespace fmt::detail {

template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template char decimal_point_impl<char>(locale_ref);
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template std::locale locale_ref::get<std::locale>() const;
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);

}  // namespace fmt::detail
