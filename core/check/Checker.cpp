#include "core/check/Checker.h"

#include "core/base/Phrase.h"
#include "core/check/Run.h"

namespace wg::check {

using device::Address;

Checker::Checker(Options options) : m_run(std::make_unique<Run>(std::move(options))) {}

Checker::~Checker() = default;

const device::Properties &Checker::properties() const
{
    return m_run->device.properties();
}

void Checker::setHeapBytes(uint64_t bytes)
{
    m_run->device.setHeapBytes(bytes);
}

uint64_t Checker::freeBytes()
{
    return m_run->device.freeBytes();
}

Address Checker::allocate(uint64_t bytes, const std::string &name, uint32_t elementBytes)
{
    const Address address = m_run->device.allocate(bytes, name, elementBytes);
    m_run->arrays[address] = {.name = name, .bytes = bytes, .layout = {elementBytes}, .set = SetBytes(bytes)};
    return address;
}

Address Checker::adopt(std::span<std::byte> bytes, const std::string &name, uint32_t elementBytes)
{
    const Address address = m_run->device.adopt(bytes, name, elementBytes);
    m_run->arrays[address] = {.name = name, .bytes = bytes.size(), .layout = {elementBytes}};
    return address;
}

void Checker::release(Address address)
{
    m_run->release(address);
}

void Checker::upload(Address to, std::span<const std::byte> from)
{
    if (from.empty() || !m_run->catchUp())
        return;
    m_run->device.upload(to, from);
    const auto [array, offset] = m_run->find(to);
    array.markSet(offset, from.size());
}

void Checker::download(std::span<std::byte> to, Address from)
{
    if (!m_run->catchUp())
        throw Error(phrase("The checks did not compute the values of the buffers."));
    m_run->device.download(to, from);
}

void Checker::copy(Address to, Address from, uint64_t bytes)
{
    if (bytes == 0 || !m_run->catchUp())
        return;
    m_run->device.copy(to, from, bytes);
    const auto [target, offset] = m_run->find(to);
    const auto [source, sourceOffset] = m_run->find(from);
    if (source.set.isComplete()) {
        target.markSet(offset, bytes);
        return;
    }
    if (target.set.isComplete()) {
        target.set = SetBytes(target.bytes);
        target.set.mark(0, target.bytes);
    }
    target.set.copy(offset, source.set, sourceOffset, bytes);
}

void Checker::fill(Address to, std::byte value, uint64_t bytes)
{
    if (bytes == 0 || !m_run->catchUp())
        return;
    m_run->device.fill(to, value, bytes);
    const auto [array, offset] = m_run->find(to);
    array.markSet(offset, bytes);
}

std::unique_ptr<device::Module> Checker::load(std::string_view image)
{
    return std::make_unique<CheckedModule>(std::make_shared<CheckedCode>(m_run->device, m_run->arrays, image));
}

device::LaunchResult Checker::launch(device::Module &module, const device::Launch &launch,
                                     const device::LaunchControl &control)
{
    return m_run->launch(dynamic_cast<CheckedModule &>(module).code, launch, control);
}

void Checker::describe(Address address, const std::string &name, uint32_t elementBytes,
                       const std::vector<uint64_t> &shape)
{
    Array &array = m_run->find(address).first;
    array.name = name;
    array.layout.elementBytes = elementBytes;
    array.layout.shape = shape;
}

std::vector<Finding> Checker::findings() const
{
    return m_run->findings;
}

double Checker::checkedFraction() const
{
    return m_run->checkedFraction();
}

std::optional<Finding> Checker::unfinished() const
{
    return m_run->unfinished;
}

} // namespace wg::check
