#pragma once

namespace wg::worker {

/// Makes this process a worker on its standard streams. It ends, with its children, when its input does.
[[noreturn]] void serve();

} // namespace wg::worker
