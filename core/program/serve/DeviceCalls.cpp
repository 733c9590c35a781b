#include "core/base/Phrase.h"
#include "core/cpu/CpuDevice.h"
#include "core/gpu/GpuDevice.h"
#include "core/program/serve/Session.h"

namespace wg::program {
namespace {

void requireDevice(uint64_t ordinal)
{
    if (ordinal != 0)
        throw Refusal{Status::InvalidDevice,
                      phrase("There is no device {}: the program sees one, which is 0.", int64_t(ordinal))};
}

/// By cudaDeviceAttr. Programs divide by the clocks and the bus, so a device without them has round figures.
int64_t attributeOf(const device::Properties &device, int which)
{
    if (const auto found = device.attributes.find(which); found != device.attributes.end())
        return found->second;
    // clang-format off
    const std::map<int, int64_t> attributes = {
        {1, device.maxThreadsPerBlock}, {2, device.maxBlock.x}, {3, device.maxBlock.y}, {4, device.maxBlock.z},
        {5, device.maxGrid.x}, {6, device.maxGrid.y}, {7, device.maxGrid.z}, {8, device.sharedBytesPerBlock},
        {9, device.constantBytes}, {10, 32} /* warp */, {11, INT32_MAX} /* pitch */, {12, device.registersPerBlock},
        {13, 1'000'000} /* clock */, {14, 512} /* alignment */, {15, 1} /* overlap */, {16, device.multiprocessors},
        {19, 1} /* maps host memory */, {31, 1} /* concurrent kernels */, {36, 1'000'000} /* memory clock */,
        {37, 64} /* bus */, {38, 1 << 20} /* L2 */, {39, device.threadsPerMultiprocessor}, {40, 1} /* copy engines */,
        {41, 1} /* unified addresses */, {75, device.capability / 10}, {76, device.capability % 10},
        {81, device.sharedBytesPerMultiprocessor}, {82, device.registersPerMultiprocessor}, {83, 1} /* managed */,
        {89, 1} /* concurrent managed access */, {95, 1} /* cooperative launch */, {97, device.sharedBytesPerBlockOptIn},
        {106, device.blocksPerMultiprocessor}, {111, device.reservedSharedBytesPerBlock}, {115, 1} /* pools */,
    };
    // clang-format on
    const auto found = attributes.find(which);
    return found == attributes.end() ? 0 : found->second;
}

} // namespace

void Session::device(const Call &call)
{
    requireDevice(call.values[0]);
    if (call.values[1] != 0)
        m_link.write(call.values[1], std::as_bytes(std::span<const char>(m_device.properties().name.substr(0, 255))));
}

void Session::attribute(const Call &call)
{
    requireDevice(call.values[2]);
    m_link.answer(call.values[0], int32_t(attributeOf(m_device.properties(), int(call.values[1]))));
}

void Session::limit(const Call &call)
{
    enum Limit : uint8_t { Stack, PrintfBuffer, Heap };
    const uint64_t which = call.values[0];
    if (call.values[2] != 0) {
        const uint64_t usual = which == Stack ? 1024 : which == PrintfBuffer ? 1 << 20 : which == Heap ? 8 << 20 : 0;
        return m_link.answer(call.values[2], m_limits.contains(which) ? m_limits[which] : usual);
    }
    m_limits[which] = call.values[1];
    if (which == Heap)
        m_outcome.recording.heapBytes = call.values[1];
    if (auto *cpu = dynamic_cast<cpu::CpuDevice *>(&m_device))
        cpu->setHeapBytes(m_outcome.recording.heapBytes);
    auto *gpu = dynamic_cast<gpu::GpuDevice *>(&m_device);
    if (gpu && which <= Heap && !gpu->isRuined() && !gpu->setLimit(int(which), call.values[1]))
        throw Refusal{Status::InvalidValue, phrase("The device cannot take that limit, or it is too late to set it.")};
}

Session::Handle *Session::findHandle(uint64_t handle, bool mayBeDefault)
{
    constexpr uint64_t lastDefaultStream = 2;
    if (const auto found = m_handles.find(handle); found != m_handles.end())
        return &found->second;
    if (!mayBeDefault || handle > lastDefaultStream)
        throw Refusal{Status::InvalidResourceHandle,
                      phrase("The stream or event was never created, or has been destroyed.")};
    return nullptr;
}

void Session::create(const Call &call)
{
    m_handles[m_nextHandle += 16] = {call.values[1] != 0, uint32_t(call.values[2])};
    m_link.answer(call.values[0], m_nextHandle);
}

void Session::flags(const Call &call)
{
    const Handle *stream = findHandle(call.values[0], true);
    m_link.answer(call.values[1], stream ? stream->flags : 0);
}

void Session::destroy(const Call &call)
{
    findHandle(call.values[0], false);
    m_handles.erase(call.values[0]);
}

void Session::wait(const Call &call)
{
    findHandle(call.values[0], true);
    synchronize();
}

void Session::order(const Call &call)
{
    findHandle(call.values[0], true);
    findHandle(call.values[1], false);
}

void Session::record(const Call &call)
{
    findHandle(call.values[1], true);
    findHandle(call.values[0], false)->recordedAt = m_clock + m_space.milliseconds + m_outcome.kernels.milliseconds;
}

void Session::elapsed(const Call &call)
{
    const Handle &start = *findHandle(call.values[1], false);
    const Handle &end = *findHandle(call.values[2], false);
    if (!start.recordedAt || !end.recordedAt)
        throw Refusal{Status::InvalidResourceHandle,
                      phrase("Both events must have been recorded with cudaEventRecord.")};
    if (!start.keepsTime || !end.keepsTime)
        throw Refusal{Status::InvalidResourceHandle, phrase("An event was created with cudaEventDisableTiming.")};
    m_link.answer(call.values[0], float(*end.recordedAt - *start.recordedAt));
}

} // namespace wg::program
