#include "tests/window/Driver.h"
#include "tests/window/Labs.h"
#include "ui/common/Theme.h"

#include <QAction>
#include <QFileDialog>
#include <QLineEdit>
#include <QRegularExpression>
#include <QScopeGuard>

#include <gtest/gtest.h>

namespace wg::test {
namespace {

class HtmlReport : public testing::Test, public Driver
{
protected:
    void askForReport() const { window->findChild<QAction *>("exportReport")->trigger(); }

    QString exported() const
    {
        askForReport();
        auto *dialog = widget<QFileDialog>(*window);
        widget<QLineEdit>(*dialog, "fileNameEdit")->setText(path("run"));
        static_cast<QDialog *>(dialog)->accept();
        EXPECT_TRUE(eventually([&] { return says(notice(), "Wrote"); }));
        return read("run.html");
    }
};

TEST_F(HtmlReport, HoldsTheRunAsItWasWithItsPictures)
{
    startWith(changed(multiplyLab, "if (at < n)", "if (at < n - 16) // <script>&"));
    const QString verdict = QString::fromStdString(run().verdict());
    retype("n - 16", "n - 99");
    const QString html = exported();

    EXPECT_TRUE(html.contains(verdict.toHtmlEscaped()));
    EXPECT_PRED2(says, html, "The first is product[384], which was never written.");
    EXPECT_PRED2(says, html, "// &lt;script&gt;&amp;");
    EXPECT_FALSE(html.contains("<script") || html.contains(">99<") || html.contains(" href"));
    // The wrong buffer three times, the two inputs, and the two panels of charts.
    int pictures = 0;
    for (const auto &match : QRegularExpression("src='data:image/png;base64,([^']*)'").globalMatch(html)) {
        const QImage image = QImage::fromData(QByteArray::fromBase64(match.captured(1).toLatin1()));
        QSet<QRgb> shades;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x)
                shades.insert(image.pixel(x, y));
        }
        EXPECT_GT(shades.size(), 30) << pictures;
        ++pictures;
    }
    EXPECT_EQ(pictures, 7);
    EXPECT_EQ(html.count("src="), pictures);
}

TEST_F(HtmlReport, NeedsARunAndTellsOfOneThatDidNotCompile)
{
    startWith(changed(multiplyLab, "b[at]", "b[typo]"));
    askForReport();
    EXPECT_PRED2(says, notice(), "Press Run");
    run();
    EXPECT_PRED2(says, exported(), "Line 12: identifier &quot;typo&quot; is undefined");

    retype("typo", "at");
    press(Qt::Key_F5);
    askForReport(); // The old verdict must not stand over the new source.
    EXPECT_PRED2(says, notice(), "a finished run");
}

TEST_F(HtmlReport, ShowsTheCodeInMessagesAsCode)
{
    startWith(changed(multiplyLab, "b[at]", "b[at + 1]"));
    ASSERT_PRED2(says, QString::fromStdString(run().findings.at(0).message), "`");
    const QString html = exported();
    EXPECT_FALSE(html.contains('`'));
    EXPECT_PRED2(says, html, "monospace; background-color");
}

TEST_F(HtmlReport, HasNoBlackTextOnADarkPage)
{
    startWith(multiplyLab);
    ui::Theme::instance().apply(ui::Theme::Mode::Dark);
    const QScopeGuard restore([] { ui::Theme::instance().apply(ui::Theme::Mode::System); });
    run();
    EXPECT_FALSE(exported().contains("color:#000000"));
}

} // namespace
} // namespace wg::test
