#include "ui/inspector/Details.h"

#include "ui/common/Widgets.h"
#include "ui/inspector/CellText.h"
#include "ui/inspector/PlaneView.h"
#include "ui/inspector/Scene.h"

namespace wg::ui {

Details::Details()
{
    setObjectName("details");
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setAlignment(Qt::AlignLeft | Qt::AlignTop);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setContentsMargins(8, 0, 8, 4);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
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
        if (note.isEmpty() && (!cell || std::ranges::count(elementsOf(finding), int64_t(cell->element))))
            note = tr("Line %1: %2").arg(finding.line).arg(QString::fromStdString(finding.message));
    }
    // The height depends on the buffer alone, so that a click does not move the cells under the mouse.
    setFixedHeight(fontMetrics().lineSpacing() * (hasNotes ? 4 : 2) + 6);

    if (cell && !view.selection())
        return say(CellText::describe(*plane.subject(), *cell, view.look().notation) +
                   (note.isEmpty() ? "" : '\n' + note));
    const auto selection = view.selection();
    const QString heading = selection ? tr("Selection") : CellText::describe(buffer);
    say(note.isEmpty() || selection ? heading : heading + '\n' + note);
    if (!selection)
        return;
    m_job.start([plane, selection](const std::stop_token &stop) { return cells::summarize(plane, *selection, stop); },
                [this](const cells::Summary &summary) { say(CellText::describe(summary)); },
                selection->area() < 1 << 16);
}

void Details::say(const QString &message)
{
    m_job.cancel();
    setText(message);
    setToolTip(plainToolTip(message));
}

} // namespace wg::ui
