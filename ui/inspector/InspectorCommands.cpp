#include "ui/inspector/InspectorPrivate.h"

#include "core/buffer/DataFile.h"
#include "ui/common/Icons.h"
#include "ui/common/Numbers.h"
#include "ui/common/SaveDialog.h"
#include "ui/common/Widgets.h"
#include "ui/inspector/CellText.h"
#include "ui/inspector/Details.h"
#include "ui/inspector/Legend.h"
#include "ui/inspector/LookMenu.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QSplitter>
#include <QToolButton>

namespace wg::ui {

QLayout *InspectorPanel::Private::makeCommands()
{
    search.onFailure = copying.onFailure = [this](const QString &problem) { details->say(problem); };
    menu = new LookMenu(panel);
    const auto add = [this](const QString &text, const QList<QKeySequence> &keys, auto command) {
        auto *action = new QAction(text, panel);
        action->setShortcuts(keys);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        if (!keys.empty())
            action->setToolTip(tr("%1 (%2)").arg(action->iconText(), keys.front().toString(QKeySequence::NativeText)));
        panel->addAction(action);
        connect(action, &QAction::triggered, panel, [this, command] {
            if (active->view())
                command();
        });
        return action;
    };
    const auto zoomBy = [this](double factor) { return [this, factor] { active->view()->zoom(factor); }; };

    menu->addSeparator();
    menu->addAction(add(tr("Zoom &in"), {Qt::Key_Plus, Qt::Key_Equal}, zoomBy(2)));
    menu->addAction(add(tr("Zoom &out"), {Qt::Key_Minus}, zoomBy(0.5)));
    menu->addAction(add(tr("&Fit"), {Qt::Key_0}, zoomBy(0)));
    link = add(tr("&Link the two views"), {}, [this] { followPlace(active); });
    link->setCheckable(true);
    link->setChecked(true);
    link->setEnabled(false);
    menu->addAction(link);
    menu->addSeparator();
    menu->addAction(add(tr("&Go to index"), {Qt::CTRL | Qt::Key_G}, [this] {
        index->setFocus();
        index->selectAll();
    }));
    menu->addAction(add(tr("&Copy as text"), {QKeySequence::Copy}, [this] { copy(); }));
    menu->addAction(add(tr("&Export buffer…"), {}, [this] { exportBuffer(); }));
    splitter->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(splitter, &QWidget::customContextMenuRequested, panel,
            [this](QPoint point) { menu->popup(splitter->mapToGlobal(point)); });

    auto *row = new QHBoxLayout;
    row->setContentsMargins(4, 3, 4, 3);
    row->setSpacing(1);
    legend = new Legend;
    row->addWidget(legend, 1);
    index = new QLineEdit;
    index->setAccessibleName(tr("Go to index"));
    index->setPlaceholderText(tr("Go to index"));
    index->setFixedWidth(index->fontMetrics().horizontalAdvance(index->placeholderText()) + 20);
    connect(index, &QLineEdit::returnPressed, panel, [this] { goToIndex(); });
    row->addWidget(index, 0, Qt::AlignTop);

    // The keys are the window's, so that they work from every panel.
    for (const auto &[iconName, name, key, step] :
         {std::tuple("previous", tr("Previous mismatch"), QKeySequence(Qt::SHIFT | Qt::Key_F4), -1),
          std::tuple("next", tr("Next mismatch"), QKeySequence(Qt::Key_F4), 1)}) {
        QToolButton *button = markButtons.emplace_back(iconButton(iconName, name));
        button->setToolTip(tr("%1 (%2)").arg(name, key.toString(QKeySequence::NativeText)));
        connect(button, &QToolButton::clicked, panel, [this, by = step] { panel->goToMismatch(by); });
        row->addWidget(button, 0, Qt::AlignTop);
    }

    split = new QAction(icon("split"), tr("Two views side by side"), panel);
    split->setCheckable(true);
    connect(split, &QAction::toggled, panel, [this](bool isOn) { setSplit(isOn); });
    QToolButton *splitButton = iconButton("split", split->text());
    splitButton->setDefaultAction(split);
    row->addWidget(splitButton, 0, Qt::AlignTop);
    for (const QAction *option : {link, split})
        connect(option, &QAction::toggled, panel, &InspectorPanel::viewOptionsChanged);
    connect(menu, &LookMenu::changed, panel, &InspectorPanel::viewOptionsChanged);
    QToolButton *more = iconButton("more", tr("View options"));
    connect(more, &QToolButton::clicked, panel,
            [this, more] { menu->popup(more->mapToGlobal(more->rect().bottomLeft())); });
    row->addWidget(more, 0, Qt::AlignTop);
    return row;
}

QVariantMap InspectorPanel::viewOptions() const
{
    const Private &d = *m_private;
    QVariantMap options = d.menu->options();
    options["view"] = int(d.panes.front()->usualKind());
    options["isSplit"] = d.split->isChecked();
    options["isLinked"] = d.link->isChecked();
    return options;
}

void InspectorPanel::setViewOptions(const QVariantMap &options)
{
    const Private &d = *m_private;
    d.menu->setOptions(options);
    const int kind = options.value("view", int(Pane::Kind::HeatMap)).toInt();
    d.panes.front()->setUsualKind(Pane::Kind(std::clamp(kind, 0, int(Pane::Kind::Histogram))));
    d.split->setChecked(options.value("isSplit").toBool());
    d.link->setChecked(options.value("isLinked", true).toBool());
}

void InspectorPanel::goToMismatch(int step)
{
    if (m_private->active->view())
        m_private->goToMark(step > 0 ? cells::Direction::Forward : cells::Direction::Backward);
}

void InspectorPanel::Private::goTo(const NamedCell &cell)
{
    setCurrent(cell, true);
    emit panel->cellSelected(QString::fromStdString(cell.buffer), cell.cell.element);
}

void InspectorPanel::Private::goToIndex()
{
    const auto shown = scene.find(active->bufferName());
    const CellText::Target target = CellText::parseIndex(index->text(), shown->buffer, scene.subjects);
    if (!target.buffer)
        return details->say(target.problem);
    const bool staysInField =
        target.buffer == &shown->buffer && active->view() && active->view()->plane().subject() == shown;
    goTo({target.buffer->name, {target.element, staysInField ? active->view()->plane().cellAt(0).component : 0}});
    if (active->view())
        active->view()->setFocus();
}

void InspectorPanel::Private::goToMark(cells::Direction direction)
{
    const cells::Plane &shown = active->view()->plane();
    const cells::Plane all(shown.subject(), shown.source());
    const run::Buffer &buffer = all.buffer();
    const bool hasMismatches = buffer.diff && buffer.diff->mismatches && all.source() != cells::Source::Before;
    const uint8_t mask = all.source() == cells::Source::Change ? uint8_t(cells::Changed)
                         : hasMismatches                       ? uint8_t(cells::Mismatch)
                                                               : cells::allMarks;
    const bool isForward = direction == cells::Direction::Forward;
    uint64_t from = isForward ? 0 : all.size() - 1;
    if (scene.current && scene.current->buffer == buffer.name) {
        if (const auto position = all.positionOf(scene.current->cell))
            from = (*position + (isForward ? 1 : all.size() - 1)) % all.size();
    }
    search.start([=](const std::stop_token &stop) { return cells::findMark(all, mask, from, direction, stop); },
                 [this, all](std::optional<uint64_t> found) {
                     if (found)
                         goTo({all.buffer().name, all.cellAt(*found)});
                     else
                         details->say(tr("No cell of this buffer is marked."));
                 },
                 all.size() < 1 << 18 && !all.remote());
}

void InspectorPanel::Private::copy()
{
    constexpr uint64_t mostCells = 1'000'000;
    const PlaneView &view = *active->view();
    const cells::Plane &plane = view.plane();
    cells::Rect rect{0, 0, plane.columns(), plane.rows()};
    if (view.current())
        rect = {*view.current() % plane.columns(), *view.current() / plane.columns(), 1, 1};
    rect = view.selection().value_or(rect);
    if (rect.area() > mostCells) {
        return details->say(tr("%1 cells are too many to copy: the limit is %2. Export the buffer instead.")
                                .arg(countText(rect.area()), countText(mostCells)));
    }
    copying.start(
        [plane, rect, notation = view.look().notation](const std::stop_token &stop) {
            plane.fetch(rect, stop);
            return CellText::table(plane, rect, notation);
        },
        [](const QString &text) { QGuiApplication::clipboard()->setText(text); },
        rect.area() < 1 << 12 && plane.isAtHand(rect));
}

void InspectorPanel::Private::exportBuffer()
{
    const cells::Plane plane = active->view()->plane();
    if (!plane.values())
        return details->say(tr("The buffer held nothing before the launch."));
    const QString title = plane.source() == cells::Source::Host     ? tr("Export the host's values")
                          : plane.source() == cells::Source::Before ? tr("Export the values before the launch")
                                                                    : tr("Export the device's values");
    const QStringList filters{tr("NumPy array (*.npy)"), tr("Comma-separated values (*.csv)"), tr("PNG image (*.png)")};
    askWhereToSave(panel, title, QString::fromStdString(plane.buffer().name), filters,
                   [this, plane](const QString &path) { startExport(plane, path); });
}

void InspectorPanel::Private::startExport(const cells::Plane &plane, const QString &path)
{
    if (exportsGoing++ == 0)
        exportNews.clear();
    const QString writing = tr("Writing %1…").arg(path);
    exportNews.prepend(writing);
    details->say(exportNews.join('\n'));
    auto *job = new Job(panel);
    const auto tell = [this, job, writing](const QString &outcome) {
        job->deleteLater();
        --exportsGoing;
        exportNews.removeOne(writing);
        exportNews.prepend(outcome);
        details->say(exportNews.join('\n'));
    };
    job->onFailure = tell;
    job->start(
        [plane, path](const std::stop_token &) {
            buffer::writeFile(path.toStdString(), plane.buffer().view(plane.values()));
            return tr("Wrote %1").arg(path);
        },
        tell);
}

} // namespace wg::ui
