#include "ui/inspector/InspectorPanel.h"

#include "ui/common/EmptyState.h"
#include "ui/inspector/Details.h"
#include "ui/inspector/InspectorPrivate.h"
#include "ui/inspector/LaunchSlider.h"
#include "ui/inspector/Legend.h"
#include "ui/inspector/LitStrip.h"
#include "ui/inspector/LookMenu.h"

#include <QApplication>
#include <QBoxLayout>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

namespace wg::ui {

InspectorPanel::InspectorPanel(QWidget *parent) : QWidget(parent), m_private(std::make_unique<Private>(this))
{
    setAccessibleName(tr("Buffer inspector"));
    Private &d = *m_private;
    d.pages = new QStackedWidget;
    d.pages->addWidget(
        new EmptyState("heatmap", tr("No buffers yet"),
                       tr("Run the kernel to see its buffers here, and where they differ from the host.")));
    d.pages->addWidget(d.makeBody());
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(d.pages);

    connect(qApp, &QApplication::focusChanged, d.splitter, [&d](QWidget *, QWidget *focused) {
        for (Pane *pane : d.panes) {
            if (pane->isAncestorOf(focused))
                d.setActive(pane);
        }
    });
}

InspectorPanel::~InspectorPanel()
{
    // The panes refer to the scene, so they go first.
    disconnect(qApp, nullptr, m_private->splitter, nullptr);
    delete m_private->pages;
}

void InspectorPanel::resizeEvent(QResizeEvent * /*event*/)
{
    const Private &d = *m_private;
    d.splitter->setOrientation(width() * 5 >= (height() - 60) * 4 ? Qt::Horizontal : Qt::Vertical);
    const bool isWide = width() * 2 > height() * 3;
    d.views->setDirection(isWide ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    static_cast<QBoxLayout *>(d.strip->layout())
        ->setDirection(isWide ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

QWidget *InspectorPanel::Private::makeBody()
{
    auto *body = new QWidget;
    auto *layout = new QVBoxLayout(body);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    views = new QVBoxLayout;
    layout->addLayout(views, 1);
    views->addWidget(splitter, 3);
    strip = new LitStrip(scene);
    views->addWidget(strip, 2);
    active = addPane();
    slider = new LaunchSlider;
    layout->addWidget(slider);
    layout->addLayout(makeCommands());
    details = new Details;
    layout->addWidget(details);

    connect(strip, &LitStrip::picked, panel, [this](const NamedCell &cell) { goTo(cell); });
    connect(legend, &Legend::changed, panel, [this] { showLook(); });
    connect(menu, &LookMenu::changed, panel, [this] { showLook(); });
    connect(slider, &LaunchSlider::moved, panel, [this] {
        if (!slider->isAtEnd())
            return emit panel->snapshotRequested(slider->launches());
        slider->arrived();
        showSubjects(results);
        emit panel->snapshotLeft();
    });
    return body;
}

Pane *InspectorPanel::Private::addPane()
{
    Pane *pane = panes.emplace_back(new Pane(scene));
    splitter->addWidget(pane);
    const auto nameIn = [pane] { return pane->view()->plane().buffer().name; };
    connect(pane, &Pane::picked, panel, [this, pane, nameIn](cells::Cell cell) {
        const std::string name = nameIn();
        active = pane;
        setCurrent({name, cell}, false);
        emit panel->cellSelected(QString::fromStdString(name), cell.element);
    });
    connect(pane, &Pane::activated, panel, [this, nameIn](cells::Cell cell) {
        emit panel->cellActivated(QString::fromStdString(nameIn()), cell.element);
    });
    connect(pane, &Pane::changed, panel, [this, pane] {
        if (pane == active)
            showDetails();
        followPlace(active);
        showStrip();
    });
    connect(pane, &Pane::kindChosen, panel, &InspectorPanel::viewOptionsChanged);
    connect(pane, &Pane::used, panel, [this, pane] { setActive(pane); });
    connect(pane, &Pane::placeChanged, panel, [this, pane] { followPlace(pane); });
    connect(pane, &Pane::bufferChosen, panel, [this, pane](const std::string &before) {
        // Two views of one buffer stay on one buffer when the first of them changes.
        if (pane == panes.front() && panes.size() > 1 && panes.back()->bufferName() == before)
            panes.back()->showBuffer(pane->bufferName());
    });
    return pane;
}

void InspectorPanel::Private::setSplit(bool isSplit)
{
    link->setEnabled(isSplit);
    if (!isSplit) {
        Pane *second = panes.back();
        panes.pop_back();
        setActive(panes.front());
        delete second;
        return showStrip();
    }
    Pane *second = addPane();
    showLook();
    startSecondPane();
    // A new widget comes last in the window's tab order, and these belong after the first pane.
    QWidget *previous = panes.front();
    while (panes.front()->isAncestorOf(previous->nextInFocusChain()))
        previous = previous->nextInFocusChain();
    QWidgetList chain;
    for (QWidget *next = second->nextInFocusChain(); second->isAncestorOf(next); next = next->nextInFocusChain())
        chain << next;
    while (previous->focusPolicy() == Qt::NoFocus)
        previous = previous->previousInFocusChain();
    for (QWidget *widget : chain) {
        if (widget->focusPolicy() & Qt::TabFocus && !widget->focusProxy())
            setTabOrder(std::exchange(previous, widget), widget);
    }
}

void InspectorPanel::Private::startSecondPane()
{

    splitter->setSizes({10000, 10000});
    panes.back()->complement(*panes.front());
}

void InspectorPanel::Private::setActive(Pane *pane)
{
    if (std::exchange(active, pane) != pane)
        showDetails();
}

void InspectorPanel::Private::showSubjects(std::vector<std::shared_ptr<const cells::Subject>> subjects)
{
    search.cancel();
    scene.subjects = std::move(subjects);
    if (scene.current && !scene.holds(*scene.current))
        scene.current.reset();
    pages->setCurrentIndex(scene.subjects.empty() ? 0 : 1);
    for (Pane *pane : panes) {
        if (pane != panes.front() && pane->bufferName().empty() && !scene.subjects.empty())
            startSecondPane();
        else
            pane->showSubjects();
    }
    showStrip();
}

void InspectorPanel::Private::showStrip()
{
    std::vector<std::string> inView;
    inView.reserve(panes.size());
    for (const Pane *pane : panes)
        inView.push_back(pane->bufferName());
    strip->refresh(inView);
}

void InspectorPanel::Private::showLook()
{
    Look look = menu->look();
    look.shownMarks = legend->shownMarks();
    for (Pane *pane : panes)
        pane->setLook(look);
    showDetails();
}

void InspectorPanel::Private::showDetails()
{
    const PlaneView *view = active->view();
    if (!view) {
        legend->setCounts({});
        return details->say({});
    }
    const cells::Overview &overview = *view->content().overview;
    legend->setCounts(overview.counts());
    menu->setValueRange(overview.range());
    details->describe(scene, *view);
    const auto &diff = view->plane().buffer().diff;
    for (QToolButton *button : markButtons)
        button->setEnabled(overview.counts().present() || (diff && diff->mismatches) || !view->plane().showsAll());
}

void InspectorPanel::Private::followPlace(const Pane *leader) const
{
    const PlaneView *from = leader->view();
    for (const Pane *pane : panes) {
        if (pane != leader && link->isChecked() && from && pane->view() &&
            pane->view()->plane().rows() == from->plane().rows())
            pane->view()->setPlace(from->place());
    }
}

void InspectorPanel::Private::setCurrent(const NamedCell &cell, bool movesActivePane)
{
    if (!scene.holds(cell))
        return;
    scene.current = cell;
    if (movesActivePane && active->bufferName() != cell.buffer) {
        const auto showing = std::ranges::find(panes, cell.buffer, &Pane::bufferName);
        active = showing == panes.end() ? active : *showing;
    }
    for (Pane *pane : panes) {
        if (pane == active ? movesActivePane : link->isChecked() && pane->bufferName() == cell.buffer)
            pane->revealCurrent();
        else
            pane->showCurrent();
    }
    showDetails();
}

void InspectorPanel::setReport(const run::Report &report)
{
    Private &d = *m_private;
    std::vector<std::shared_ptr<const cells::Subject>> subjects;
    for (const run::Buffer &buffer : report.buffers) {
        const auto old = std::ranges::find_if(d.results, [&](const auto &subject) {
            return subject->buffer.name == buffer.name && subject->buffer.layout == buffer.layout;
        });
        if (buffer.layout.count() > 0 && !buffer.layout.type.components.empty()) {
            subjects.push_back(std::make_shared<cells::Subject>(
                cells::Subject{buffer, old == d.results.end() ? nullptr : (*old)->buffer.device}));
        }
    }
    if (subjects.empty())
        return;

    d.scene.findings = report.findings;
    const bool isSameRun = std::ranges::equal(subjects, d.results, [](const auto &a, const auto &b) {
        return a->buffer.name == b->buffer.name && a->buffer.device == b->buffer.device &&
               a->buffer.before == b->buffer.before && a->buffer.host == b->buffer.host &&
               a->buffer.pattern == b->buffer.pattern && a->buffer.diff.has_value() == b->buffer.diff.has_value();
    });
    if (isSameRun) {
        for (Pane *pane : d.panes)
            pane->showOverlays();
        return d.showDetails();
    }
    d.results = subjects;
    d.scene.highlights.clear();
    d.scene.launches = report.launches;
    d.launchCount = report.launchCount;
    d.slider->setLaunchCount(report.launchCount);
    d.showSubjects(std::move(subjects));
    d.menu->setLaunches(report.launches);
}

void InspectorPanel::clear()
{
    m_private->results.clear();
    m_private->scene = {};
    m_private->showSubjects({});
}

void InspectorPanel::setFile(const QString &file)
{
    Private &d = *m_private;
    if (!d.results.empty()) {
        Private::Shelved &leaving = d.shelf[d.file] = {d.scene, d.launchCount};
        leaving.scene.subjects = d.results;
        leaving.scene.highlights.clear();
        for (const Pane *pane : d.panes)
            leaving.bookmarks.push_back(pane->bookmark());
    }
    clear();
    d.file = file;
    const auto entry = d.shelf.extract(file);
    if (!entry)
        return;
    const Private::Shelved &coming = entry.mapped();
    d.scene = coming.scene;
    d.results = d.scene.subjects;
    d.launchCount = coming.launchCount;
    d.slider->setLaunchCount(d.launchCount);
    for (size_t i = 0; i < std::min(d.panes.size(), coming.bookmarks.size()); ++i)
        d.panes[i]->goBackTo(coming.bookmarks[i]);
    d.showSubjects(d.results);
    d.menu->setLaunches(d.scene.launches);
}

void InspectorPanel::forgetFile(const QString &file)
{
    m_private->shelf.erase(file);
}

void InspectorPanel::showAfterLaunches(quint64 launches)
{
    m_private->slider->setLaunches(launches);
}

void InspectorPanel::setSnapshot(quint64 launches, const run::Report &report)
{
    Private &d = *m_private;
    if (d.results.empty() || d.slider->isAtEnd())
        return;
    // The host's values are those after the last launch, so nothing is compared on the way there.
    std::vector<std::shared_ptr<const cells::Subject>> subjects;
    for (const auto &result : d.results) {
        const auto then = std::ranges::find(report.buffers, result->buffer.name, &run::Buffer::name);
        if (then == report.buffers.end() || then->layout != result->buffer.layout) {
            const auto &why = report.compilation.diagnostics;
            return d.details->say(tr("The buffers after that launch could not be worked out. %1")
                                      .arg(why.empty() ? QString() : QString::fromStdString(why.front().message)));
        }
        subjects.push_back(std::make_shared<cells::Subject>(cells::Subject{*then}));
    }
    if (launches == d.slider->launches())
        d.slider->arrived();
    d.showSubjects(std::move(subjects));
}

void InspectorPanel::showCell(const QString &buffer, quint64 element)
{
    const auto subject = m_private->scene.find(buffer.toStdString());
    if (!subject || element >= subject->buffer.layout.count())
        return;
    // Of an element's fields, the one to show is the first that is wrong.
    const bool hasFields = subject->has(cells::Source::Difference) && subject->buffer.layout.type.components.size() > 1;
    m_private->search.start(
        [subject, element, hasFields](const std::stop_token &stop) {
            if (!hasFields)
                return cells::Cell{element};
            const cells::Plane plane(subject, cells::Source::Device);
            const auto wrong = cells::nearestMark(plane, cells::Mismatch, {0, element, plane.lanes(), 1}, stop);
            return wrong ? plane.cellAt(*wrong) : cells::Cell{element};
        },
        [this, subject](cells::Cell cell) {
            m_private->setCurrent({subject->buffer.name, cell}, true);
        },
        !hasFields || !subject->isRemote());
}

void InspectorPanel::showFinding(const Finding &finding)
{
    const auto subject = m_private->scene.find(finding.buffer);
    const std::vector<int64_t> elements = subject ? elementsOf(finding, subject->buffer) : std::vector<int64_t>();
    if (!elements.empty())
        showCell(QString::fromStdString(finding.buffer), elements.front());
}

void InspectorPanel::setHighlights(std::vector<Highlight> highlights)
{
    m_private->scene.highlights = std::move(highlights);
    for (Pane *pane : m_private->panes)
        pane->showOverlays();
    m_private->showStrip();
}

} // namespace wg::ui
