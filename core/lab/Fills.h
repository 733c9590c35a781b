#pragma once

#include "core/lab/Expression.h"
#include "core/lab/Plan.h"

namespace wg::lab {

/// The path with the folder, if the part is `file("...")`.
std::optional<std::string> filePath(const Part &part, const Context &context);

/// Settles the buffer's shape and where its values come from. It has its type. Throws as Environment does.
void resolveContents(const Environment &environment, const Context &context, const BufferDirective &directive,
                     Buffer &buffer);

/// Gives an Error from `work` the part's place.
template <class Work>
auto placeErrorsAt(const Part &part, Work work)
{
    try {
        return work();
    } catch (const Error &error) {
        throw errorAt(part, error.what());
    }
}

} // namespace wg::lab
