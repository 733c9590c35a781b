#include "ui/welcome/WelcomePage.h"

#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"
#include "ui/lessons/Coursework.h"
#include "ui/welcome/Card.h"

#include <QLabel>
#include <QVBoxLayout>

namespace wg::ui {
namespace {

void describeProgress(Card &card, const Coursework &coursework)
{
    const Lesson &lesson = coursework.lessonToContinue();
    const int passed = coursework.passedCount();
    if (passed == 0 && !coursework.isStarted(lesson)) {
        card.setText(WelcomePage::tr("Start the lessons"));
        card.setDetail(WelcomePage::tr("%1 exercises, from the first index to a tiled kernel").arg(lessons().size()));
    } else if (passed == lessons().size()) {
        card.setText(WelcomePage::tr("Look back at the lessons"));
        card.setDetail(WelcomePage::tr("You have passed all %1").arg(passed));
    } else {
        card.setText(WelcomePage::tr("Continue with lesson %1").arg(lesson.number));
        card.setDetail(WelcomePage::tr("%1 · %2 of %3 passed").arg(lesson.title).arg(passed).arg(lessons().size()));
    }
}

} // namespace

WelcomePage::WelcomePage(const Coursework &coursework, QWidget *parent) : QScrollArea(parent)
{
    QLabel *title = headingLabel(tr("Welcome to Warpglass"));
    QFont large = title->font();
    large.setPointSizeF(large.pointSizeF() * 1.5);
    title->setFont(large);
    QLabel *purpose =
        mutedLabel(tr("Write a CUDA kernel, run it, and see which thread made which cell. You need no GPU."));
    purpose->setWordWrap(true);
    auto *run = new Card(icon("run", &Colors::good), tr("Run the first kernel"),
                         tr("It multiplies two arrays. Then try to break it."));
    auto *learn = new Card(icon("target", &Colors::accent), {}, {});
    auto *examples = new Card(icon("heatmap", &Colors::accent), tr("Open an example"),
                              tr("Images, matrices, heat flow, tensor cores and more"));
    auto *manual = new Card(icon("info", &Colors::accent), tr("Take the first walk"),
                            tr("From a wrong cell to its thread, in the manual (F1)"));

    auto *page = new QWidget;
    auto *layout = new QVBoxLayout(page);
    layout->setContentsMargins(20, 16, 20, 12);
    layout->setSpacing(8);
    layout->addWidget(title);
    layout->addWidget(purpose);
    layout->addSpacing(4);
    for (Card *card : {run, learn, examples, manual})
        layout->addWidget(card);
    layout->addStretch();
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setBackgroundRole(QPalette::Base);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    connect(run, &Card::clicked, this, &WelcomePage::firstKernelRequested);
    connect(learn, &Card::clicked, this, &WelcomePage::lessonRequested);
    connect(examples, &Card::clicked, this,
            [this, examples] { emit examplesRequested(examples->mapToGlobal(examples->rect().center())); });
    connect(manual, &Card::clicked, this, &WelcomePage::manualRequested);
    connect(&coursework, &Coursework::changed, this, [learn, &coursework] { describeProgress(*learn, coursework); });
    describeProgress(*learn, coursework);
}

} // namespace wg::ui
