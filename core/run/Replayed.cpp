#include "core/run/Replayed.h"

#include "core/replay/Words.h"

namespace wg::run {

Request replayRequest(Request request, const Report &report)
{
    if (report.program)
        request.program.recording = report.program->recording;
    return request;
}

const Buffer *bufferWith(const replay::Cell &cell, const Report &report)
{
    const Buffer *buffer = cell.isShared ? nullptr : report.findBuffer(cell.array);
    return buffer && uint64_t(cell.element) < buffer->layout.count() ? buffer : nullptr;
}

std::string describeDifference(const replay::History &history, const Report &report)
{
    const Buffer *buffer = bufferWith(history.cell, report);
    if (!buffer || !buffer->device || !buffer->view(buffer->device).has(history.cell.element))
        return {};
    const uint32_t size = buffer->layout.type.bytes;
    const auto *bytes = reinterpret_cast<const char *>(buffer->device->data()) + history.cell.element * size;
    return replay::describeDifference(history, {bytes, size}, report.device.name);
}

} // namespace wg::run
