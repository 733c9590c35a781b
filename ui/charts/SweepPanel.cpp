#include "ui/charts/SweepPanel.h"

#include "core/base/FirstError.h"
#include "ui/charts/ChartView.h"
#include "ui/charts/Outcome.h"
#include "ui/charts/Parts.h"
#include "ui/charts/SweepChart.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Icons.h"
#include "ui/common/Message.h"
#include "ui/common/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QStackedLayout>
#include <QTreeWidget>

#include <algorithm>
#include <functional>

namespace wg::ui {

struct SweepPanel::Private {
    void present(const run::SweepReport &report, bool isStillRunning);
    void showEmpty(const QString &problem) const;
    void showPoints() const;
    void showSummary() const;

    run::SweepReport sweep;
    bool isRunning = false;
    QStackedLayout *pages = nullptr;
    EmptyState *empty = nullptr;
    QPushButton *button = nullptr;
    QProgressBar *progress = nullptr;
    QLabel *status = nullptr;
    QComboBox *across = nullptr;
    ChartView *chart = nullptr;
    QTreeWidget *list = nullptr;
};

SweepPanel::SweepPanel(QWidget *parent) : QWidget(parent), m_private(std::make_unique<Private>())
{
    setAccessibleName(tr("Sweep"));
    Private &d = *m_private;
    auto *heading = new QHBoxLayout;
    heading->setContentsMargins(6, 3, 6, 3);
    heading->setSpacing(10);
    heading->addWidget(d.button = new QPushButton);
    heading->addWidget(d.progress = makeMeter(tr("Points done")));
    heading->addWidget(d.status = plainLabel({}), 1);
    heading->addWidget(d.across = new QComboBox);
    d.progress->setFixedWidth(140);
    d.status->setObjectName("status");
    d.status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    d.across->setAccessibleName(tr("Parameter along the axis"));
    d.across->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    d.chart = new ChartView(tr("Sweep"), [&d](ChartView &view) { drawSweep(view, d.sweep, d.across->currentIndex()); });
    d.list = makeList(tr("Points"), {tr("Values"), tr("Kernel"), tr("Result")});
    auto *body = new QHBoxLayout;
    body->addWidget(d.chart, 3);
    body->addWidget(makeDivider());
    body->addWidget(d.list, 2);
    QBoxLayout *sheet = makeSheet(Qt::Vertical);
    sheet->addLayout(heading);
    sheet->addWidget(makeDivider());
    sheet->addLayout(body, 1);
    d.empty = new EmptyState("plot", {}, {});
    d.empty->setButton(tr("Run sweep"));
    d.pages = makePages(this, d.empty, sheet);
    followShape(body, this);
    d.showEmpty({});

    connect(d.empty, &EmptyState::clicked, this, &SweepPanel::sweepRequested);
    connect(d.button, &QPushButton::clicked, this, [this, &d] {
        if (d.isRunning)
            emit stopRequested();
        else
            emit sweepRequested();
    });
    connect(d.across, &QComboBox::activated, this, [&d] {
        d.showSummary();
        d.chart->redraw();
    });
    connect(d.chart, &ChartView::chosen, this,
            [&d](quint64 point) { d.list->setCurrentItem(d.list->topLevelItem(int(point))); });
}

SweepPanel::~SweepPanel() = default;

void SweepPanel::setProgress(const run::SweepReport &sweep)
{
    // Drawing it all again after every point would take a long sweep more time than its kernels do.
    Private &d = *m_private;
    const auto drawn = size_t(d.list->topLevelItemCount());
    if (d.isRunning && sweep.points.size() > d.sweep.points.size() && sweep.points.size() < drawn + drawn / 16)
        d.sweep.points.insert(d.sweep.points.end(), sweep.points.begin() + std::ssize(d.sweep.points),
                              sweep.points.end());
    else
        d.present(sweep, true);
}

void SweepPanel::setFinished(const run::SweepReport &sweep)
{
    m_private->present(sweep, false);
}

void SweepPanel::setBusy(bool busy)
{
    if (!busy && m_private->isRunning) {
        run::SweepReport sweep = m_private->sweep;
        sweep.isStopped = true;
        setFinished(sweep);
    }
}

void SweepPanel::Private::showEmpty(const QString &problem) const
{
    const QString advice = tr("A sweep times each value of a const or a #define that the file lists in a line such as "
                              "`//@ sweep block = 32, 64, 128, 256`");
    if (problem.isEmpty())
        empty->setText(tr("No sweep yet"), advice);
    else
        empty->setText(tr("The sweep could not run"), problem);
    pages->setCurrentIndex(0);
}

void SweepPanel::Private::present(const run::SweepReport &report, bool isStillRunning)
{
    if (report.parameters != sweep.parameters) {
        across->clear();
        for (const std::string &parameter : report.parameters)
            across->addItem(tr("Against %1").arg(QString::fromStdString(parameter)));
    }
    sweep = report;
    isRunning = isStillRunning;
    if (!isRunning && sweep.points.empty()) {
        const Diagnostic *error = firstError(sweep.diagnostics);
        return showEmpty(error ? QString::fromStdString(error->message) : QString());
    }
    button->setText(isRunning ? tr("Stop") : tr("Run sweep"));
    button->setIcon(icon(isRunning ? "stop" : "run"));
    progress->setVisible(isRunning);
    progress->setMaximum(int(sweep.pointCount));
    progress->setValue(int(sweep.points.size()));
    across->setVisible(sweep.parameters.size() > 1);
    showSummary();
    showPoints();
    chart->redraw();
    pages->setCurrentIndex(1);
}

void SweepPanel::Private::showPoints() const
{
    QList<QTreeWidgetItem *> items;
    for (const run::SweepPoint &point : sweep.points) {
        const QString problem = QString::fromStdString(point.problem);
        auto *item = new QTreeWidgetItem({settingsText(sweep, point),
                                          point.timings.kernel ? durationText(point.timings.kernel.median) : QString(),
                                          problem.isEmpty() ? statusText(point.status) : messageText(problem)});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        item->setIcon(2, statusIcon(point.status));
        item->setToolTip(2, messageToolTip(problem));
        items << item;
    }
    list->clear();
    list->addTopLevelItems(items);
    if (isRunning)
        list->scrollToBottom();
}

void SweepPanel::Private::showSummary() const
{
    const auto faulty = std::ranges::count_if(sweep.points, std::not_fn(isSound), &run::SweepPoint::status);
    QStringList parts;
    if (isRunning || sweep.isStopped)
        parts << (isRunning ? tr("%1 of %2 done") : tr("Stopped after %1 of %2"))
                     .arg(sweep.points.size())
                     .arg(sweep.pointCount);
    if (const QString fastest = fastestText(sweep, across->currentIndex()); !fastest.isEmpty())
        parts << fastest;
    if (faulty)
        parts << tr("%1 wrong or not run").arg(faulty);
    if (!sweep.device.name.empty())
        parts << QString::fromStdString(sweep.device.name);
    status->setText(parts.join(QStringLiteral("   ·   ")));
    // A narrow dock cuts the line short.
    status->setToolTip(plainToolTip(parts.join('\n')));
}

} // namespace wg::ui
