#include "ui/docks/Docks.h"

#include "ui/common/Widgets.h"

#include <QDockWidget>
#include <QEvent>
#include <QHBoxLayout>
#include <QLabel>
#include <QMainWindow>
#include <QTabBar>
#include <QToolButton>

namespace wg::ui {
namespace {

QDockWidget *dockOf(const QWidget *panel)
{
    return qobject_cast<QDockWidget *>(panel->parentWidget());
}

/// A bar that takes no room while its row is hidden.
QWidget *titleBarFor(QDockWidget *dock)
{
    auto *row = new QWidget;
    row->setObjectName("row");
    QLabel *label = plainLabel(dock->windowTitle());
    QToolButton *close = iconButton("close", Docks::tr("Close the panel"));
    close->setIconSize({12, 12});
    close->setFocusPolicy(Qt::NoFocus);
    auto *items = new QHBoxLayout(row);
    items->setContentsMargins(10, 4, 4, 4);
    items->addWidget(label, 1);
    items->addWidget(close);
    QObject::connect(dock, &QWidget::windowTitleChanged, label, &QLabel::setText);
    QObject::connect(close, &QToolButton::clicked, dock, &QWidget::close);

    auto *bar = new QWidget;
    auto *layout = new QHBoxLayout(bar);
    layout->setContentsMargins({});
    layout->addWidget(row);
    return bar;
}

} // namespace

Docks::Docks(QMainWindow &window) : m_window(window)
{
    window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.setDocumentMode(true);
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
}

void Docks::add(QWidget *panel, const char *name, const QString &title, Qt::DockWidgetArea area)
{
    auto *dock = new QDockWidget(title, &m_window);
    dock->setObjectName(name);
    dock->setTitleBarWidget(titleBarFor(dock));
    dock->setWidget(panel);
    dock->installEventFilter(this);
    m_docks << dock;
    m_areas << area;
    // Queued, because the layout is still changing when these come.
    connect(dock, &QDockWidget::dockLocationChanged, this, &Docks::updateTitleBars, Qt::QueuedConnection);
    connect(dock, &QDockWidget::visibilityChanged, this, &Docks::updateTitleBars, Qt::QueuedConnection);
}

void Docks::addOnDemand(QWidget *panel, const char *name, const QString &title, Qt::DockWidgetArea area)
{
    add(panel, name, title, area);
    m_onDemand << m_docks.back();
}

void Docks::resetLayout()
{
    QHash<Qt::DockWidgetArea, QDockWidget *> firsts;
    for (qsizetype i = 0; i < m_docks.size(); ++i) {
        m_docks[i]->setFloating(false);
        m_window.addDockWidget(m_areas[i], m_docks[i]);
        m_docks[i]->show();
        if (QDockWidget *first = firsts.value(m_areas[i]))
            m_window.tabifyDockWidget(first, m_docks[i]);
        else
            firsts.insert(m_areas[i], m_docks[i]);
    }
    for (QDockWidget *dock : std::as_const(m_onDemand))
        dock->hide();
    for (QDockWidget *first : std::as_const(firsts))
        first->raise();
    m_window.resizeDocks({firsts[Qt::LeftDockWidgetArea], firsts[Qt::RightDockWidgetArea]},
                         {280, m_window.width() * 35 / 100}, Qt::Horizontal);
    m_window.resizeDocks({firsts[Qt::BottomDockWidgetArea]}, {m_window.height() * 29 / 100}, Qt::Vertical);
    updateTitleBars();
}

void Docks::setArranging(bool isOn)
{
    m_isArranging = isOn;
    updateTitleBars();
}

void Docks::bringForward(QWidget *panel)
{
    QDockWidget *dock = dockOf(panel);
    dock->show();
    dock->raise();
    // Until the window is shown, there are no tabs to choose among. Raising what is on top already does nothing.
    if (!dock->parentWidget()->isVisible()) {
        QMetaObject::invokeMethod(dock, &QWidget::lower, Qt::QueuedConnection);
        QMetaObject::invokeMethod(dock, &QWidget::raise, Qt::QueuedConnection);
    }
}

bool Docks::isInFront(const QWidget *panel)
{
    // The docks behind a tab count as visible: Qt moves them out of the window.
    const QDockWidget *dock = dockOf(panel);
    return dock->isVisible() && (dock->isFloating() || dock->parentWidget()->rect().intersects(dock->geometry()));
}

void Docks::whenFronted(const QWidget *panel, const QObject *context, const std::function<void(bool)> &act)
{
    connect(dockOf(panel), &QDockWidget::visibilityChanged, context, act, Qt::QueuedConnection);
}

void Docks::setTitle(QWidget *panel, const QString &title)
{
    dockOf(panel)->setWindowTitle(title);
}

void Docks::enter(QWidget *panel)
{
    bringForward(panel);
    panel->activateWindow();
    if (panel->focusProxy() && panel->focusProxy()->isVisible())
        return panel->setFocus(Qt::ShortcutFocusReason);
    // The content, such as a chart, comes before the controls above it.
    QWidget *chosen = nullptr;
    for (QWidget *next = panel->nextInFocusChain(); next != panel; next = next->nextInFocusChain()) {
        if (!panel->isAncestorOf(next) || !next->isVisible() || !next->isEnabled() ||
            !(next->focusPolicy() & Qt::TabFocus))
            continue;
        const bool isContent = next->width() * next->height() * 6 > panel->width() * panel->height();
        if (isContent || !chosen)
            chosen = next;
        if (isContent)
            break;
    }
    if (chosen)
        chosen->setFocus(Qt::TabFocusReason);
}

bool Docks::eventFilter(QObject * /*watched*/, QEvent *event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::Move || type == QEvent::Resize || type == QEvent::Show || type == QEvent::Hide)
        emit layoutChanged();
    return false;
}

void Docks::updateTitleBars()
{
    for (QDockWidget *dock : std::as_const(m_docks)) {
        const bool hasTab =
            !dock->isFloating() && std::ranges::any_of(m_window.tabifiedDockWidgets(dock),
                                                       [](const QDockWidget *other) { return !other->isHidden(); });
        dock->titleBarWidget()->findChild<QWidget *>("row")->setHidden(hasTab && !m_isArranging);
    }
    for (QTabBar *tabs : m_window.findChildren<QTabBar *>(Qt::FindDirectChildrenOnly)) {
        tabs->setAccessibleName(tr("Panels"));
        tabs->setExpanding(false);
    }
}

} // namespace wg::ui
