#include "ui/common/Theme.h"

#include "ui/common/FlatStyle.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPalette>
#include <QToolTip>

namespace wg::ui {
namespace {

const Colors lightColors{
    .window = 0xf3f4f6,
    .base = 0xffffff,
    .raised = 0xf6f8fa,
    .border = 0xd5d9df,
    .text = 0x1c2128,
    .mutedText = 0x5d6673,
    .accent = 0x0b66c3,
    .onAccent = 0xffffff,
    .selection = 0xcfe4fb,
    .good = 0x007a5a,
    .warning = 0x8f6200,
    .error = 0xc2400a,
    .series = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00},
    .keyword = 0x7b36b8,
    .type = 0x0b5cad,
    .builtin = 0x00746b,
    .number = 0xa34a00,
    .string = 0x2f7420,
    .comment = 0x68717d,
    .preprocessor = 0xa62e75,
    .directive = 0x3f4fb5,
};

const Colors darkColors{
    .window = 0x24272e,
    .base = 0x1a1c22,
    .raised = 0x22252c,
    .border = 0x3b404a,
    .text = 0xe1e4ea,
    .mutedText = 0x9aa3b0,
    .accent = 0x5aa9f7,
    .onAccent = 0x0d1520,
    .selection = 0x27466b,
    .good = 0x3fcfa5,
    .warning = 0xe9bb4a,
    .error = 0xff8a5c,
    .series = {0x56b4e9, 0xe69f00, 0x2fbf94, 0xdb8fb9, 0xf0e442, 0xf07a2b},
    .keyword = 0xc99bf5,
    .type = 0x74b7fa,
    .builtin = 0x55d0c3,
    .number = 0xf2b07a,
    .string = 0xa1d187,
    .comment = 0x8b94a2,
    .preprocessor = 0xf094c8,
    .directive = 0xa4b1ff,
};

QPalette paletteOf(const Colors &c)
{
    QPalette palette(c.window, c.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, c.text);
        palette.setColor(QPalette::Disabled, role, c.tint(c.text, 0.42));
    }
    palette.setColor(QPalette::Base, c.base);
    palette.setColor(QPalette::AlternateBase, c.raised);
    palette.setColor(QPalette::ToolTipBase, c.base);
    palette.setColor(QPalette::PlaceholderText, c.mutedText);
    palette.setColor(QPalette::Highlight, c.selection);
    palette.setColor(QPalette::Link, c.accent);
    palette.setColor(QPalette::LinkVisited, c.accent);
    palette.setColor(QPalette::Mid, c.border);
    palette.setColor(QPalette::Dark, c.border);
    palette.setColor(QPalette::Light, c.base);
    return palette;
}

} // namespace

QColor Colors::of(Severity severity) const
{
    return severity == Severity::Error ? error : severity == Severity::Warning ? warning : accent;
}

QColor Colors::tint(const QColor &color, double amount) const
{
    const auto mix = [amount](int from, int to) { return qRound(from + (to - from) * amount); };
    return {mix(base.red(), color.red()), mix(base.green(), color.green()), mix(base.blue(), color.blue())};
}

Theme &Theme::instance()
{
    static Theme theme;
    return theme;
}

void Theme::apply(Mode mode)
{
    // Qt 6.4 has no colour scheme hint, so the desktop's palette is read before ours first replaces it.
    static const bool desktopIsDark = [] {
        const bool isDark = QApplication::palette().window().color().lightness() < 128;
        QApplication::setStyle(new FlatStyle);
        return isDark;
    }();
    m_mode = mode;
    m_isDark = mode == Mode::System ? desktopIsDark : mode == Mode::Dark;
    const QPalette palette = paletteOf(colors());
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    emit changed();
}

const Colors &colors()
{
    return Theme::instance().isDark() ? darkColors : lightColors;
}

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
#ifdef Q_OS_WIN
    font.setFamilies({"Consolas", "DejaVu Sans Mono"}); // Qt's choice, Courier New, is too thin to read for long.
#endif
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

} // namespace wg::ui
