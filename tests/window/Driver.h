#pragma once

#include "tests/support/Widgets.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/window/MainWindow.h"
#include "ui/workspace/Page.h"

#include <QMessageBox>
#include <QTemporaryDir>

namespace wg::test {

/// A folder of the test's own.
class Files
{
public:
    QString path(const QString &name) const { return m_folder.filePath(name); }
    /// Gives its path.
    QString write(const QString &name, const QByteArray &bytes) const;
    QByteArray read(const QString &name) const;

private:
    QTemporaryDir m_folder;
};

/// Sends each character as a key, and a line break as Return.
void typeInto(QWidget *widget, const QString &text);

/// Uses the real window, with real workers, as a user would.
class Driver : public Files
{
public:
    /// Starts a window, in place of any earlier one, on the same stored settings.
    void start(const QStringList &files = {});
    void startWith(const QByteArray &source) { start({write("lab.cu", source)}); }
    void startOnCpu(const QByteArray &source);
    /// Picks the first GPU or the CPU device in the tool bar; false if there is no such device.
    bool chooseDevice(bool wantsGpu);

    ui::Page &page() const { return *window->workspace().current(); }
    ui::Editor &editor() const { return page().editor(); }
    std::string text() const { return std::string(page().document().text()); }
    const run::Report &report() const { return page().report().value(); }
    const ui::Problems &problems() const;
    ui::Verdict verdict() const;
    /// The text of the notice bars that are showing.
    QString notice() const;

    /// Sends a key to whatever has the focus.
    void press(QKeyCombination key) const;
    /// Selects the first `from` in the editor and types `to` over it.
    void retype(const std::string &from, const QString &to) const;
    /// Clicks the visible button with this text.
    void click(const QString &text) const;
    /// Answers the next message box that opens.
    void answerNext(QMessageBox::StandardButton button) const;

    bool waitForCompile() const;
    bool isBusy() const { return window->runner().client().isBusy(); }
    /// Presses F5, and waits for the run and its checks.
    const run::Report &run() const;

    std::unique_ptr<ui::MainWindow> window;
};

} // namespace wg::test
