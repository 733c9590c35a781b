#pragma once

#include <QObject>

namespace wg::ui {

class MainWindow;
class Manual;
class WelcomePage;

/// Shows the welcome page and the manual in a window, and puts them away when the user gets to work.
class Guide : public QObject
{
    Q_OBJECT

public:
    /// The window's other parts exist already, and outlive it.
    explicit Guide(MainWindow &window);

    /// It stands where the buffers will be, so the editor is ready beside it.
    void setWelcomeShown(bool isShown);
    /// The manual covers the editor and the panels. It opens where it was left, or on the finding at the caret.
    void toggleManual();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void runFirstKernel();
    Manual &showManual();
    void closeManual();
    void fitManual();

    MainWindow &m_window;
    WelcomePage *m_welcome;
    Manual *m_manual = nullptr; ///< Made when it is first needed.
};

} // namespace wg::ui
