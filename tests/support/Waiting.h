#pragma once

#include <QEventLoop>
#include <QTimer>

#include <optional>
#include <stdexcept>
#include <tuple>

namespace wg::test {

/// Runs the event loop until the signal comes, and gives its last argument. Throws if it takes two minutes.
template <class Sender, class... Arguments>
auto awaitSignal(Sender &sender, void (Sender::*signal)(Arguments...))
{
    constexpr size_t last = sizeof...(Arguments) - 1;
    std::optional<std::decay_t<std::tuple_element_t<last, std::tuple<Arguments...>>>> result;
    QEventLoop loop;
    QObject::connect(&sender, signal, &loop, [&](Arguments... arguments) {
        if (!result)
            result = std::get<last>(std::tie(arguments...));
        loop.quit();
    });
    QTimer::singleShot(120'000, &loop, &QEventLoop::quit);
    loop.exec();
    if (!result)
        throw std::runtime_error("The signal never came.");
    return *std::move(result);
}

/// Runs the event loop for so long.
inline void pause(int milliseconds)
{
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace wg::test
