#include "ui/docks/Enlarger.h"

#include "ui/docks/Docks.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QTabBar>

namespace wg::ui {

Enlarger::Enlarger(QMainWindow &window, Docks &docks) : m_window(window), m_docks(docks)
{
    connect(&docks, &Docks::layoutChanged, this, &Enlarger::followLayout, Qt::QueuedConnection);
}

void Enlarger::enlarge(const QWidget *widget)
{
    shrink();
    m_usualLayout = m_window.saveState(Docks::layoutVersion);
    for (QDockWidget *dock : m_docks.all()) {
        if (dock->isAncestorOf(widget) && !dock->isFloating())
            m_enlarged = dock;
        else if (!dock->isFloating())
            dock->hide();
    }
    m_window.centralWidget()->setHidden(m_enlarged);
    emit changed(true);
}

void Enlarger::shrink()
{
    if (m_usualLayout.isEmpty())
        return;
    // Panels that were called for in the meantime stay open.
    QList<QDockWidget *> inFront = m_docks.all();
    inFront.removeIf([](const QDockWidget *dock) { return !Docks::isInFront(dock->widget()); });
    m_enlarged = nullptr;
    m_window.centralWidget()->show();
    m_window.restoreState(std::exchange(m_usualLayout, {}), Docks::layoutVersion);
    for (const QDockWidget *dock : std::as_const(inFront))
        Docks::bringForward(dock->widget());
    emit changed(false);
}

void Enlarger::showEditor()
{
    if (m_enlarged)
        shrink();
}

void Enlarger::followLayout()
{
    if (m_enlarged && m_enlarged->isHidden())
        shrink();
    // Qt makes the docks' tab bars as it needs them.
    for (const QTabBar *tabs : m_window.findChildren<QTabBar *>(Qt::FindDirectChildrenOnly))
        connect(tabs, &QTabBar::tabBarDoubleClicked, this, &Enlarger::enlargeTab, Qt::UniqueConnection);
}

void Enlarger::enlargeTab(int index)
{
    const QString title = static_cast<QTabBar *>(sender())->tabText(index);
    for (const QDockWidget *dock : m_docks.all()) {
        if (dock->windowTitle() != title)
            continue;
        // Queued, because the tab bar is still handling the click.
        QMetaObject::invokeMethod(
            this,
            [this, panel = dock->widget()] {
                enlarge(panel);
                Docks::enter(panel);
            },
            Qt::QueuedConnection);
    }
}

} // namespace wg::ui
