#pragma once

namespace wg::worker {

/// Makes this process a worker on its standard streams or, for a client on another machine, a hub. It ends, with its
/// children, when its input does.
[[noreturn]] void serve();

} // namespace wg::worker
