#pragma once

#include "core/lab/Scope.h"

#include <functional>

namespace wg::lab {

/// Where an expression stands. Its functions throw Error, with the place, or Unsettled.
struct Environment {
    struct Counter {
        std::string_view name;
        int64_t value = 0;
    };

    const Scope &scope;
    std::vector<Counter> counters; ///< Of the enclosing repeats, outermost first.
    /// In the source, numbers keep their C types. In a directive, they widen to 64 bits.
    bool isSource = false;
    std::string enclosing; ///< The namespace, such as "course::".

    /// There is at least one token.
    Value evaluate(Tokens tokens) const;
    Value evaluate(const Part &part) const;
    /// A whole number in that range; `what` names it in a message.
    int64_t integer(const Part &part, std::string_view what, int64_t low = INT64_MIN, int64_t high = INT64_MAX) const;
    /// It is offered each item of a list, with its index. One that it takes counts as 0.
    using ItemTaker = std::function<bool(Tokens item, size_t index)>;
    /// The numbers of `{1, {2, 3}, make_int2(4, 5)}`, in order.
    std::vector<buffer::Number> list(Tokens tokens, const ItemTaker &takes = {}) const;
    bool isList(Tokens tokens) const;
    const Counter *findCounter(std::string_view name) const;
};

} // namespace wg::lab
