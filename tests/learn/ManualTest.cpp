#include "tests/learn/Student.h"

#include "ui/manual/Manual.h"
#include "ui/manual/Pages.h"

#include <QApplication>
#include <QListWidget>
#include <QScrollBar>
#include <QTextBlock>

namespace wg::test {
namespace {

TEST(ManualPages, EveryLinkAndPictureIsThere)
{
    QSet<QUrl> places;
    for (const ui::Topic &section : ui::manualSections())
        places << section.place;
    int count = 0;
    for (const ui::Topic &page : ui::manualContents()) {
        QTextDocument document;
        ui::readMarkdown(document, ui::markdownOf(page.place));
        for (const QTextFormat &format : document.allFormats()) {
            const QUrl link(format.isImageFormat() ? format.toImageFormat().name()
                                                   : format.toCharFormat().anchorHref());
            if (link.isEmpty() || !link.isRelative())
                continue;
            const QUrl place = page.place.resolved(link);
            EXPECT_TRUE(place.hasFragment() ? places.contains(place) : QFile::exists(ui::fileOf(place)))
                << page.page.toStdString() << ": " << link.toString().toStdString();
            ++count;
        }
    }
    EXPECT_GT(count, 50);
}

class Reading : public Student
{
protected:
    ui::Manual &manual() const { return *widget<ui::Manual>(*window); }
    ui::MarkdownView &view() const { return *widget<ui::MarkdownView>(manual()); }
    QString topLine() const { return view().cursorForPosition({view().width() / 2, 15}).block().text(); }

    /// The first with this text after the caret.
    void clickLink(const QString &text) const
    {
        QTextCursor link = view().document()->find(text, view().textCursor(), QTextDocument::FindCaseSensitively);
        link.setPosition(link.selectionStart() + 2);
        view().setTextCursor(link);
        QTest::mouseClick(view().viewport(), Qt::LeftButton, {}, view().cursorRect().center());
    }
};

TEST_F(Reading, F1OpensItAndGoesBackToTheEditor)
{
    press(Qt::Key_F1);
    EXPECT_EQ(topLine(), "A first walk");
    EXPECT_EQ(unnamedWidgets(manual()), "");
    const auto picture = view().document()->resource(QTextDocument::ImageResource, QUrl("images/walk-start.png"));
    EXPECT_GT(picture.value<QImage>().width(), 800);
    EXPECT_EQ(view().horizontalScrollBar()->maximum(), 0);
    for (int turn = 0; turn < 12; ++turn) {
        press(Qt::Key_Backtab);
        ASSERT_TRUE(manual().isVisible());
    }
    for (const Qt::Key key : {Qt::Key_F1, Qt::Key_Escape, Qt::Key_F5}) {
        press(key);
        EXPECT_FALSE(manual().isVisible());
        EXPECT_TRUE(editor().hasFocus());
        press(Qt::Key_F1);
    }
}

TEST_F(Reading, LinksLeadToHeadingsAndBack)
{
    press(Qt::Key_F1);
    clickLink("findings");
    clickLink("warp-mask");
    EXPECT_EQ(topLine(), "Warp mask");
    press(Qt::ALT | Qt::Key_Left);
    EXPECT_EQ(topLine(), "Findings");
    press(Qt::ALT | Qt::Key_Left);
    EXPECT_EQ(manual().place(), ui::manualPlace("first-walk.md"));
    EXPECT_GT(view().verticalScrollBar()->value(), 1000);
}

TEST_F(Reading, SearchLeadsToAnExampleWhoseFindingLeadsBack)
{
    press(Qt::Key_F1);
    press(Qt::CTRL | Qt::Key_F);
    typeInto(QApplication::focusWidget(), "DIVERGENCE barrier\n");
    EXPECT_EQ(topLine(), "Barrier divergence");
    EXPECT_FALSE(view().extraSelections().isEmpty());
    typeInto(QApplication::focusWidget(), " (zebra");
    EXPECT_EQ(widget<QListWidget>(manual())->count(), 0);

    clickLink("Open this example");
    EXPECT_FALSE(manual().isVisible());
    ASSERT_EQ(run().findings.size(), 1);
    manual().open(ui::manualPlace("limits.md"));
    editor().goTo(report().findings.front().line);
    press(Qt::Key_F1);
    EXPECT_EQ(topLine(), "Barrier divergence");
}

} // namespace
} // namespace wg::test
