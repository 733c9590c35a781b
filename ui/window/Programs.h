#pragma once

#include "ui/common/Job.h"

#include <QPointer>

class QSettings;

namespace wg::run {
struct ProgramRequest;
struct Progress;
struct Report;
} // namespace wg::run

namespace wg::ui {

class Docks;
class Page;
class Panels;
class ProgramPanel;
class Runner;
class Workspace;

/// What the window does for whole programs alone: their settings, their live output, their timeline, and labs made of
/// their launches. All that it is given outlives it.
class Programs : public QObject
{
    Q_OBJECT

public:
    Programs(Workspace &workspace, Runner &runner, Panels &panels, Docks &docks, QSettings &store);

private:
    void connectSettings();
    void connectOutput();
    void keep(Page &page, const run::ProgramRequest &settings);
    void addSources();
    void showRun();
    void takeProgress(const run::Progress &progress);
    void addOutput(const std::string &text);
    QString newLabPath(const Page &page, quint64 launch) const;
    void askForLab(quint64 launch);
    void writeLab(quint64 launches, const run::Report &snapshot);

    ProgramPanel *m_panel;
    Workspace &m_workspace;
    Runner &m_runner;
    Panels &m_panels;
    QSettings &m_store;
    QPointer<Page> m_labSource; ///< While a lab waits for its snapshot.
    quint64 m_labLaunch = 0;
    Job m_labWriting;
};

} // namespace wg::ui
