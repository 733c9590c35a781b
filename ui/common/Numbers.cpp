#include "ui/common/Numbers.h"

#include <QLocale>

#include <algorithm>
#include <cmath>

namespace wg::ui {

QString countText(uint64_t count)
{
    return QLocale().toString(qulonglong(count));
}

QString briefText(double value, int digits)
{
    const bool isWhole = value == std::trunc(value) && std::abs(value) < std::pow(10, digits + 3);
    return isWhole ? QString::number(qlonglong(value)) : QString::number(value, 'g', digits);
}

QString figureText(double value, int digits)
{
    return briefText(value < 100 ? value : std::round(value), digits);
}

double roundStep(double least)
{
    const double power = std::pow(10, std::floor(std::log10(least)));
    const double lead = least / power;
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

std::vector<Tick> roundTicks(double low, double high, double most, bool areWhole)
{
    most = std::max(most, 2.0);
    const double step = roundStep(std::max(high / most - low / most, areWhole ? 1.0 : 0.0));
    if (low == high || !std::isnormal(step))
        return {{low, briefText(low, 7)}};
    const double magnitude = std::max(std::abs(low), std::abs(high));
    const int digits = std::clamp(int(std::log10(magnitude / step)) + 2, areWhole ? 8 : 4, 15);
    const bool inMillions = step >= 1e5 && magnitude >= 1e6 && magnitude < 1e10;
    std::vector<Tick> ticks;
    for (int i = 0; i <= most; ++i) {
        const double value = (std::ceil(low / step) + i) * step;
        if (value <= high)
            ticks.push_back(
                {value, inMillions && value != 0 ? briefText(value / 1e6, digits) + 'M' : briefText(value, digits)});
    }
    return ticks;
}

} // namespace wg::ui
