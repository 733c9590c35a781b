#include "ui/charts/ChartView.h"

#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QLegend>
#include <QMouseEvent>
#include <QToolButton>
#include <QToolTip>

#include <cmath>

namespace wg::ui {

ChartView::ChartView(const QString &name, std::function<void(ChartView &)> draw)
    : m_draw(std::move(draw)), m_chart(new QChart), m_export(iconButton("export", tr("Export as PNG, SVG or CSV")))
{
    setAccessibleName(name);
    setScene(new QGraphicsScene(this));
    scene()->setItemIndexMethod(QGraphicsScene::NoIndex);
    scene()->addItem(m_chart);
    setFrameShape(NoFrame);
    setRenderHint(QPainter::Antialiasing);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportUpdateMode(FullViewportUpdate);
    setInteractive(false);
    setMinimumSize(150, 100);
    m_chart->legend()->hide();
    m_chart->setBackgroundVisible(false);
    m_chart->layout()->setContentsMargins(0, 0, 0, 0);
    m_chart->setMargins({6, headingHeight, 14, 0});
    m_export->setParent(this);
    connect(m_export, &QToolButton::clicked, this, &ChartView::askToExport);
    connect(&Theme::instance(), &Theme::changed, this, &ChartView::redraw);
}

void ChartView::redraw()
{
    m_isStale = true;
    if (isVisible())
        rebuild();
}

void ChartView::rebuild()
{
    m_isStale = false;
    m_chart->removeAllSeries();
    for (QAbstractAxis *axis : m_chart->axes()) {
        m_chart->removeAxis(axis);
        delete axis;
    }
    m_caption.clear();
    m_keys.clear();
    m_spreads.clear();
    m_labels.clear();
    m_targets.clear();
    m_chosen.reset();
    m_rows.clear();
    setBackgroundBrush(colors().base);
    setSceneRect(viewport()->rect());
    m_chart->resize(viewport()->size());
    m_draw(*this);
    std::ranges::stable_sort(m_targets, {}, [](const Target &target) { return target.point.x(); });
    m_chart->layout()->activate();
    m_export->setVisible(!m_rows.empty());
    setAccessibleDescription(m_caption);
    viewport()->update();
}

std::optional<size_t> ChartView::targetAt(QPointF pixel) const
{
    std::optional<size_t> nearest;
    double least = 24;
    for (size_t i = 0; i < m_targets.size(); ++i) {
        if (const double distance = QLineF(pixel, toPixel(m_targets[i].point)).length(); distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

void ChartView::choose(size_t target)
{
    m_chosen = target;
    setAccessibleDescription(m_targets[target].description);
    viewport()->update();
    emit chosen(m_targets[target].id);
}

void ChartView::showTarget(std::optional<quint64> id)
{
    const auto found = std::ranges::find_if(m_targets, [id](const Target &target) { return target.id == id; });
    m_chosen = found == m_targets.end() ? std::nullopt : std::optional<size_t>(found - m_targets.begin());
    viewport()->update();
}

bool ChartView::viewportEvent(QEvent *event)
{
    if (event->type() == QEvent::ToolTip) {
        const auto *help = static_cast<QHelpEvent *>(event);
        const auto target = targetAt(help->pos());
        QToolTip::showText(help->globalPos(), plainToolTip(target ? m_targets[*target].description : QString()), this);
        return true;
    }
    if (event->type() == QEvent::MouseButtonPress) {
        m_chosen.reset();
        viewport()->update();
        if (const auto target = targetAt(static_cast<QMouseEvent *>(event)->position()))
            choose(*target);
    } else if (event->type() == QEvent::Wheel) {
        const auto *wheel = static_cast<QWheelEvent *>(event);
        const QRectF area = m_chart->plotArea();
        const double along = std::clamp((wheel->position().x() - area.left()) / std::max(1.0, area.width()), 0.0, 1.0);
        emit zoomed(std::exp2(wheel->angleDelta().y() / 240.0), m_values.x() + along * m_values.width());
        return true;
    }
    return QGraphicsView::viewportEvent(event);
}

void ChartView::keyPressEvent(QKeyEvent *event)
{
    const double x = m_chosen ? m_targets[*m_chosen].point.x() : m_values.center().x();
    const size_t count = m_targets.size();
    if (count > 0 && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right))
        choose(m_chosen ? (*m_chosen + (event->key() == Qt::Key_Right ? 1 : count - 1)) % count : 0);
    else if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal)
        emit zoomed(2, x);
    else if (event->key() == Qt::Key_Minus || event->key() == Qt::Key_0)
        emit zoomed(event->key() == Qt::Key_0 ? 0 : 0.5, x);
    else
        event->ignore();
}

void ChartView::resizeEvent(QResizeEvent *event)
{
    QGraphicsView::resizeEvent(event);
    const QSize button = m_export->sizeHint();
    m_export->setGeometry({{width() - button.width() - 2, (headingHeight - button.height()) / 2 + 1}, button});
    redraw();
}

void ChartView::showEvent(QShowEvent *event)
{
    QGraphicsView::showEvent(event);
    if (m_isStale)
        rebuild();
}

} // namespace wg::ui
