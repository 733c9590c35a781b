#include "ui/debugger/DebuggerPanel.h"

#include "core/replay/Words.h"
#include "ui/charts/Parts.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Message.h"
#include "ui/common/Numbers.h"
#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"
#include "ui/debugger/Asker.h"
#include "ui/debugger/Pieces.h"
#include "ui/debugger/ThreadChooser.h"
#include "ui/debugger/VariableTree.h"
#include "ui/debugger/WarpTable.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QStackedLayout>
#include <QTabBar>
#include <QToolButton>
#include <QTreeWidget>

namespace wg::ui {
namespace {

void addCell(std::vector<replay::CellSet> &sets, const replay::Touch &touch)
{
    auto set = std::ranges::find_if(sets, [&](const replay::CellSet &each) {
        return each.array == touch.cell.array && each.isShared == touch.cell.isShared &&
               each.isWritten == touch.isWrite;
    });
    if (set == sets.end())
        set = sets.insert(set, {touch.cell.array, touch.cell.isShared, touch.isWrite});
    if (const auto at = std::ranges::lower_bound(set->elements, touch.cell.element);
        at == set->elements.end() || *at != touch.cell.element)
        set->elements.insert(at, touch.cell.element);
}

} // namespace

DebuggerPanel::DebuggerPanel(worker::Replayer &replayer)
    : m_asker(new Asker(replayer)), m_chooser(new ThreadChooser), m_buttons(new QHBoxLayout),
      m_slider(new QSlider(Qt::Horizontal)), m_position(mutedLabel({})), m_sides(new QTabBar),
      m_action(elidingLabel(tr("This step"))), m_extent(extentChoice(tr("This step's cells"))),
      m_variables(new VariableTree), m_stack(makeList(tr("Call stack"), {tr("Function"), tr("Line")})),
      m_warp(new WarpTable)
{
    m_slider->setAccessibleName(tr("The thread's life"));
    m_sides->setAccessibleName(tr("The threads of the race"));
    m_sides->setDrawBase(false);
    m_stack->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_buttons->setSpacing(0);
    auto *top = new QHBoxLayout;
    top->setContentsMargins(6, 3, 6, 0);
    top->setSpacing(8);
    top->addLayout(m_buttons);
    top->addWidget(m_slider, 1);
    top->addWidget(m_position);
    top->addWidget(m_chooser);
    auto *second = new QHBoxLayout;
    second->setContentsMargins(8, 2, 6, 2);
    second->setSpacing(8);
    second->addWidget(m_sides);
    second->addWidget(m_action, 1);
    second->addWidget(m_extent);
    QBoxLayout *sheet = makeSheet(Qt::Vertical);
    sheet->addLayout(top);
    sheet->addLayout(second);
    sheet->addWidget(m_asker);
    sheet->addWidget(makeDivider());
    sheet->addWidget(sideBySide({{m_variables, 36}, {m_stack, 14}, {m_warp, 50}}), 1);

    auto *empty =
        new EmptyState("bug", tr("Step a thread, backwards too"),
                       tr("Start from a cell's write, from a problem, or from a breakpoint set in the margin."));
    empty->setButton(tr("Start debugging"));
    connect(empty, &EmptyState::clicked, this, &DebuggerPanel::startRequested);
    m_pages = makePages(this, empty, sheet);
    setFocusProxy(m_variables);
    connectParts();
}

void DebuggerPanel::connectParts()
{
    connect(m_slider, &QSlider::valueChanged, this, [this](int step) {
        m_moves = {{replay::Motion::Stay, false, uint64_t(step)}};
        advance();
    });
    connect(m_chooser, &ThreadChooser::chosen, this, [this](const replay::Thread &thread) { open({{thread}}); });
    connect(m_warp, &WarpTable::threadActivated, this, [this](Dim3 thread) {
        if (const replay::Stop *at = stop())
            begin({replay::SwitchQuery{at->thread, at->step, thread}}, {});
    });
    const auto relight = [this] {
        m_needsFootprint = true;
        showStop();
        advance();
    };
    connect(m_sides, &QTabBar::currentChanged, this, relight);
    connect(m_extent, &QComboBox::currentIndexChanged, this, relight);
    connect(m_stack, &QTreeWidget::currentItemChanged, this, &DebuggerPanel::showFrame);
    connect(m_asker, &Asker::failed, this, [this] {
        m_openings.clear();
        m_moves.clear();
        emit changed();
    });
    connect(&Theme::instance(), &Theme::changed, this, &DebuggerPanel::showStop);
}

void DebuggerPanel::addButton(QAction *action)
{
    if (!action)
        return m_buttons->addSpacing(10);
    auto *button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    m_buttons->addWidget(button);
}

void DebuggerPanel::open(const std::vector<replay::Moment> &moments, const QString &warning)
{
    std::vector<replay::Query> openings;
    openings.reserve(moments.size());
    for (const replay::Moment &moment : moments)
        openings.emplace_back(replay::OpenQuery{moment});
    begin(std::move(openings), warning);
}

void DebuggerPanel::search(std::optional<int> launch)
{
    begin({replay::SearchQuery{breakpoints(), launch}}, {});
}

void DebuggerPanel::begin(std::vector<replay::Query> openings, const QString &warning)
{
    end();
    m_isOpen = true;
    m_openings.assign(openings.begin(), openings.end());
    m_needsFootprint = true;
    m_asker->say(Severity::Warning, warning);
    m_pages->setCurrentIndex(1);
    advance();
}

void DebuggerPanel::end()
{
    m_asker->cancel();
    m_isOpen = false;
    m_openings.clear();
    m_moves.clear();
    m_stops.clear();
    m_pages->setCurrentIndex(0);
    showStop();
}

void DebuggerPanel::go(replay::Motion motion, bool isBackward)
{
    // A key that is held down must not run on for long after it is let go.
    constexpr size_t maxWaiting = 8;
    if (m_isOpen && m_moves.size() < maxWaiting)
        m_moves.push_back({motion, isBackward});
    advance();
}

// Each move starts where the last one ended, so questions are asked one at a time.
void DebuggerPanel::advance()
{
    if (m_asker->isWaiting())
        return;
    const auto take = [this](size_t side, const replay::Stop &arrived) {
        m_stops.resize(std::max(m_stops.size(), side + 1));
        m_stops[side] = arrived;
        showStop();
        advance();
    };
    const replay::Stop *at = stop();
    if (!m_openings.empty()) {
        m_asker->ask<replay::Stop>(m_openings.front(), std::bind_front(take, m_stops.size()));
        m_openings.pop_front();
    } else if (at && !m_moves.empty()) {
        const auto [motion, isBackward, step] = m_moves.front();
        m_moves.pop_front();
        m_asker->ask<replay::Stop>(replay::MoveQuery{at->thread, motion == replay::Motion::Stay ? step : at->step,
                                                     motion, isBackward, breakpoints()},
                                   std::bind_front(take, size_t(at - m_stops.data())));
    } else if (const auto extent = extentOf(*m_extent); at && std::exchange(m_needsFootprint, false) && extent) {
        m_asker->ask<replay::Footprint>(replay::FootprintQuery{at->thread, *extent},
                                        [this](const replay::Footprint &footprint) {
                                            m_lit = footprint.cells;
                                            showTouches();
                                            advance();
                                        });
    }
    emit changed();
}

DebuggerPanel::State DebuggerPanel::state() const
{
    return m_asker->isWaiting() ? State::Moving : stop() ? State::Stopped : State::Closed;
}

const replay::Stop *DebuggerPanel::stop() const
{
    return m_stops.empty() ? nullptr : &m_stops[std::clamp(m_sides->currentIndex(), 0, int(m_stops.size()) - 1)];
}

const replay::Stop *DebuggerPanel::rivalStop() const
{
    return m_stops.size() < 2 ? nullptr : &m_stops[stop() == m_stops.data() ? 1 : 0];
}

const replay::Frame *DebuggerPanel::frame() const
{
    const replay::Stop *at = stop();
    return at ? &at->frames[std::clamp(m_stack->currentIndex().row(), 0, int(at->frames.size()) - 1)] : nullptr;
}

void DebuggerPanel::showStop()
{
    const QSignalBlocker quietSides(m_sides);
    const QSignalBlocker quietSlider(m_slider);
    const QSignalBlocker quietStack(m_stack);
    while (m_sides->count() > int(m_stops.size()))
        m_sides->removeTab(0);
    for (int side = 0; side < int(m_stops.size()); ++side) {
        const replay::Stop &each = m_stops[side];
        if (side == m_sides->count())
            m_sides->addTab({});
        m_sides->setTabText(side, tr("%1, line %2")
                                      .arg(QString::fromStdString(replay::describeThread(each.thread.id, each.launch)),
                                           lineText(each.frames.front().place)));
    }
    m_sides->setVisible(m_stops.size() > 1);

    const replay::Stop *at = stop();
    m_stack->clear();
    m_slider->setEnabled(at);
    m_warp->setStop(at ? *at : replay::Stop{});
    m_position->setText(at ? tr("Step %1 of %2").arg(countText(at->step + 1), countText(at->stepCount)) : QString());
    if (at) {
        // So that the slider keeps its length while it is dragged.
        m_position->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Step %1 of %1").arg(countText(at->stepCount))));
        m_chooser->setThread(at->thread, at->launch);
        m_slider->setRange(0, int(at->stepCount - 1));
        m_slider->setPageStep(std::max(1, m_slider->maximum() / 20));
        if (!m_slider->isSliderDown() && m_moves.empty())
            m_slider->setValue(int(at->step));
        for (const replay::Frame &each : at->frames)
            new QTreeWidgetItem(m_stack, {QString::fromStdString(each.function), lineText(each.place)});
        m_stack->setCurrentItem(m_stack->topLevelItem(0));
    }
    showTouches();
    showFrame();
}

void DebuggerPanel::showFrame()
{
    m_variables->setVariables(frame() ? frame()->variables : std::vector<replay::Variable>());
    emit changed();
}

void DebuggerPanel::showTouches()
{
    const replay::Stop *at = stop();
    const bool showsFootprint = at && extentOf(*m_extent);
    if (!showsFootprint)
        m_lit.clear();
    QStringList parts;
    for (const replay::Touch &touch : at && !showsFootprint ? at->touches : std::vector<replay::Touch>()) {
        const QString form = touch.isBad ? (touch.isWrite ? tr("writes %1 (%2)") : tr("reads %1 (%2)"))
                                         : (touch.isWrite ? tr("writes %1 = %2") : tr("reads %1 = %2"));
        parts << form.arg(QString::fromStdString(touch.label), QString::fromStdString(touch.value));
        if (!touch.isBad)
            addCell(m_lit, touch);
    }
    for (const replay::CellSet &set : showsFootprint ? m_lit : std::vector<replay::CellSet>())
        parts << (set.isWritten ? tr("writes %1") : tr("reads %1")).arg(QString::fromStdString(set.summary));
    const QString text =
        parts.isEmpty()
            ? (at && at->note.empty() && !showsFootprint ? tr("This step touches no buffer and no shared array.")
                                                         : QString())
            : (showsFootprint ? tr("In all, it %1") : tr("This step %1")).arg(parts.join(QStringLiteral(", ")));
    m_action->setText(at && !at->note.empty() ? messageText(QString::fromStdString(at->note)) + ' ' + text : text);
    announceCells();
}

} // namespace wg::ui
