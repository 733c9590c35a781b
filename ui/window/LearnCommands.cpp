#include "ui/common/Icons.h"
#include "ui/lessons/LessonPanel.h"
#include "ui/window/Commands.h"
#include "ui/window/MainWindow.h"

#include <QMenuBar>

namespace wg::ui {

void Commands::addLearnMenu()
{
    Learning *learning = &m_window.learning();
    connect(action("stop"), &QAction::triggered, learning, &Learning::stop);
    connect(learning, &Learning::judgingChanged, this, &Commands::updateEnabled);
    QMenu *menu = m_window.menuBar()->addMenu(tr("&Lessons"));
    add(menu, "continueLessons", tr("Start or &continue"), {},
        [learning] { learning->open(learning->coursework().lessonToContinue()); });
    menu->addSeparator();
    QMenu *chapter = nullptr;
    for (const Lesson &lesson : lessons()) {
        if (!chapter || chapter->title() != lesson.chapter)
            chapter = menu->addMenu(lesson.chapter);
        QAction *open = add(chapter, "", labelOf(lesson), {}, [learning, &lesson] { learning->open(lesson); });
        connect(chapter, &QMenu::aboutToShow, open, [open, learning, &lesson] {
            open->setIcon(learning->coursework().isPassed(lesson) ? icon("ok", &Colors::good) : QIcon());
        });
    }
}

} // namespace wg::ui
