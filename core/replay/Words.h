#pragma once

#include "core/replay/Answer.h"

#include <functional>
#include <span>

namespace wg::replay {

/// "thread 17 of block (1, 2)"
std::string describeThread(const ThreadId &id, const LaunchShape &launch);
/// "C[3][5]". An element outside the array has its flat index.
std::string describeCell(const std::string &name, const buffer::Shape &shape, int64_t element);
/// "row 3 of A (64 cells)", "a[16] to a[31]". `elements` rise, and there is at least one.
std::string describeCells(const std::string &name, const buffer::Shape &shape, std::span<const int64_t> elements);
/// "1.5" or "{1, 2, unset}"; "unset" for no bytes.
std::string describeElement(const buffer::ElementType &type, std::string_view bytes);
/// Whether a component of 4 bytes or more still holds the poison.
bool isUnset(const buffer::Component &component, std::string_view bytes);
/// "6", or "6, copied from d_old[3]".
std::string describeValue(const History &history, const HostWrite &write);
/// In order: the threads' writes that are listed, and the host's among them.
void forEachWrite(const History &history, const std::function<void(const Write &)> &byThread,
                  const std::function<void(const HostWrite &)> &byHost);

/// A warning if the replay did not end with the bytes that the run left in the cell; otherwise empty.
std::string describeDifference(const History &history, std::string_view runBytes, const std::string &deviceName);

} // namespace wg::replay
