#include "core/lab/Contents.h"

#include "core/buffer/DataFile.h"
#include "core/lab/Fills.h"

namespace wg::lab {

void fillBuffer(const Plan &plan, const Buffer &buffer, std::byte *to)
{
    if (buffer.source != Buffer::Source::File)
        return buffer::fill(buffer.layout, to, buffer.fill);
    placeErrorsAt(plan.lab->directives[buffer.directive].as<BufferDirective>()->fill,
                  [&] { buffer::readFile(buffer.path, buffer.layout, to); });
}

void readExpected(const Plan &plan, const Expectation &expectation, std::byte *to)
{
    placeErrorsAt(plan.lab->directives[expectation.directive].as<ExpectDirective>()->value,
                  [&] { buffer::readFile(expectation.path, plan.buffers[expectation.buffer].layout, to); });
}

} // namespace wg::lab
