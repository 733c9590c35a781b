#pragma once

#include <memory>
#include <string>
#include <system_error>

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

namespace wg::os {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// Null for either of the values by which Windows reports a failure.
inline Handle own(HANDLE handle)
{
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// Why the last call failed, without a full stop.
inline std::string lastErrorText()
{
    const std::string text = std::system_category().message(int(GetLastError()));
    return text.substr(0, text.find_last_not_of(". \r\n") + 1);
}

} // namespace wg::os
