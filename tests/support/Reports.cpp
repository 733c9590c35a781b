#include "tests/support/Reports.h"

#include <cstring>

namespace wg::test {
namespace {

run::Values makeValues(const buffer::Layout &layout, const Numbers &numbers)
{
    auto memory = std::make_shared<os::Memory>(layout.bytes());
    std::memset(memory->data(), int(buffer::poison), layout.bytes());
    uint64_t index = 0;
    for (std::byte *element = memory->data(), *end = element + layout.bytes(); element != end;
         element += layout.type.bytes) {
        for (const buffer::Component &component : layout.type.components) {
            if (const auto number = numbers(index++))
                buffer::store(component.scalar, element + component.offset, *number);
        }
    }
    return memory;
}

} // namespace

run::Buffer makeBuffer(const std::string &name, const buffer::Layout &layout, const Numbers &device,
                       const Numbers &host)
{
    run::Buffer result{.name = name, .layout = layout, .device = makeValues(layout, device)};
    if (host) {
        result.host = makeValues(layout, host);
        result.diff = buffer::compare(result.view(result.device), result.view(result.host));
    }
    return result;
}

buffer::Layout layoutOf(const char *type, const buffer::Shape &shape)
{
    return {buffer::builtinType(type).value(), shape};
}

run::Report makeReport(std::vector<run::Buffer> buffers)
{
    run::Report report;
    report.device.name = "CPU device";
    report.buffers = std::move(buffers);
    report.launches = {{"kernel", {4}, {128}, 0, 5}};
    report.launchCount = 1;
    report.timings.kernel = {1, 1, 1, 1};
    return report;
}

Numbers counting(std::map<uint64_t, std::optional<double>> exceptions)
{
    return [exceptions = std::move(exceptions)](uint64_t index) -> std::optional<buffer::Number> {
        const auto found = exceptions.find(index);
        return found == exceptions.end() ? double(index) : found->second;
    };
}

} // namespace wg::test
