#pragma once

#include "core/replay/Answer.h"
#include "core/replay/Query.h"
#include "core/run/Report.h"

#include <QObject>

namespace wg::ui {

class InspectorPanel;
class Workspace;

/// Shows a replay's cells in the buffers, and its shared arrays in their own panel.
class CellLights : public QObject
{
public:
    CellLights(Workspace &workspace, InspectorPanel *buffers, InspectorPanel *shared);

    /// The buffers are shown as they were after so many launches, or else as the run left them.
    std::optional<quint64> snapshot() const { return m_snapshot; }
    void setSnapshot(std::optional<quint64> launches);
    /// A replay knows a buffer by its name after the last swap, which a snapshot may show under another.
    std::string finalNameOf(const QString &shownName);

    void showSharedMemory(const std::vector<replay::SharedArray> &arrays, bool isOfStep);
    bool isSharedOfStep() const { return m_isSharedOfStep; }
    void light(const std::vector<replay::CellSet> &sets);
    void showCell(const replay::Cell &cell);

    /// Whether an answer is on its way that may have shared arrays.
    std::function<bool()> awaitsArrays;
    InspectorPanel *const buffers;
    InspectorPanel *const shared;

private:
    const std::map<std::string, std::string> &finalNames();
    QString shownNameOf(const std::string &finalName);
    void showSharedCell(const QString &array, quint64 element);

    Workspace &m_workspace;
    std::vector<replay::SharedArray> m_sharedShown;
    run::Report m_sharedReport; ///< The same arrays, as buffers.
    bool m_isSharedOfStep = false;
    std::optional<quint64> m_snapshot;
    std::map<std::string, std::string> m_finalNames; ///< Empty until they are asked for.
};

} // namespace wg::ui
