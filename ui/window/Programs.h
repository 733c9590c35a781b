#pragma once

#include <QObject>
#include <QPointer>

#include <memory>

class QSettings;

namespace wg::program {
struct Recording;
}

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
    void showOutput(const run::Progress &progress);
    void addOutput(const std::string &text);
    QString newLabPath(const Page &page, quint64 launch) const;
    void askForLab(quint64 launch);
    void writeLab(quint64 launches, const run::Report &snapshot);

    ProgramPanel *m_panel;
    Workspace &m_workspace;
    Runner &m_runner;
    Panels &m_panels;
    QSettings &m_store;
    std::string m_output; ///< Of the latest run, in the order in which it was printed and typed.
    std::weak_ptr<const program::Recording> m_outputOf; ///< That run's, once it has ended.
    QPointer<Page> m_labSource;                         ///< While a lab waits for its snapshot.
    quint64 m_labLaunch = 0;
};

} // namespace wg::ui
