#include "ui/device/LivePage.h"

#include "core/run/Report.h"
#include "ui/charts/ChartView.h"
#include "ui/charts/Parts.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Theme.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QStackedLayout>

namespace wg::ui {
namespace {

constexpr double secondsKept = 60;

} // namespace

LivePage::LivePage()
    : m_empty(new EmptyState("bolt", {}, {})),
      m_chart(new ChartView(tr("GPU load"), [this](ChartView &view) { draw(view); })), m_load(new Figure(tr("Load"))),
      m_memory(new Figure(tr("Memory in use"))), m_clock(new Figure(tr("Clock"))),
      m_temperature(new Figure(tr("Temperature")))
{
    auto *figures = new QGridLayout;
    figures->addWidget(m_load, 0, 0);
    figures->addWidget(m_memory, 0, 1);
    figures->addWidget(m_clock, 1, 0);
    figures->addWidget(m_temperature, 1, 1);
    QBoxLayout *sheet = makeSheet(Qt::Horizontal);
    sheet->addWidget(m_chart, 3);
    sheet->addWidget(makeDivider());
    sheet->addLayout(figures, 2);
    m_pages = makePages(this, m_empty, sheet);
    followShape(sheet, this);
    m_timer.start();
    reset(false);
}

void LivePage::reset(bool isGpu)
{
    m_samples.clear();
    if (isGpu)
        m_empty->setText(tr("Asking the GPU…"), {});
    else
        m_empty->setText(tr("Only a GPU has live figures"),
                         tr("Its load, memory, clocks and temperature are shown here."));
    m_pages->setCurrentIndex(0);
}

void LivePage::addSample(const gpu::LiveFigures &figures)
{
    m_pages->setCurrentIndex(figures.problem.empty() ? 1 : 0);
    if (!figures.problem.empty())
        return m_empty->setText(tr("No live figures"), QString::fromStdString(figures.problem));
    m_samples.push_back({double(m_timer.elapsed()) / 1000, figures});
    while (m_samples.back().seconds - m_samples.front().seconds > secondsKept)
        m_samples.pop_front();
    m_chart->redraw();

    const auto text = [](const QString &pattern, const auto &figure) {
        return figure ? pattern.arg(qRound(double(*figure))) : QString();
    };
    const auto bytes = [](uint64_t count) { return QString::fromStdString(run::formatBytes(count)); };
    m_load->set(text(tr("%1%"), figures.loadPercent), text(tr("memory busy %1%"), figures.memoryLoadPercent));
    m_memory->set(figures.usedBytes ? bytes(*figures.usedBytes) : QString(),
                  figures.totalBytes ? tr("of %1").arg(bytes(*figures.totalBytes)) : QString());
    m_clock->set(text(tr("%1 MHz"), figures.clockMegahertz), text(tr("memory %1 MHz"), figures.memoryClockMegahertz));
    m_temperature->set(text(tr("%1 °C"), figures.celsius), text(tr("drawing %1 W"), figures.watts));
}

void LivePage::draw(ChartView &view) const
{
    QList<QPointF> load;
    QList<QPointF> memory;
    view.addRow({"seconds", "load_percent", "memory_percent"});
    for (const auto &[seconds, figures] : m_samples) {
        const double age = seconds - m_samples.back().seconds;
        const bool hasMemory = figures.usedBytes && figures.totalBytes.value_or(0) > 0;
        if (figures.loadPercent)
            load.append({age, double(*figures.loadPercent)});
        if (hasMemory)
            memory.append({age, 100.0 * double(*figures.usedBytes) / double(*figures.totalBytes)});
        view.addRow({exactText(age), figures.loadPercent ? exactText(load.back().y()) : QString(),
                     hasMemory ? exactText(memory.back().y()) : QString()});
    }
    view.setCaption(tr("The last minute"));
    view.setAxis(Qt::Horizontal, -secondsKept, 0.5,
                 {{-45, tr("45 s ago")}, {-30, tr("30 s ago")}, {-15, tr("15 s ago")}, {0, tr("now")}});
    view.setAxis(Qt::Vertical, -3, 103, {{0, tr("0%")}, {50, tr("50%")}, {100, tr("100%")}});
    view.addPoints(memory, colors().series[1], ChartView::Shape::Dashes);
    view.addPoints(load, colors().series[0], ChartView::Shape::Line);
    view.addKey(tr("load"), colors().series[0], ChartView::Shape::Line);
    view.addKey(tr("memory in use"), colors().series[1], ChartView::Shape::Dashes);
}

} // namespace wg::ui
