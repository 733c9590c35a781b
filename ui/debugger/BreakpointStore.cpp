#include "ui/debugger/BreakpointStore.h"

#include "ui/debugger/CodeOverlay.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"

#include <QSettings>

namespace wg::ui {
namespace {

constexpr const char *breakpointsKey = "breakpoints";

/// The nearest line with this text, or else that line itself.
int findLine(const Editor &editor, int line, const QString &text)
{
    for (int distance = 0; distance < std::max(line, editor.lines()); ++distance)
        for (const int at : {line - distance, line + distance})
            if (at >= 1 && at <= editor.lines() && editor.text(at - 1).trimmed() == text)
                return at;
    return line;
}

void storeBreakpoints(const Editor &editor, QSettings &settings)
{
    const QString &path = editor.document().path();
    QVariantList entries;
    for (const auto &[line, condition] : CodeOverlay::of(editor).breakpoints())
        entries << QVariantMap{{"line", line}, {"text", editor.text(line - 1).trimmed()}, {"condition", condition}};
    QVariantMap byFile = settings.value(breakpointsKey).toMap();
    if (path.isEmpty() || byFile.value(path).toList() == entries)
        return;
    if (entries.isEmpty())
        byFile.remove(path);
    else
        byFile[path] = entries;
    settings.setValue(breakpointsKey, byFile);
}

} // namespace

void keepBreakpoints(Editor &editor, QSettings &settings)
{
    CodeOverlay &overlay = CodeOverlay::of(editor);
    for (const QVariant &stored : settings.value(breakpointsKey).toMap().value(editor.document().path()).toList()) {
        const QVariantMap entry = stored.toMap();
        const int line =
            findLine(editor, std::clamp(entry["line"].toInt(), 1, editor.lines()), entry["text"].toString());
        overlay.setCondition(line, entry["condition"].toString());
    }
    const auto store = [&editor, &settings] { storeBreakpoints(editor, settings); };
    QObject::connect(&overlay, &CodeOverlay::breakpointsChanged, &overlay, store);
    QObject::connect(&editor.document(), &Document::stateChanged, &overlay, store);
}

} // namespace wg::ui
