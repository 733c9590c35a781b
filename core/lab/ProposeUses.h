#pragma once

#include <string>

namespace wg::lab {

/// What a kernel's text does with one of its pointers.
struct PointerUses {
    bool isRead = false;
    bool isWritten = false;
    bool isAddedTo = false; ///< By `+=`, `++` or an atomic function.
    bool isAtomic = false;  ///< By an atomic function.
    bool escapes = false;   ///< It is copied or passed on, so anything may happen through it.
};

PointerUses findUses(const std::string &body, const std::string &pointer);

} // namespace wg::lab
