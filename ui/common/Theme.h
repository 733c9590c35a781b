#pragma once

#include "core/base/Diagnostic.h"

#include <QColor>
#include <QFont>
#include <QObject>

#include <array>

namespace wg::ui {

/// Colours by meaning. Those meant for text have a contrast of 4.5:1 or more on `base`.
struct Colors {
    QColor window; ///< Tool bars, dock titles and the gaps between panels.
    QColor base;   ///< Behind content.
    QColor raised; ///< Alternate rows, cards and the editor's current line.
    QColor border;
    QColor text;
    QColor mutedText;
    QColor accent;
    QColor onAccent; ///< Text on `accent`.
    QColor selection;
    QColor good; ///< Bluish green and vermilion stay apart for every common colour blindness.
    QColor warning;
    QColor error;
    std::array<QColor, 6> series; ///< Okabe and Ito's palette, for charts.

    QColor keyword, type, builtin, number, string, comment, preprocessor, directive;

    QColor of(Severity severity) const;
    /// `base` with some of `color` mixed in: a background on which `text` stays readable.
    QColor tint(const QColor &color, double amount = 0.12) const;
};

/// The application's look. For the GUI thread only.
class Theme : public QObject
{
    Q_OBJECT

public:
    enum class Mode { System, Light, Dark };

    static Theme &instance();

    /// Sets the application's style and palette.
    void apply(Mode mode);
    Mode mode() const { return m_mode; }
    bool isDark() const { return m_isDark; }

signals:
    /// Whoever keeps a colour reads it again.
    void changed();

private:
    Theme() = default;

    Mode m_mode = Mode::System;
    bool m_isDark = false;
};

/// Those of the current theme.
const Colors &colors();

/// The font for code and for columns of numbers.
QFont codeFont();

} // namespace wg::ui
