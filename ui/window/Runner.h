#pragma once

#include "core/worker/Client.h"
#include "ui/window/VerdictLine.h"

#include <QPointer>
#include <QTimer>

namespace wg::ui {

class Page;
class Workspace;

/// Sends the workspace's subject to the workers, to be compiled at each pause in typing and run when asked, and hands
/// the answers to its page. It owns the choice of device.
class Runner : public QObject
{
    Q_OBJECT
    Q_MOC_INCLUDE("ui/workspace/Page.h")

public:
    /// The workspace outlives it.
    explicit Runner(Workspace &workspace);

    worker::Client &client() { return m_client; }

    const run::DeviceList &devices() const { return m_devices; }
    /// The chosen one, or the first if that is not there. Null until the devices are known.
    const run::DeviceInfo *device() const;
    /// A DeviceInfo::id, or "auto".
    const std::string &deviceChoice() const { return m_deviceChoice; }
    void setDeviceChoice(const std::string &id);
    run::Checks checks() const { return m_checks; }
    void setChecks(run::Checks checks) { m_checks = checks; }
    bool runsOnEdit() const { return m_runsOnEdit; }
    void setRunsOnEdit(bool isOn);

    void run();
    void sweep();
    void measureBandwidth(const std::string &device);
    /// Gives worker::Client::compiledForCard(), whatever is open.
    void compileForCard(int capability);
    void stop();

    /// The page whose run is going, which need not be the subject any more; or null.
    Page *running() const;
    Verdict verdict() const;

signals:
    void deviceChanged();
    /// One that is kept from session to session.
    void choicesChanged();
    void verdictChanged();
    /// The last chance to put what is being typed elsewhere into the document.
    void aboutToRun();
    /// The page has a new report, and its checks may still be going.
    void reported(wg::ui::Page *page);
    void finished(wg::ui::Page *page, bool wasAsked);
    void sweepStarted(wg::ui::Page *page);

private:
    void follow(Page *page);
    void compile();
    void takeCompilation(quint64 ticket, const run::Compilation &compilation);
    void runAfterEdit();
    void start(Page &page, const run::Request &request);
    void finish(const run::Report &report);
    bool needsHeadersSaved(void (Runner::*retry)());
    void askForConsent(Page &page);
    void setActivity(const QString &text, std::optional<double> fraction = {});
    run::Request requestFor(const Page &page) const;
    /// With the unsaved text of its headers.
    run::Request compileRequestFor(const Page &page) const;

    Workspace &m_workspace;
    worker::Client m_client;
    run::DeviceList m_devices;
    std::string m_deviceChoice = "auto";
    run::Checks m_checks = run::Checks::Sampled;
    bool m_runsOnEdit = false;

    QTimer m_pause;       ///< In typing, before a compile.
    QTimer m_longPause;   ///< Before a run on edit.
    quint64 m_ticket = 0; ///< Grows whenever a compile that is on its way would be out of date.

    bool m_isEdited = false; ///< Since the subject was chosen or last run.

    QPointer<Page> m_running;
    bool m_isRunningPage = false; ///< Even if that page has since been closed.
    bool m_hasResults = false;    ///< Only its checks are still going.
    bool m_wasAsked = false;      ///< The user started the work in progress, so an edit must not replace it.
    Verdict m_activity;
    QPointer<Page> m_swept; ///< Whose verdict is that of the last sweep: until it is edited or run.
    std::optional<Verdict> m_sweepVerdict;
};

} // namespace wg::ui
