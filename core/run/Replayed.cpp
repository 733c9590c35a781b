#include "core/run/Replayed.h"

#include "core/replay/Words.h"

namespace wg::run {

Request replayRequest(Request request, const Report &report)
{
    if (report.program)
        request.program.recording = report.program->recording;
    return request;
}

std::string describeDifference(const replay::History &history, const Report &report)
{
    const Buffer *buffer = history.cell.isShared ? nullptr : report.findBuffer(history.cell.array);
    if (!buffer || !buffer->device || uint64_t(history.cell.element) >= buffer->layout.count())
        return {};
    if (!buffer->view(buffer->device).fetch(history.cell.element))
        return {};
    const uint32_t size = buffer->layout.type.bytes;
    const auto *bytes = reinterpret_cast<const char *>(buffer->device->data()) + history.cell.element * size;
    return replay::describeDifference(history, {bytes, size}, report.device.name);
}

} // namespace wg::run
