#include "tests/window/Driver.h"

#include "ui/problems/ProblemList.h"
#include "ui/window/DeviceChoice.h"
#include "ui/workspace/NoticeBar.h"

#include <QAbstractButton>
#include <QApplication>
#include <QSignalSpy>
#include <QTest>

namespace wg::test {

QString Files::write(const QString &name, const QByteArray &bytes) const
{
    QFile file(path(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        throw std::runtime_error("cannot write " + name.toStdString());
    return file.fileName();
}

QByteArray Files::read(const QString &name) const
{
    QFile file(path(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void typeInto(QWidget *widget, const QString &text)
{
    for (const QChar character : text) {
        if (character == '\n')
            QTest::keyClick(widget, Qt::Key_Return);
        else
            QTest::sendKeyEvent(QTest::Click, widget, Qt::Key(character.toUpper().unicode()), QString(character), {});
    }
}

void Driver::start(const QStringList &files)
{
    window.reset();
    window = std::make_unique<ui::MainWindow>(path("storage"));
    window->start(files);
    window->setWindowState(Qt::WindowNoState);
    present(*window, {1366, 768});
    window->docks().resetLayout();
}

void Driver::startOnCpu(const QByteArray &source)
{
    startWith(source);
    if (!chooseDevice(false))
        throw std::runtime_error("there is no CPU device");
}

bool Driver::chooseDevice(bool wantsGpu)
{
    auto *choice = widget<ui::DeviceChoice>(*window);
    if (!eventually([choice] { return choice->count() > 0; }))
        return false;
    QTest::keyClick(choice, wantsGpu ? Qt::Key_Home : Qt::Key_End);
    return window->runner().device()->properties.isGpu == wantsGpu;
}

const ui::Problems &Driver::problems() const
{
    return window->panels().problems->problems();
}

ui::Verdict Driver::verdict() const
{
    return widget<ui::VerdictLine>(*window)->verdict();
}

QString Driver::notice() const
{
    QString text;
    for (const ui::NoticeBar *bar : window->findChildren<ui::NoticeBar *>())
        text += bar->isVisible() ? bar->accessibleName() : QString();
    return text;
}

void Driver::press(QKeyCombination key) const
{
    if (!QApplication::focusWidget()) { // No window manager hands the focus back when a dialog closes.
        window->activateWindow();
        eventually([this] { return window->isActiveWindow(); });
    }
    QTest::keyClick(QApplication::focusWidget() ? QApplication::focusWidget() : window.get(), key.key(),
                    key.keyboardModifiers());
}

void Driver::retype(const std::string &from, const QString &to) const
{
    const size_t start = text().find(from);
    if (start == std::string::npos)
        throw std::runtime_error("the text has no " + from);
    editor().send(ui::Editor::SCI_SETSEL, long(start), long(start + from.size()));
    if (to.isEmpty())
        QTest::keyClick(&editor(), Qt::Key_Delete);
    typeInto(&editor(), to);
    editor().cancelList();
}

void Driver::click(const QString &text) const
{
    QCoreApplication::processEvents();
    clickButton(*window, text);
}

void Driver::answerNext(QMessageBox::StandardButton button) const
{
    auto *timer = new QTimer(window.get());
    QObject::connect(timer, &QTimer::timeout, timer, [timer, button] {
        if (const auto *box = qobject_cast<QMessageBox *>(QApplication::activeModalWidget())) {
            timer->stop();
            box->button(button)->click();
        }
    });
    timer->start(5);
}

bool Driver::waitForCompile() const
{
    return QSignalSpy(window->workspace().subject(), &ui::Page::compilationChanged).wait(60'000);
}

const run::Report &Driver::run() const
{
    QSignalSpy finished(&window->runner(), &ui::Runner::finished);
    press(Qt::Key_F5);
    if (finished.isEmpty() && !finished.wait(120'000))
        throw std::runtime_error("the run did not end");
    return window->workspace().subject()->report().value();
}

} // namespace wg::test
