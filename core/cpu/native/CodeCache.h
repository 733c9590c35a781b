#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace wg::cpu::native {

/// The system does not let this process run code that it has made.
struct Forbidden {
};

/// Gives executable memory that holds `code`. Any thread may call it. Throws Forbidden.
///
/// Workers make the same loops, and changing a page's protection interrupts every core, so equal code is shared for
/// as long as anyone holds it.
std::shared_ptr<const uint8_t> executableCopyOf(std::span<const uint8_t> code);

} // namespace wg::cpu::native
