#include "ui/window/CellLights.h"

#include "core/cells/Plane.h"
#include "core/lab/Swaps.h"
#include "ui/docks/Docks.h"
#include "ui/document/Document.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

#include <QTimer>

#include <cstring>

namespace wg::ui {

CellLights::CellLights(Workspace &workspace, InspectorPanel *buffers, InspectorPanel *shared)
    : buffers(buffers), shared(shared), m_workspace(workspace)
{}

void CellLights::setSnapshot(std::optional<quint64> launches)
{
    m_snapshot = launches;
    m_finalNames.clear();
}

const std::map<std::string, std::string> &CellLights::finalNames()
{
    const Page *page = m_workspace.subject();
    if (m_snapshot && m_finalNames.empty() && page && !hasErrors(page->document().plan().diagnostics))
        try {
            m_finalNames = lab::finalNamesAfter(page->document().plan(), *m_snapshot);
        } catch (const Error &) {
            m_snapshot.reset(); // The run reports that mistake.
        }
    return m_finalNames;
}

std::string CellLights::finalNameOf(const QString &shownName)
{
    const auto renamed = finalNames().find(shownName.toStdString());
    return renamed == m_finalNames.end() ? shownName.toStdString() : renamed->second;
}

QString CellLights::shownNameOf(const std::string &finalName)
{
    for (const auto &[shown, last] : finalNames())
        if (last == finalName)
            return QString::fromStdString(shown);
    return QString::fromStdString(finalName);
}

void CellLights::showSharedMemory(const std::vector<replay::SharedArray> &arrays, bool isOfStep)
{
    m_isSharedOfStep = isOfStep;
    // Going to another thread or write leaves this one first. Hiding the dock in between would cost it its place in
    // front.
    QTimer::singleShot(0, this, [this] {
        if (m_sharedShown.empty() && !awaitsArrays())
            shared->parentWidget()->hide();
    });
    if (arrays == m_sharedShown)
        return;
    m_sharedShown = arrays;
    m_sharedReport = {};
    if (arrays.empty())
        return shared->clear();
    shared->parentWidget()->show();
    for (const replay::SharedArray &array : arrays) {
        const auto memory = std::make_shared<os::Memory>(array.bytes.size(), os::Memory::Sharing::Private);
        std::memcpy(memory->data(), array.bytes.data(), array.bytes.size());
        m_sharedReport.buffers.push_back({.name = array.name, .layout = array.layout, .device = memory});
    }
    shared->setReport(m_sharedReport);
}

void CellLights::light(const std::vector<replay::CellSet> &sets)
{
    const Page *page = m_workspace.subject();
    std::vector<Highlight> inBuffers;
    std::vector<Highlight> inShared;
    for (const replay::CellSet &set : sets) {
        Highlight highlight{set.isShared ? QString::fromStdString(set.array) : shownNameOf(set.array), set.elements,
                            set.isWritten ? Highlight::Kind::Written : Highlight::Kind::Read};
        (set.isShared ? inShared : inBuffers).push_back(highlight);
        // The shared arrays' own panel is usually behind the buffers, so those show them too.
        const run::Buffer *array = set.isShared ? m_sharedReport.findBuffer(set.array) : nullptr;
        if (!array || !page || !page->report() || page->report()->findBuffer(set.array))
            continue;
        highlight.subject = std::make_shared<cells::Subject>(cells::Subject{*array});
        highlight.onPicked = std::bind_front(&CellLights::showSharedCell, this, highlight.buffer);
        inBuffers.push_back(std::move(highlight));
    }
    buffers->setHighlights(std::move(inBuffers));
    shared->setHighlights(std::move(inShared));
}

void CellLights::showCell(const replay::Cell &cell)
{
    if (cell.isShared)
        return showSharedCell(QString::fromStdString(cell.array), cell.element);
    buffers->showCell(shownNameOf(cell.array), cell.element);
    Docks::bringForward(buffers);
}

void CellLights::showSharedCell(const QString &array, quint64 element)
{
    if (m_sharedShown.empty())
        return;
    shared->showCell(array, element);
    Docks::bringForward(shared);
}

} // namespace wg::ui
