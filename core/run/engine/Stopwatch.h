#pragma once

#include <chrono>
#include <optional>

namespace wg::run {

using Clock = std::chrono::steady_clock;

class Stopwatch
{
public:
    double milliseconds() const { return std::chrono::duration<double, std::milli>(Clock::now() - m_start).count(); }

private:
    Clock::time_point m_start = Clock::now();
};

template <class Work>
double millisecondsOf(const Work &work)
{
    const Stopwatch watch;
    work();
    return watch.milliseconds();
}

inline std::optional<Clock::time_point> secondsFromNow(std::optional<double> seconds)
{
    if (!seconds)
        return {};
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*seconds));
}

} // namespace wg::run
