#include "ui/common/FlatStyle.h"

#include "ui/common/Icons.h"
#include "ui/common/Theme.h"

#include <QPainter>
#include <QStyleOption>

namespace wg::ui {
namespace {

void drawRounded(QPainter *painter, const QRect &rect, const QColor &fill, const QColor &outline, double radius = 4)
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setBrush(fill);
    painter->setPen(outline);
    painter->drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

void drawBottomLine(QPainter *painter, const QRect &rect, const QColor &color, int thickness = 1)
{
    painter->fillRect(rect.left(), rect.bottom() + 1 - thickness, rect.width(), thickness, color);
}

} // namespace

FlatStyle::FlatStyle() : QProxyStyle(QStringLiteral("Fusion")) {}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                              const QWidget *widget) const
{
    const Colors &c = colors();
    const QColor none = Qt::transparent;
    const bool isEnabled = option->state & State_Enabled;
    const bool isHovered = isEnabled && (option->state & State_MouseOver);
    const bool isDown = option->state & (State_Sunken | State_On);
    const bool hasFocus = option->state & State_HasFocus;
    switch (element) {
    case PE_PanelButtonCommand:
        return drawRounded(painter, option->rect,
                           c.tint(c.text, isDown      ? 0.14
                                          : isHovered ? 0.07
                                                      : 0.01),
                           hasFocus ? c.accent : c.border);
    case PE_PanelButtonTool:
        if (isDown || isHovered || !(option->state & State_AutoRaise))
            drawRounded(painter, option->rect, isDown ? c.selection : c.tint(c.text, isHovered ? 0.14 : 0.01),
                        option->state & State_AutoRaise || isDown ? none : c.border);
        return;
    case PE_FrameLineEdit: return drawRounded(painter, option->rect, none, hasFocus ? c.accent : c.border);
    case PE_FrameFocusRect:
        if (option->state & State_KeyboardFocusChange)
            drawRounded(painter, option->rect, none, c.accent, 3);
        return;
    case PE_PanelMenu:
    case PE_PanelTipLabel: return drawRounded(painter, option->rect, c.base, c.tint(c.text, 0.35), 0);
    case PE_Frame:
    case PE_FrameMenu:
    case PE_FrameGroupBox: return drawRounded(painter, option->rect, none, c.border, 0);
    case PE_PanelScrollAreaCorner: return painter->fillRect(option->rect, c.base);
    case PE_FrameTabWidget:
    case PE_FrameTabBarBase:
    case PE_FrameStatusBarItem:
    case PE_IndicatorToolBarHandle: return;
    case PE_IndicatorToolBarSeparator:
        return painter->fillRect(option->rect.center().x(), option->rect.top() + 5, 1, option->rect.height() - 10,
                                 c.border);
    case PE_IndicatorDockWidgetResizeHandle: {
        const QRect &r = option->rect;
        const QRect line = r.width() > r.height() ? QRect(r.left(), r.center().y(), r.width(), 1)
                                                  : QRect(r.center().x(), r.top(), 1, r.height());
        return painter->fillRect(isHovered ? r : line, isHovered ? c.accent : c.border);
    }
    case PE_IndicatorTabClose:
        if (isHovered)
            drawRounded(painter, option->rect, c.tint(c.text, 0.14), none);
        return icon("close", &Colors::mutedText).paint(painter, option->rect.adjusted(2, 2, -2, -2));
    case PE_IndicatorItemViewItemCheck:
    case PE_IndicatorCheckBox: {
        const bool isOn = option->state & State_On;
        const QColor mark = isEnabled ? c.accent : c.border;
        drawRounded(painter, option->rect, isOn ? mark : c.base, isOn || isHovered ? mark : c.tint(c.text, 0.5), 3);
        if (isOn)
            icon("check", &Colors::onAccent).paint(painter, option->rect.adjusted(1, 1, -1, -1));
        return;
    }
    default: return QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                            const QWidget *widget) const
{
    const Colors &c = colors();
    const QRect &rect = option->rect;
    switch (element) {
    case CE_TabBarTabShape:
        if (option->state & State_Selected) {
            painter->fillRect(rect, c.base);
            drawBottomLine(painter, rect, c.accent, 2);
        } else if (option->state & State_MouseOver) {
            painter->fillRect(rect, c.tint(c.text, 0.1));
        }
        return;
    case CE_ToolBar:
    case CE_MenuBarEmptyArea: return painter->fillRect(rect, c.window);
    case CE_MenuBarItem:
        painter->fillRect(rect, c.window);
        if (option->state & State_Selected)
            drawRounded(painter, rect, c.selection, Qt::transparent);
        return QCommonStyle::drawControl(element, option, painter, widget); // NOLINT(bugprone-parent-virtual-call)
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(rect, option->state & State_On ? c.selection : c.raised);
        painter->fillRect(rect.right(), rect.top(), 1, rect.height(), c.tint(c.border, 0.5));
        return drawBottomLine(painter, rect, c.border);
    case CE_Splitter: return drawPrimitive(PE_IndicatorDockWidgetResizeHandle, option, painter, widget);
    case CE_ProgressBarGroove: return drawRounded(painter, rect, c.base, c.border, 3);
    default: return QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex *option, QPainter *painter,
                                   const QWidget *widget) const
{
    // A menu's arrow would crowd a lone icon.
    if (const auto *button = qstyleoption_cast<const QStyleOptionToolButton *>(option);
        button && button->toolButtonStyle == Qt::ToolButtonIconOnly && !button->icon.isNull()) {
        QStyleOptionToolButton plain = *button;
        plain.features.setFlag(QStyleOptionToolButton::HasMenu, false);
        return QProxyStyle::drawComplexControl(control, &plain, painter, widget);
    }
    if (control != CC_ScrollBar)
        return QProxyStyle::drawComplexControl(control, option, painter, widget);
    const Colors &c = colors();
    painter->fillRect(option->rect, c.base);
    const auto *bar = qstyleoption_cast<const QStyleOptionSlider *>(option);
    if (!bar || bar->minimum == bar->maximum)
        return;
    const QRect slider = subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2);
    drawRounded(painter, slider, c.tint(c.text, option->state & (State_MouseOver | State_Sunken) ? 0.5 : 0.28),
                Qt::transparent);
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex *option, SubControl part,
                                const QWidget *widget) const
{
    const auto *bar = qstyleoption_cast<const QStyleOptionSlider *>(option);
    if (control != CC_ScrollBar || !bar)
        return QProxyStyle::subControlRect(control, option, part, widget);
    // There are no arrow buttons: the groove is the whole bar.
    const bool isHorizontal = bar->orientation == Qt::Horizontal;
    const int length = isHorizontal ? bar->rect.width() : bar->rect.height();
    const double content = double(bar->maximum) - bar->minimum + bar->pageStep;
    const int size = std::min(length, std::max(28, int(length * (bar->pageStep / std::max(content, 1.0)))));
    const int start =
        sliderPositionFromValue(bar->minimum, bar->maximum, bar->sliderPosition, length - size, bar->upsideDown);
    const auto along = [&](int from, int to) {
        return visualRect(bar->direction, bar->rect,
                          isHorizontal ? QRect(from, 0, to - from, bar->rect.height())
                                       : QRect(0, from, bar->rect.width(), to - from));
    };
    switch (part) {
    case SC_ScrollBarSlider: return along(start, start + size);
    case SC_ScrollBarSubPage: return along(0, start);
    case SC_ScrollBarAddPage: return along(start + size, length);
    case SC_ScrollBarGroove: return along(0, length);
    default: return {};
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &contents,
                                  const QWidget *widget) const
{
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    switch (type) {
    case CT_ItemViewItem:
    case CT_MenuItem:
    case CT_LineEdit:
    case CT_ComboBox: return size + QSize(0, 3);
    case CT_PushButton: return size + QSize(10, 2);
    default: return size;
    }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const
{
    switch (metric) {
    case PM_ScrollBarExtent: return 12;
    case PM_DockWidgetSeparatorExtent:
    case PM_SplitterWidth: return 5;
    case PM_ToolTipLabelFrameWidth: return 5;
    case PM_ToolBarIconSize: return 16;
    case PM_ToolBarItemSpacing: return 3;
    case PM_TabBarTabHSpace: return 20;
    case PM_TabBarTabOverlap:
    case PM_TabBarTabShiftVertical: return 0;
    default: return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                         QStyleHintReturn *result) const
{
    switch (hint) {
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText: return 0;
    case SH_Table_GridLineColor: return int(colors().tint(colors().border, 0.55).rgba());
    default: return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

QIcon FlatStyle::standardIcon(StandardPixmap which, const QStyleOption *option, const QWidget *widget) const
{
    switch (which) {
    case SP_TitleBarCloseButton:
    case SP_DockWidgetCloseButton:
    case SP_LineEditClearButton: return icon("close", &Colors::mutedText);
    case SP_ToolBarHorizontalExtensionButton: return icon("more");
    case SP_MessageBoxCritical: return icon(Severity::Error);
    case SP_MessageBoxWarning: return icon(Severity::Warning);
    case SP_MessageBoxInformation:
    case SP_MessageBoxQuestion: return icon(Severity::Note);
    default: return QProxyStyle::standardIcon(which, option, widget);
    }
}

} // namespace wg::ui
