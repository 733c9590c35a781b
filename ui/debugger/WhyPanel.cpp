#include "ui/debugger/WhyPanel.h"

#include "core/cells/Remote.h"
#include "core/replay/Words.h"
#include "core/run/Replayed.h"
#include "ui/charts/Parts.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Icons.h"
#include "ui/common/Numbers.h"
#include "ui/common/Widgets.h"
#include "ui/debugger/Asker.h"
#include "ui/debugger/Pieces.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStackedLayout>
#include <QToolButton>
#include <QTreeWidget>

namespace wg::ui {
namespace {

constexpr uint64_t maxListedWrites = 2000;
/// A row of the writes has one of these: its index in History::writes, or in History::hostWrites.
constexpr int writeRole = Qt::UserRole;
constexpr int hostWriteRole = Qt::UserRole + 1;

template <class Write>
const Write *currentOf(const QTreeWidget &list, int role, const std::vector<Write> &writes)
{
    const QVariant index = list.currentIndex().siblingAtColumn(0).data(role);
    return index.isValid() && index.toUInt() < writes.size() ? &writes[index.toUInt()] : nullptr;
}

} // namespace

WhyPanel::WhyPanel(worker::Replayer &replayer)
    : m_asker(new Asker(replayer)), m_back(iconButton("previous", tr("Back to the cell before"))),
      m_headline(elidingLabel(tr("History"))), m_extent(extentChoice(tr("What led to this write"))),
      m_step(new QPushButton(icon("bug"), tr("Step it"))),
      m_writes(makeList(tr("Writes"), {tr("Write"), tr("Launch"), tr("Block"), tr("Thread"), tr("Line"), tr("Value")})),
      m_reads(makeList(tr("Reads"), {tr("It read"), tr("Line"), tr("Value")})),
      m_sets(makeList(tr("Cells that are lit up"), {tr("Lit up")}))
{
    m_step->setToolTip(tr("Stops in this thread as it is about to make this write"));
    m_reads->setToolTip(tr("Double-click a read, or press Enter, to see who wrote that cell"));
    auto *top = new QHBoxLayout;
    top->setContentsMargins(6, 3, 6, 3);
    top->setSpacing(6);
    top->addWidget(m_back);
    top->addWidget(m_headline, 1);
    top->addWidget(m_extent);
    top->addWidget(m_step);
    QBoxLayout *sheet = makeSheet(Qt::Vertical);
    sheet->addLayout(top);
    sheet->addWidget(m_asker);
    sheet->addWidget(makeDivider());
    sheet->addWidget(sideBySide({{m_writes, 42}, {m_reads, 26}, {m_sets, 32}}), 1);
    m_pages = makePages(this,
                        new EmptyState("target", tr("Why is this cell wrong?"),
                                       tr("After a run, click any cell of a buffer to see the threads that wrote it.")),
                        sheet);
    setFocusProxy(m_writes);
    connectParts();
}

void WhyPanel::connectParts()
{
    const auto step = [this] {
        if (const replay::Write *write = currentWrite())
            emit stepRequested(replay::momentOf(m_history, *write), m_warning);
    };
    connect(m_step, &QPushButton::clicked, this, step);
    connect(m_writes, &QTreeWidget::activated, this, step);
    connect(m_writes, &QTreeWidget::currentItemChanged, this, &WhyPanel::chooseWrite);
    connect(m_extent, &QComboBox::currentIndexChanged, this, &WhyPanel::chooseWrite);
    connect(m_back, &QToolButton::clicked, this, [this] {
        m_path.pop_back();
        askForHistory();
    });
    connect(m_reads, &QTreeWidget::currentItemChanged, this, [this] {
        if (const size_t row = m_reads->currentIndex().row(); row < m_touches.size()) {
            emit placeChosen(m_touches[row].place);
            emit cellChosen(m_touches[row].cell);
        }
    });
    connect(
        m_reads, &QTreeWidget::activated, this, [this](const QModelIndex &index) { followRead(index.row()); },
        Qt::QueuedConnection);
    connect(m_sets, &QTreeWidget::currentItemChanged, this, [this] {
        if (const size_t row = m_sets->currentIndex().row(); row < m_lit.size())
            emit cellChosen({m_lit[row].array, m_lit[row].elements.front(), m_lit[row].isShared});
    });
}

void WhyPanel::setReport(const run::Report &report)
{
    m_report = report;
    if (!m_path.empty() && run::bufferWith(m_path.front().cell, report) && !visibleRegion().isEmpty())
        explain(replay::Cell(m_path.front().cell));
    else
        clear();
}

void WhyPanel::clear()
{
    m_asker->cancel();
    m_fetching.cancel();
    m_path.clear();
    m_pages->setCurrentIndex(0);
    m_history = {};
    showSources({});
}

bool WhyPanel::isWaiting() const
{
    return m_asker->isWaiting();
}

void WhyPanel::explain(const replay::Cell &cell, const std::optional<Snapshot> &snapshot)
{
    m_snapshot = snapshot;
    m_path = {{.cell = cell, .limit = maxListedWrites}};
    askForHistory();
}

void WhyPanel::explainShared(const replay::Cell &cell, const replay::Stop &stop)
{
    m_snapshot.reset();
    m_path = {{.cell = cell, .reading = replay::Moment{stop.thread}, .limit = maxListedWrites}};
    askForHistory(stop.shared);
}

void WhyPanel::explainShared(const replay::Cell &cell)
{
    // Of several reads of that cell, the last is the one that saw what is showing.
    for (int row = int(m_touches.size()) - 1; row >= 0; --row)
        if (m_touches[row].cell == cell)
            return followRead(row);
    if (const replay::Write *write = currentWrite()) {
        m_path.push_back({.cell = cell, .reading = replay::Moment{write->thread}, .limit = maxListedWrites});
        askForHistory(m_shared);
    }
}

void WhyPanel::followRead(int row)
{
    const replay::Write *write = currentWrite();
    if (!write || size_t(row) >= m_touches.size() || m_touches[row].isBad)
        return;
    const replay::Touch &read = m_touches[row];
    m_path.push_back({.cell = read.cell,
                      .reading = replay::Moment{write->thread, replay::Moment::Event::Read, read.place.line, read.cell,
                                                read.occurrence},
                      .limit = maxListedWrites});
    askForHistory();
    m_writes->setFocus();
}

void WhyPanel::askForHistory(const std::vector<replay::SharedArray> &showing)
{
    // It copies them before they are cleared.
    const auto show = [this, showing](const replay::History &history) { showHistory(history, showing); };
    m_fetching.cancel();
    m_history = {};
    m_writes->clear();
    chooseWrite();
    m_headline->clear();
    m_back->setVisible(m_path.size() > 1);
    m_pages->setCurrentIndex(1);
    m_asker->say(Severity::Note, {});
    m_asker->ask<replay::History>(m_path.back(), show);
}

QString WhyPanel::headline() const
{
    const replay::History &history = m_history;
    const QString label = QString::fromStdString(history.label);
    const QString start = QString::fromStdString(replay::describeElement(history.type, history.initialBytes));
    const uint64_t count = history.writeCount + history.hostWrites.size();
    QString text = count == 0   ? tr("No thread wrote %1, so it is still %2.").arg(label, start)
                   : count == 1 ? tr("%1 is written once.").arg(label)
                                : tr("%1 is written %2 times.").arg(label, countText(count));
    if (const QString array = QString::fromStdString(history.cell.array); snapshot() && snapshot()->buffer != array)
        text.prepend(tr("After the last swap, this %1 is %2.").arg(snapshot()->buffer, array) + ' ');
    if (hostWriteSeen())
        text += ' ' + tr("The read sees what the host wrote.");
    else if (count > 0 && history.writesBeforeReading)
        text +=
            ' ' + (*history.writesBeforeReading == 0 ? tr("The read comes before any write, and finds %1.").arg(start)
                                                     : tr("The read sees write %1.").arg(*history.writesBeforeReading));
    const run::Buffer *buffer = run::bufferWith(history.cell, m_report);
    if (buffer && buffer->host && !history.writesBeforeReading && !snapshot() &&
        buffer->view(buffer->host).has(history.cell.element))
        text +=
            ' ' +
            tr("The host has %1.").arg(QString::fromStdString(buffer->view(buffer->host).format(history.cell.element)));
    if (history.writes.size() < history.writeCount)
        text += ' ' + tr("%1 of the writes are listed.").arg(countText(history.writes.size()));
    return text;
}

const replay::HostWrite *WhyPanel::hostWriteSeen() const
{
    const std::optional<replay::Moment> &reading = m_path.back().reading;
    const replay::HostWrite *seen = nullptr;
    for (const replay::HostWrite &write : m_history.hostWrites)
        if (reading && write.writesBefore == m_history.writesBeforeReading &&
            write.launchesBefore <= reading->thread.launch)
            seen = &write;
    return seen;
}

void WhyPanel::showSummary()
{
    m_headline->setText(headline());
    const QString difference = QString::fromStdString(run::describeDifference(m_history, m_report));
    if (m_path.size() == 1)
        m_warning = difference;
    m_asker->say(Severity::Warning, (QString::fromStdString(m_history.note) + ' ' + difference).trimmed());
}

void WhyPanel::showHistory(const replay::History &history, const std::vector<replay::SharedArray> &showing)
{
    m_history = history;
    showSummary();
    const run::Buffer *buffer = run::bufferWith(history.cell, m_report);
    if (const auto element = uint64_t(history.cell.element); buffer && !cells::hasElement({*buffer}, element)) {
        m_fetching.start(
            [subject = cells::Subject{*buffer}, element](const std::stop_token &stop) {
                cells::fetchElements(subject, {element}, stop);
                return true;
            },
            [this](bool) { showSummary(); });
    }

    const auto array = std::ranges::find(showing, history.cell.array, &replay::SharedArray::name);
    const auto fits = [&](const replay::Write &write) {
        if (snapshot())
            return quint64(write.thread.launch) < snapshot()->launches;
        if (array == showing.end())
            return write.number < history.writesBeforeReading.value_or(UINT64_MAX);
        const size_t start = std::min<size_t>(history.cell.element * write.bytes.size(), array->bytes.size());
        return std::string_view(array->bytes).substr(start).starts_with(write.bytes);
    };
    QTreeWidgetItem *chosen = nullptr;
    const auto byThread = [&](const replay::Write &write) {
        const replay::LaunchShape &launch = history.launches.at(write.thread.launch);
        const QString value = QString::fromStdString(replay::describeElement(history.type, write.bytes));
        auto *item = new QTreeWidgetItem(
            m_writes, {QString::number(write.number + 1),
                       QStringLiteral("%1 (%2)").arg(write.thread.launch).arg(QString::fromStdString(launch.kernel)),
                       QString::fromStdString(describePosition(write.thread.id.block, launch.grid)),
                       QString::fromStdString(describePosition(write.thread.id.thread, launch.block)),
                       lineText(write.place), write.isAtomic ? tr("%1 (atomic)").arg(value) : value});
        item->setData(0, writeRole, int(&write - m_history.writes.data()));
        if (!chosen || fits(write))
            chosen = item;
    };
    const replay::HostWrite *seen = hostWriteSeen();
    replay::forEachWrite(m_history, byThread, [&](const replay::HostWrite &write) {
        auto *item = new QTreeWidgetItem(m_writes, {{},
                                                    tr("The host"),
                                                    {},
                                                    {},
                                                    write.place.line > 0 ? lineText(write.place) : QString(),
                                                    QString::fromStdString(replay::describeValue(history, write))});
        item->setData(0, hostWriteRole, int(&write - m_history.hostWrites.data()));
        if (snapshot() ? quint64(write.launchesBefore) < snapshot()->launches
                       : !history.writesBeforeReading || &write == seen)
            chosen = item;
    });
    m_writes->setCurrentItem(chosen);
}

const replay::Write *WhyPanel::currentWrite() const
{
    return currentOf(*m_writes, writeRole, m_history.writes);
}

void WhyPanel::chooseWrite()
{
    const replay::Write *write = currentWrite();
    m_step->setEnabled(write);
    m_extent->setEnabled(write);
    showSources({});
    if (const replay::HostWrite *byHost = currentOf(*m_writes, hostWriteRole, m_history.hostWrites))
        emit placeChosen(byHost->place);
    if (!write)
        return;
    emit placeChosen(write->place);
    const replay::Thread thread = write->thread;
    m_asker->ask<replay::Sources>(
        replay::SourcesQuery{replay::momentOf(m_history, *write)}, [this, thread](const replay::Sources &sources) {
            showSources(sources);
            if (const auto extent = extentOf(*m_extent))
                m_asker->ask<replay::Footprint>(replay::FootprintQuery{thread, *extent},
                                                [this](const replay::Footprint &footprint) { light(footprint.cells); });
        });
}

void WhyPanel::showSources(const replay::Sources &sources)
{
    m_touches.clear();
    m_reads->clear();
    m_touches = sources.reads;
    m_shared = sources.shared;
    for (const replay::Touch &read : m_touches) {
        auto *item = new QTreeWidgetItem(
            m_reads, {QString::fromStdString(read.label), lineText(read.place), QString::fromStdString(read.value)});
        if (read.isBad)
            item->setIcon(2, icon(Severity::Error));
    }
    m_reads->headerItem()->setText(0, sources.readCount > m_touches.size()
                                          ? tr("Its last %1 reads").arg(countText(m_touches.size()))
                                          : tr("It read"));
    light(sources.cells);
}

void WhyPanel::light(std::vector<replay::CellSet> sets)
{
    m_lit.clear();
    m_sets->clear();
    m_lit = std::move(sets);
    for (const replay::CellSet &set : m_lit)
        new QTreeWidgetItem(
            m_sets, {(set.isWritten ? tr("Writes %1") : tr("Reads %1")).arg(QString::fromStdString(set.summary))});
    announceCells();
}

} // namespace wg::ui
