#include "ui/debugger/ProfilePanel.h"

#include "core/program/Recording.h"
#include "ui/charts/ChartView.h"
#include "ui/charts/Parts.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Icons.h"
#include "ui/common/Message.h"
#include "ui/common/Widgets.h"
#include "ui/debugger/AccessPicture.h"
#include "ui/debugger/Asker.h"
#include "ui/debugger/Pieces.h"
#include "ui/debugger/Roofline.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QStackedLayout>
#include <QTabBar>
#include <QTreeWidget>

namespace wg::ui {
namespace {

QString ratioText(uint64_t part, uint64_t whole)
{
    return whole == 0 ? QString() : briefText(double(part) / double(whole), 3);
}

QString countOrNothing(uint64_t count)
{
    return count == 0 ? QString() : countText(count);
}

uint64_t excessOf(const replay::Counts &counts)
{
    return counts.bankConflicts + counts.globalSectors - counts.idealSectors;
}

/// Only a program's launches are timed one by one.
run::Timing timeOfLaunch(const run::Report &report, int launch)
{
    if (report.program && report.program->recording)
        for (const program::Step &step : report.program->recording->steps)
            if (step.kind == program::Step::Kind::Launch && launch-- == 0)
                return run::Timing::of({step.milliseconds});
    return {};
}

} // namespace

bool isWasteful(const replay::Counts &counts)
{
    return counts.bankConflicts > 0 ||
           (counts.globalSectors > 0 && 2 * counts.globalSectors >= 3 * counts.idealSectors);
}

QString marginTextOf(const replay::LineProfile &line)
{
    const replay::Counts &counts = line.counts;
    const QString remark =
        counts.bankConflicts > 0 ? ProfilePanel::tr("%1 conflicts").arg(briefText(double(counts.bankConflicts), 3))
        : counts.globalRequests > 0 && counts.globalSectors == counts.globalRequests ? ProfilePanel::tr("1 sector")
        : counts.globalRequests > 0
            ? ProfilePanel::tr("%1 sectors").arg(ratioText(counts.globalSectors, counts.globalRequests))
        : counts.divergentBranches > 0
            ? ProfilePanel::tr("%1 diverge").arg(briefText(double(counts.divergentBranches), 3))
        : line.activeLanes < 31 * line.executions
            ? ProfilePanel::tr("%1 lanes").arg(ratioText(line.activeLanes, line.executions))
            : QString();
    return (remark.isEmpty() ? remark : remark + QStringLiteral("  ")) + briefText(double(line.executions), 3) +
           QStringLiteral("×");
}

ProfilePanel::ProfilePanel(worker::Replayer &replayer)
    : m_asker(new Asker(replayer)), m_traffic(elidingLabel(tr("Traffic"))),
      m_lines(makeList(tr("Counts by line"), {tr("Line"), tr("Runs"), tr("Lanes"), tr("Divergent"), tr("Requests"),
                                              tr("Sectors"), tr("Shared"), tr("Conflicts"), tr("Code")})),
      m_accesses(new QComboBox), m_picture(new AccessPicture), m_advice(plainLabel({})),
      m_roofline(new ChartView(tr("Roofline"), [this](ChartView &view) {
          if (m_profile)
              drawRoofline(view, *m_profile, m_device, m_time);
      }))
{
    int column = 0;
    for (const QString &meaning :
         {tr("How often a warp ran the line"), tr("Active lanes, on average"), tr("Branches at which a warp split"),
          tr("Warps' loads and stores in global memory"), tr("The 32-byte sectors that those took"),
          tr("Warps' loads and stores in shared memory"), tr("The extra passes that bank conflicts cost")})
        m_lines->headerItem()->setToolTip(++column, meaning);
    m_accesses->setAccessibleName(tr("Access"));
    m_accesses->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_advice->setObjectName("advice");
    m_advice->setWordWrap(true);
    m_advice->setContentsMargins(8, 0, 8, 4);

    auto *views = new QTabBar;
    views->setAccessibleName(tr("Picture"));
    views->setDrawBase(false);
    views->addTab(tr("One warp"));
    views->addTab(tr("Roofline"));
    QBoxLayout *access = makeSheet(Qt::Vertical);
    access->addWidget(m_picture, 1);
    access->addWidget(m_advice);
    auto *pictures = new QStackedLayout(new QWidget);
    pictures->addWidget(access->parentWidget());
    pictures->addWidget(m_roofline);

    auto *top = new QHBoxLayout;
    top->setContentsMargins(8, 1, 6, 1);
    top->setSpacing(8);
    top->addWidget(m_traffic, 1);
    top->addWidget(m_accesses);
    top->addWidget(views);
    QBoxLayout *sheet = makeSheet(Qt::Vertical);
    sheet->addLayout(top);
    sheet->addWidget(m_asker);
    sheet->addWidget(makeDivider());
    sheet->addWidget(sideBySide({{m_lines, 55}, {pictures->parentWidget(), 45}}), 1);
    auto *empty = new EmptyState("bolt", tr("Why is it slow?"),
                                 tr("Counts sectors, bank conflicts and divergence for each line. It needs no GPU."));
    empty->setButton(tr("Profile"));
    m_pages = makePages(this, empty, sheet);
    setFocusProxy(m_lines);

    connect(empty, &EmptyState::clicked, this, &ProfilePanel::countRequested);
    connect(views, &QTabBar::currentChanged, pictures, &QStackedLayout::setCurrentIndex);
    connect(m_accesses, &QComboBox::currentIndexChanged, this, &ProfilePanel::showAccess);
    connect(m_lines, &QTreeWidget::currentItemChanged, this, [this] {
        showAccesses();
        if (const replay::LineProfile *line = currentLine())
            emit placeChosen(line->place);
    });
}

void ProfilePanel::count(const run::Report &report, const QString &source, std::optional<int> launch)
{
    clear();
    m_source = source.split('\n');
    m_device = report.device;
    m_launch = launch;
    m_time = launch ? timeOfLaunch(report, *launch) : report.timings.kernel;
    m_pages->setCurrentIndex(1);
    m_asker->ask<replay::Profile>(replay::ProfileQuery{launch}, [this](const replay::Profile &profile) {
        m_profile = profile;
        m_asker->say(Severity::Warning, QString::fromStdString(profile.note));
        fill();
    });
}

void ProfilePanel::clear()
{
    m_asker->cancel();
    m_profile.reset();
    m_pages->setCurrentIndex(0);
    fill();
}

bool ProfilePanel::isWaiting() const
{
    return m_asker->isWaiting();
}

void ProfilePanel::fill()
{
    m_lines->clear();
    const QString traffic = m_profile ? QString::fromStdString(replay::describeTraffic(*m_profile)) : QString();
    m_traffic->setText(m_launch ? tr("Launch %1 alone. %2").arg(*m_launch).arg(traffic) : traffic);
    m_roofline->redraw();
    if (m_profile && !m_profile->lines.empty()) {
        for (const replay::LineProfile &line : m_profile->lines) {
            const replay::Counts &counts = line.counts;
            auto *item = new QTreeWidgetItem(
                m_lines, {lineText(line.place), countOrNothing(line.executions),
                          ratioText(line.activeLanes, line.executions), countOrNothing(counts.divergentBranches),
                          countOrNothing(counts.globalRequests), countOrNothing(counts.globalSectors),
                          countOrNothing(counts.sharedRequests), countOrNothing(counts.bankConflicts),
                          line.place.file.empty() ? m_source.value(line.place.line - 1).simplified() : QString()});
            for (int column = 1; column + 1 < m_lines->columnCount(); ++column)
                item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
            if (isWasteful(counts))
                item->setIcon(0, icon(Severity::Warning));
        }
        const auto worst = std::ranges::max_element(m_profile->lines, {}, [](const replay::LineProfile &line) {
            return std::pair(excessOf(line.counts), line.counts.globalSectors);
        });
        m_lines->setCurrentItem(m_lines->topLevelItem(int(worst - m_profile->lines.begin())));
    }
    showAccesses();
    emit changed();
}

const replay::LineProfile *ProfilePanel::currentLine() const
{
    const size_t row = m_lines->currentIndex().row();
    return m_profile && row < m_profile->lines.size() ? &m_profile->lines[row] : nullptr;
}

void ProfilePanel::showLine(int line)
{
    if (!m_profile)
        return;
    const QSignalBlocker quiet(this);
    const auto found = std::ranges::find(m_profile->lines, replay::Place{.line = line}, &replay::LineProfile::place);
    if (found != m_profile->lines.end())
        m_lines->setCurrentItem(m_lines->topLevelItem(int(found - m_profile->lines.begin())));
}

void ProfilePanel::showAccesses()
{
    m_accesses->clear();
    if (const replay::LineProfile *line = currentLine())
        for (const replay::WarpAccess &access : line->accesses)
            m_accesses->addItem(
                (access.isWrite ? tr("Write of %1") : tr("Read of %1")).arg(QString::fromStdString(access.array)));
    m_accesses->setVisible(m_accesses->count() > 1);
    showAccess();
}

void ProfilePanel::showAccess()
{
    const replay::LineProfile *line = currentLine();
    const size_t index = m_accesses->currentIndex();
    const auto access = line && index < line->accesses.size() ? std::optional(line->accesses[index]) : std::nullopt;
    m_picture->setAccess(access);
    setMessage(m_advice, access ? QString::fromStdString(access->advice)
                         : line ? tr("This line neither loads nor stores in global or shared memory.")
                                : QString());
}

} // namespace wg::ui
