#include "ui/inspector/Details.h"

#include "ui/common/Message.h"
#include "ui/common/Numbers.h"
#include "ui/inspector/CellText.h"
#include "ui/inspector/PlaneView.h"
#include "ui/inspector/Scene.h"

namespace wg::ui {
namespace {

/// The whole pixel or small vector that the cell is part of, or else the cell alone.
cells::Rect itemAt(const cells::Plane &plane, uint64_t position)
{
    const uint64_t lanes = plane.lanes() <= 4 && plane.values() ? plane.lanes() : 1;
    return {position % plane.columns() / lanes * lanes, position / plane.columns(), lanes, 1};
}

QString twoLines(const QString &first, const QString &second)
{
    return second.isEmpty() ? first : first + '\n' + second;
}

QString wordsOnCell(const cells::Plane &plane, uint64_t position, buffer::Notation notation, QString note)
{
    if (const cells::Rect item = itemAt(plane, position); note.isEmpty() && item.width > 1)
        note = '{' + CellText::table(plane, item, notation).replace('\t', QStringLiteral(", ")) + '}';
    return twoLines(CellText::describe(*plane.subject(), plane.cellAt(position), notation), note);
}

} // namespace

Details::Details()
{
    setObjectName("details");
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setAlignment(Qt::AlignLeft | Qt::AlignTop);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setContentsMargins(8, 0, 8, 4);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_job.onFailure = [this](const QString &problem) { say(problem); };
}

void Details::describe(const Scene &scene, const PlaneView &view)
{
    const cells::Plane &plane = view.plane();
    const run::Buffer &buffer = plane.buffer();
    const auto cell = view.current() ? std::optional(plane.cellAt(*view.current())) : std::nullopt;
    QString note = !cell && buffer.pattern ? QString::fromStdString(buffer.pattern->message) : QString();
    bool hasNotes = buffer.pattern.has_value();
    for (const Finding &finding : scene.findings) {
        if (finding.buffer != buffer.name)
            continue;
        hasNotes = true;
        if (note.isEmpty() && (!cell || std::ranges::count(elementsOf(finding, buffer), int64_t(cell->element))))
            note = tr("Line %1: %2").arg(finding.line).arg(QString::fromStdString(finding.message));
    }
    // The height depends on the buffer alone, so that a click does not move the cells under the mouse.
    setFixedHeight(fontMetrics().lineSpacing() * (hasNotes ? 4 : 2) + 6);

    const auto selection = view.selection();
    if (cell && !selection) {
        const cells::Rect item = itemAt(plane, *view.current());
        const auto words = std::bind_front(wordsOnCell, plane, *view.current(), view.look().notation, note);
        say(words());
        if (!plane.isAtHand(item)) {
            m_job.start(
                [plane, item, words](const std::stop_token &stop) {
                    plane.fetch(item, stop);
                    return words();
                },
                [this](const QString &text) { say(text); });
        }
    } else if (selection) {
        say(tr("Adding up…"));
        m_job.start(
            [plane, rect = *selection](const std::stop_token &stop) { return cells::summarize(plane, rect, stop); },
            [this](const cells::Summary &summary) { say(CellText::describe(summary)); },
            selection->area() < 1 << 16 && !plane.remote());
    } else {
        const cells::Range range = view.content().overview->range();
        const QString extent =
            tr("From %1 to %2. Click a cell to read it.").arg(briefText(range.low), briefText(range.high));
        say(twoLines(CellText::describe(buffer), !note.isEmpty() || range.isEmpty() ? note
                                                 : range.low < range.high           ? extent
                                                                                    : QString()));
    }
}

void Details::say(const QString &message)
{
    m_job.cancel();
    m_message = message;
    setToolTip(messageToolTip(message));
    showWhatFits();
}

void Details::resizeEvent(QResizeEvent *event)
{
    QLabel::resizeEvent(event);
    showWhatFits();
}

void Details::showWhatFits()
{
    QString shown = m_message;
    setMessage(this, shown);
    while (heightForWidth(width()) > height() && shown.contains(". ")) {
        shown.truncate(shown.lastIndexOf(". ") + 1);
        setMessage(this, shown + " …");
    }
}

} // namespace wg::ui
