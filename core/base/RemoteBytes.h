#pragma once

#include <cstdint>

namespace wg {

struct ByteRange {
    uint64_t offset = 0;
    uint64_t size = 0;
};

/// Knows which parts of the local copy of another machine's bytes have been filled in. Any thread may call it.
class RemoteBytes
{
public:
    virtual ~RemoteBytes() = default;

    virtual bool has(ByteRange range) const = 0;
    /// Waits for as long as it takes. Throws Error if the link has closed.
    virtual void fetchAll() = 0;
};

} // namespace wg
