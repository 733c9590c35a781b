#pragma once

namespace wg::worker {

/// Makes this process the far end of a link on its standard streams: it starts workers for a client on another machine,
/// and keeps their buffers. It ends, with them, when its input ends or falls silent.
[[noreturn]] void serveLink();

} // namespace wg::worker
