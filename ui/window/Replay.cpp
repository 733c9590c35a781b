#include "ui/window/Replay.h"

#include "core/run/Replayed.h"
#include "ui/editor/Editor.h"
#include "ui/window/Runner.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

namespace wg::ui {

bool Replay::aimAtSubject()
{
    const Page *page = m_workspace.subject();
    if (!page || page->request().source.empty())
        return false;
    const run::Request request =
        page->report() ? run::replayRequest(page->request(), *page->report()) : page->request();
    if (m_request != request) {
        emit aboutToChangeRun();
        m_request = request;
        replayer.setRun(*m_request);
    }
    return true;
}

bool Replay::runIfOutdated()
{
    const Page *page = m_workspace.subject();
    const bool isOutdated = page->request().source.empty() || page->isEditedSinceRun();
    if (isOutdated) {
        forget();
        m_runner.run();
    }
    return isOutdated;
}

void Replay::showPlace(const replay::Place &place) const
{
    if (Page *page = place.file.empty() ? m_workspace.subject() : nullptr; page && !page->isEditedSinceRun())
        page->editor().setLinkedLine(place.line);
}

} // namespace wg::ui
