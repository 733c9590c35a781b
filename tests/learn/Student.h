#pragma once

#include "tests/window/Driver.h"
#include "ui/lessons/LessonPanel.h"
#include "ui/lessons/OutcomeBox.h"
#include "ui/manual/MarkdownView.h"

#include <QAction>
#include <QTest>
#include <gtest/gtest.h>

namespace wg::test {

/// A window as a student first meets it.
class Student : public testing::Test, public Driver
{
protected:
    Student() { startAgain(); }

    /// As main() does it: Driver::start() would reset the layout.
    void startAgain(const QStringList &files = {})
    {
        window.reset();
        window = std::make_unique<ui::MainWindow>(path("storage"));
        window->start(files);
        window->setWindowState(Qt::WindowNoState);
        window->resize(1366, 768);
        present(*window, window->size());
        QCoreApplication::processEvents();
    }

    ui::LessonPanel &panel() const { return *widget<ui::LessonPanel>(*window); }
    QString task() const { return widget<ui::MarkdownView>(panel())->toPlainText(); }

    void choose(const QString &command) const
    {
        for (QAction *action : window->findChildren<QAction *>()) {
            if (action->text().remove('&') == command)
                return action->trigger();
        }
        throw std::runtime_error("no command " + command.toStdString());
    }

    /// Presses F5, and gives what the lesson's panel says in the end.
    QString attempt() const
    {
        run();
        const auto *box = widget<ui::OutcomeBox>(panel());
        eventually([box] { return !box->accessibleName().startsWith("Trying"); });
        return QString(box->accessibleName() + '\n' + box->accessibleDescription()).replace(QChar::Nbsp, ' ');
    }

    static bool has(const QString &text, const char *words) { return text.contains(words); }
};

} // namespace wg::test
