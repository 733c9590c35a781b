#include "ui/device/BandwidthPage.h"

#include "core/cells/Range.h"
#include "ui/charts/ChartView.h"
#include "ui/charts/Parts.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Theme.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QStackedLayout>
#include <QTreeWidget>

namespace wg::ui {
namespace {

using Copies = std::vector<run::Bandwidth>;

/// The results of each kind of copy, in the order in which the kinds first come.
std::vector<Copies> byKind(const Copies &results)
{
    std::vector<Copies> kinds;
    for (const run::Bandwidth &result : results) {
        const auto kind =
            std::ranges::find(kinds, result.name(), [](const Copies &copies) { return copies[0].name(); });
        (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(result);
    }
    return kinds;
}

QColor copyColor(size_t kind)
{
    return colors().series[kind % colors().series.size()];
}

QString speedText(const run::Bandwidth &copy)
{
    return BandwidthPage::tr("%1 GB/s").arg(figureText(copy.gigabytesPerSecond()));
}

} // namespace

BandwidthPage::BandwidthPage()
    : m_empty(new EmptyState("bolt", {}, {})),
      m_chart(new ChartView(tr("Bandwidth"), [this](ChartView &view) { draw(view); })),
      m_list(makeList(tr("Speeds"), {tr("Largest copy"), tr("Speed")})), m_again(new QPushButton(tr("Measure again")))
{
    auto *button = new QHBoxLayout;
    button->setContentsMargins(6, 0, 6, 4);
    button->addWidget(m_again, 0, Qt::AlignLeft);
    auto *right = new QVBoxLayout;
    right->addWidget(m_list, 1);
    right->addLayout(button);
    QBoxLayout *sheet = makeSheet(Qt::Horizontal);
    sheet->addWidget(m_chart, 1);
    sheet->addWidget(makeDivider());
    sheet->addLayout(right, 1);
    m_pages = makePages(this, m_empty, sheet);
    followShape(sheet, this);
    connect(m_empty, &EmptyState::clicked, this, &BandwidthPage::start);
    connect(m_again, &QPushButton::clicked, this, &BandwidthPage::start);
    connect(&Theme::instance(), &Theme::changed, this, &BandwidthPage::refresh);
    refresh();
}

void BandwidthPage::reset(bool isGpu)
{
    m_isGpu = isGpu;
    setReport({});
}

void BandwidthPage::setReport(const run::BandwidthReport &report)
{
    m_report = report;
    m_isMeasuring = false;
    refresh();
}

void BandwidthPage::setBusy(bool busy)
{
    m_isBusy = busy;
    m_isMeasuring &= busy;
    refresh();
}

void BandwidthPage::start()
{
    m_isMeasuring = true;
    refresh();
    emit requested();
}

void BandwidthPage::refresh()
{
    if (m_isMeasuring)
        m_empty->setText(tr("Measuring…"), tr("This takes a few seconds."));
    else if (!m_report.error.empty())
        m_empty->setText(tr("The test could not run"), QString::fromStdString(m_report.error));
    else if (m_isGpu)
        m_empty->setText(tr("Bandwidth test"),
                         tr("Times copies to, from and within the device, with pinned and pageable memory."));
    else
        m_empty->setText(tr("Only a GPU has copies to time"), tr("The CPU device works in the host's own memory."));
    m_empty->setButton(m_isGpu && !m_isBusy && !m_isMeasuring ? tr("Measure") : QString());
    m_again->setEnabled(!m_isBusy);
    m_pages->setCurrentIndex(m_isMeasuring || m_report.results.empty() ? 0 : 1);

    m_list->clear();
    for (const Copies &kind : byKind(m_report.results)) {
        QPixmap swatch(10, 10);
        swatch.fill(copyColor(m_list->topLevelItemCount()));
        auto *item = new QTreeWidgetItem(m_list, {QString::fromStdString(kind.back().name()), speedText(kind.back())});
        item->setIcon(0, swatch);
    }
    m_chart->redraw();
}

void BandwidthPage::draw(ChartView &view) const
{
    // Both axes are logarithmic: sizes and speeds each span several orders of magnitude.
    const auto pointOf = [](const run::Bandwidth &copy) {
        return QPointF(std::log2(double(copy.bytes)), std::log10(std::max(copy.gigabytesPerSecond(), 1e-6)));
    };
    std::map<uint64_t, Tick> sizes;
    cells::Range speeds;
    for (const run::Bandwidth &copy : m_report.results) {
        sizes[copy.bytes] = {pointOf(copy).x(), QString::fromStdString(run::formatBytes(copy.bytes))};
        speeds.add(pointOf(copy).y());
    }
    if (sizes.empty())
        return;
    std::vector<Tick> across;
    across.reserve(sizes.size());
    for (const auto &[bytes, tick] : sizes)
        across.push_back(tick);
    std::vector<Tick> upward =
        roundTicks(std::floor(speeds.low), speeds.high + 0.2, view.tickRoom(Qt::Vertical) + 1, true);
    for (Tick &tick : upward)
        tick.label = briefText(std::pow(10, tick.value));
    view.setCaption(tr("GB/s against the size of the copy"));
    view.setAxis(Qt::Horizontal, across.front().value - 1, across.back().value + 1, across);
    view.setAxis(Qt::Vertical, std::floor(speeds.low), speeds.high + 0.2, upward);

    view.addRow({"copy", "bytes", "gigabytes_per_second", "median_ms"});
    const std::vector<Copies> kinds = byKind(m_report.results);
    for (size_t kind = 0; kind < kinds.size(); ++kind) {
        QList<QPointF> line;
        for (const run::Bandwidth &copy : kinds[kind]) {
            const QString name = QString::fromStdString(copy.name());
            line << pointOf(copy);
            view.addTarget({line.back(), tr("%1, %2: %3").arg(name, sizes[copy.bytes].label, speedText(copy))});
            view.addRow(
                {name, QString::number(copy.bytes), exactText(copy.gigabytesPerSecond()), exactText(copy.time.median)});
        }
        view.addPoints(line, copyColor(kind), ChartView::Shape::Line);
        view.addPoints(line, copyColor(kind),
                       kinds[kind][0].isPinned ? ChartView::Shape::Square : ChartView::Shape::Dot);
    }
    view.addKey(tr("pinned"), colors().mutedText, ChartView::Shape::Square);
}

} // namespace wg::ui
