#pragma once

#include <cstdint>

namespace wg {

struct ByteRange {
    uint64_t offset = 0;
    uint64_t size = 0;
};

/// Fills in the local copy of bytes that are on another machine, as they are needed. Any thread may call it.
class RemoteBytes
{
public:
    virtual ~RemoteBytes() = default;

    /// Whether they are here. If they are not yet, it waits for them, but gives up soon on a silent link.
    virtual bool tryToFetch(ByteRange range) = 0;
    /// Waits for as long as it takes. Throws Error if the link has closed.
    virtual void fetchAll() = 0;
};

} // namespace wg
