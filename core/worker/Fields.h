#pragma once

#include <cstddef>
#include <type_traits>

namespace wg::worker {

/// Stands for a field of any type. It is never called.
struct AnyField {
    template <class Type>
    operator Type() const;
};

template <class Aggregate, class... Fields>
constexpr size_t fieldCount()
{
    if constexpr (requires { Aggregate{Fields{}..., AnyField{}}; })
        return fieldCount<Aggregate, Fields..., AnyField>();
    else
        return sizeof...(Fields);
}

/// Calls `visit` with all the fields of an aggregate, so that a field added to a message cannot be left behind.
template <class Aggregate, class Visit>
void visitFields([[maybe_unused]] Aggregate &aggregate, [[maybe_unused]] const Visit &visit)
{
    constexpr size_t count = fieldCount<std::remove_const_t<Aggregate>>();
    static_assert(count <= 26);
#define WG_FIELDS(N, ...)                                                                                              \
    if constexpr (count == (N)) {                                                                                      \
        auto &[__VA_ARGS__] = aggregate;                                                                               \
        visit(__VA_ARGS__);                                                                                            \
    }
    WG_FIELDS(1, a)
    WG_FIELDS(2, a, b)
    WG_FIELDS(3, a, b, c)
    WG_FIELDS(4, a, b, c, d)
    WG_FIELDS(5, a, b, c, d, e)
    WG_FIELDS(6, a, b, c, d, e, f)
    WG_FIELDS(7, a, b, c, d, e, f, g)
    WG_FIELDS(8, a, b, c, d, e, f, g, h)
    WG_FIELDS(9, a, b, c, d, e, f, g, h, i)
    WG_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
    WG_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
    WG_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
    WG_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    WG_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    WG_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    WG_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    WG_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    WG_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    WG_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    WG_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
    WG_FIELDS(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    WG_FIELDS(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
    WG_FIELDS(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
    WG_FIELDS(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
    WG_FIELDS(25, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y)
    WG_FIELDS(26, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z)
#undef WG_FIELDS
}

} // namespace wg::worker
