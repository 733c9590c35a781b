#pragma once

#include "ui/inspector/Pane.h"

class QBoxLayout;
class QLineEdit;
class QSplitter;
class QToolButton;

namespace wg::ui {

class Details;
class LaunchSlider;
class Legend;
class LitStrip;
class LookMenu;

struct InspectorPanel::Private {
    explicit Private(InspectorPanel *panel) : panel(panel) {}

    /// What is shown of a file that is not in front.
    struct Shelved {
        Scene scene;
        quint64 launchCount = 0;
        std::vector<Pane::Bookmark> bookmarks;
    };

    // The widgets, in InspectorPanel.cpp.
    QWidget *makeBody();
    Pane *addPane();
    void setSplit(bool isSplit);
    void startSecondPane();
    void setActive(Pane *pane);
    void showSubjects(std::vector<std::shared_ptr<const cells::Subject>> subjects);
    void showLook();
    void showDetails();
    void showStrip();
    void followPlace(const Pane *leader) const;
    void setCurrent(const NamedCell &cell, bool movesActivePane);

    // What the user can ask for, in InspectorCommands.cpp.
    QLayout *makeCommands();
    void goToIndex();
    void goToMark(cells::Direction direction);
    void goTo(const NamedCell &cell);
    void copy();
    void exportBuffer();
    void startExport(const cells::Plane &plane, const QString &path);

    InspectorPanel *panel;
    Scene scene;
    std::vector<std::shared_ptr<const cells::Subject>> results; ///< After the last launch, wherever the slider is.
    quint64 launchCount = 0;
    QString file;
    std::map<QString, Shelved> shelf;

    QStackedWidget *pages = nullptr;
    QBoxLayout *views = nullptr; ///< The splitter and the strip.
    QSplitter *splitter = nullptr;
    std::vector<Pane *> panes;
    Pane *active = nullptr;
    LitStrip *strip = nullptr;
    LaunchSlider *slider = nullptr;
    Legend *legend = nullptr;
    QLineEdit *index = nullptr;
    LookMenu *menu = nullptr;
    QList<QToolButton *> markButtons;
    QAction *split = nullptr;
    QAction *link = nullptr;
    Details *details = nullptr;
    Job search;
    Job copying;
    QStringList exportNews; ///< A line for each export since none was going, the latest news first.
    int exportsGoing = 0;
};

} // namespace wg::ui
