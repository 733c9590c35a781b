#include "ui/editor/ScrollMarks.h"

#include "ui/common/Theme.h"
#include "ui/editor/CodeView.h"

#include <QPainter>
#include <QScrollBar>
#include <QVBoxLayout>

namespace wg::ui {

ScrollMarks::ScrollMarks(CodeView &view) : m_view(view)
{
    setAttribute(Qt::WA_TransparentForMouseEvents);
    auto *cover = new QVBoxLayout(view.verticalScrollBar());
    cover->setContentsMargins({});
    cover->setSizeConstraint(QLayout::SetNoConstraint);
    cover->addWidget(this);
}

void ScrollMarks::paintEvent(QPaintEvent * /*event*/)
{
    const QScrollBar *bar = m_view.verticalScrollBar();
    const double rows = std::max(1, bar->maximum() + bar->pageStep());
    QPainter painter(this);
    for (const auto &[marker, color] :
         {std::pair{CodeView::WarningMarker, colors().warning}, {CodeView::ErrorMarker, colors().error}}) {
        for (int line = m_view.markerFindNext(0, 1U << marker); line >= 0;
             line = m_view.markerFindNext(line + 1, 1U << marker)) {
            const double row = double(m_view.send(CodeView::SCI_VISIBLEFROMDOCLINE, line)) + 0.5;
            painter.fillRect(1, int(row / rows * (height() - 3)), width() - 2, 3, color);
        }
    }
}

} // namespace wg::ui
