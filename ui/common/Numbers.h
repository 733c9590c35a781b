#pragma once

#include <QString>

#include <vector>

namespace wg::ui {

/// With the locale's separators between thousands.
QString countText(uint64_t count);
/// Rounded, for a scale or a narrow cell. Whole numbers of a usual size stay exact.
QString briefText(double value, int digits = 4);

/// A measured figure: so many digits below 100, and whole from there on.
QString figureText(double value, int digits = 3);

/// The least of 1, 2 or 5 times a power of ten that is not below `least`.
double roundStep(double least);

struct Tick {
    double value = 0;
    QString label;
};

/// About `most` round values from `low` to `high`, for an axis.
std::vector<Tick> roundTicks(double low, double high, double most, bool areWhole = false);

} // namespace wg::ui
