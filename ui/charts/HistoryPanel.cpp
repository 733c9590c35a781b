#include "ui/charts/HistoryPanel.h"

#include "ui/charts/ChartView.h"
#include "ui/charts/History.h"
#include "ui/charts/Outcome.h"
#include "ui/charts/Parts.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"

#include <QBoxLayout>
#include <QStackedLayout>
#include <QToolButton>
#include <QTreeWidget>

namespace wg::ui {

struct HistoryPanel::Private {
    History &history() { return histories[file]; }
    const History::Run *chosen();
    void refresh(int chosenRun);
    void choose(int number) const;
    void showButtons();
    void draw(ChartView &view);

    std::map<QString, History> histories;
    QString file;
    QStackedLayout *pages = nullptr;
    QTreeWidget *list = nullptr;
    ChartView *chart = nullptr;
    QToolButton *pin = nullptr;
    QToolButton *restore = nullptr;
};

HistoryPanel::HistoryPanel(QWidget *parent) : QWidget(parent), m_private(std::make_unique<Private>())
{
    setAccessibleName(tr("History of runs"));
    Private &d = *m_private;
    d.list = makeList(tr("Runs"), {tr("Run"), tr("Result"), tr("Kernel"), {}, tr("Edit")});
    d.pin = iconButton("pin", tr("Pin as baseline"));
    d.pin->setCheckable(true);
    d.pin->setToolTip(tr("Compare every run with this one"));
    d.restore = iconButton("undo", tr("Bring back its source"));
    d.restore->setToolTip(tr("Put this run's text into the editor. Undo takes it out again."));
    auto *buttons = new QHBoxLayout;
    buttons->setContentsMargins(4, 2, 4, 2);
    buttons->setSpacing(4);
    for (QToolButton *button : {d.pin, d.restore}) {
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    auto *left = new QVBoxLayout;
    left->addWidget(d.list, 1);
    left->addWidget(makeDivider());
    left->addLayout(buttons);
    QBoxLayout *sheet = makeSheet(Qt::Horizontal);
    sheet->addLayout(left, 3);
    sheet->addWidget(makeDivider());
    sheet->addWidget(d.chart = new ChartView(tr("History"), [&d](ChartView &view) { d.draw(view); }), 2);
    followShape(sheet, this);
    d.pages = makePages(this,
                        new EmptyState("clock", tr("No runs yet"),
                                       tr("Each run is listed here, so that you see whether an edit helped.")),
                        sheet);

    connect(d.list, &QTreeWidget::currentItemChanged, this, [&d] { d.showButtons(); });
    connect(d.chart, &ChartView::chosen, this, [&d](quint64 number) { d.choose(int(number)); });
    connect(d.pin, &QToolButton::clicked, this, [&d](bool isPinned) {
        const int number = d.chosen()->number;
        d.history().pin(isPinned ? number : 0);
        d.refresh(number);
    });
    connect(d.restore, &QToolButton::clicked, this,
            [this, &d] { emit restoreRequested(QByteArray(d.chosen()->source)); });
}

HistoryPanel::~HistoryPanel()
{
    m_private->list->disconnect(this);
}

void HistoryPanel::addRun(const QString &file, const QByteArray &source, const run::Report &report)
{
    if (!report.timings.kernel)
        return;
    m_private->histories[file].add(source, report);
    if (file == m_private->file)
        setFile(file);
}

void HistoryPanel::setFile(const QString &file)
{
    m_private->file = file;
    const auto &runs = m_private->history().runs();
    m_private->refresh(runs.empty() ? 0 : runs.back().number);
}

void HistoryPanel::forgetFile(const QString &file)
{
    m_private->histories.erase(file);
    if (file == m_private->file)
        setFile({});
}

const History::Run *HistoryPanel::Private::chosen()
{
    return list->currentItem() ? history().find(list->currentItem()->text(0).toInt()) : nullptr;
}

void HistoryPanel::Private::refresh(int chosenRun)
{
    list->clear();
    list->headerItem()->setText(3, history().baseline() ? tr("Against the baseline") : tr("Against the run before"));
    QList<QTreeWidgetItem *> items;
    for (const History::Run &run : history().runs()) {
        auto *item = new QTreeWidgetItem({QString::number(run.number), statusText(run.status),
                                          durationText(run.kernel.median), history().verdict(run), run.edit});
        item->setIcon(1, statusIcon(run.status));
        item->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
        if (&run == history().baseline())
            item->setIcon(3, icon("pin", &Colors::accent));
        const QString when = QLocale().toString(run.time, QLocale::ShortFormat);
        for (int column = 0; column < item->columnCount(); ++column)
            item->setToolTip(column, plainToolTip(tr("At %1 on %2\n%3").arg(when, run.device, run.edit)));
        items.prepend(item);
    }
    list->addTopLevelItems(items);
    choose(chosenRun);
    showButtons();
    chart->redraw();
    pages->setCurrentIndex(items.empty() ? 0 : 1);
}

void HistoryPanel::Private::choose(int number) const
{
    list->setCurrentItem(list->findItems(QString::number(number), Qt::MatchExactly).value(0));
}

void HistoryPanel::Private::showButtons()
{
    pin->setEnabled(chosen());
    pin->setChecked(chosen() && chosen() == history().baseline());
    restore->setEnabled(chosen());
}

void HistoryPanel::Private::draw(ChartView &view)
{
    const auto &runs = history().runs();
    if (runs.empty())
        return;
    // Times from different devices do not belong on one line.
    const QString device = runs.back().device;
    const double first = std::max(1, runs.back().number - int(History::mostRuns) + 2);
    double longest = 1e-6;
    QList<QPointF> right;
    QList<QPointF> wrong;
    QList<QPointF> line;
    view.addRow({"run", "result", "median_ms", "min_ms", "max_ms", "device", "edit"});
    for (const History::Run &run : runs) {
        const auto [median, min, max, samples] = run.kernel;
        view.addRow({QString::number(run.number), statusText(run.status), exactText(median), exactText(min),
                     exactText(max), run.device, run.edit});
        if (run.device != device)
            continue;
        const double top = std::min(max, 2 * median);
        longest = std::max(longest, top);
        const QPointF point(run.number, median);
        if (point.x() < first)
            continue;
        line << point;
        (run.status == run::Status::Wrong ? wrong : right) << point;
        view.addSpread({point.x(), min}, {point.x(), top});
        view.addTarget({point, tr("Run %1: %2, %3").arg(run.number).arg(durationText(median), statusText(run.status)),
                        quint64(run.number)});
    }
    const double last = std::max<double>(runs.back().number, first + 4);
    view.setCaption(tr("Kernel time on %1").arg(device));
    view.setAxis(Qt::Horizontal, first - 0.5, last + 0.5,
                 roundTicks(first, last, 2 * view.tickRoom(Qt::Horizontal), true), false);
    view.setAxis(Qt::Vertical, 0, longest * 1.12, durationTicks(longest * 1.1, view.tickRoom(Qt::Vertical)));
    if (const History::Run *baseline = history().baseline(); baseline && baseline->device == device) {
        view.addPoints({{first - 0.5, baseline->kernel.median}, {last + 0.5, baseline->kernel.median}},
                       colors().mutedText, ChartView::Shape::Dashes);
        view.addKey(tr("baseline"), colors().mutedText, ChartView::Shape::Dashes);
    }
    view.addPoints(line, colors().tint(colors().series[0], 0.5), ChartView::Shape::Line);
    view.addPoints(right, colors().series[0], ChartView::Shape::Dot, 8);
    view.addPoints(wrong, colors().error, ChartView::Shape::Triangle, 11);
    if (!wrong.empty())
        view.addKey(statusText(run::Status::Wrong), colors().error, ChartView::Shape::Triangle);
}

} // namespace wg::ui
