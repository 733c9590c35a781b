#include "tests/remote/OnCluster.h"
#include "ui/common/Job.h"
#include "ui/inspector/GridView.h"
#include "ui/inspector/Pane.h"
#include "ui/remote/PromptDialog.h"
#include "ui/remote/RemotesDialog.h"
#include "ui/window/DeviceChoice.h"

#include <QAbstractButton>
#include <QLineEdit>
#include <QTableView>
#include <QTest>

#include <csignal>

namespace wg::test {
namespace {

class RemoteWindow : public OnCluster, public Driver
{
protected:
    void TearDown() override { window.reset(); }

    template <class Dialog>
    Dialog &awaitDialog() const
    {
        Dialog *found = nullptr;
        eventually([&] {
            for (Dialog *dialog : window->findChildren<Dialog *>())
                found = dialog->isVisible() ? dialog : found;
            return found != nullptr;
        });
        return found ? *found : throw std::runtime_error("the dialog never opened");
    }

    void choose(const QString &entry) const
    {
        auto *choice = widget<ui::DeviceChoice>(*window);
        ASSERT_TRUE(eventually([&] { return choice->findText(entry) >= 0; })) << entry.toStdString();
        emit choice->activated(choice->findText(entry));
    }

    void addRemote(const QString &command, const QString &button = "Save and connect") const
    {
        choose("Remote machines…");
        auto &dialog = awaitDialog<ui::RemotesDialog>();
        typeInto(widget<QLineEdit>(dialog, "Name"), "Lab");
        typeInto(widget<QLineEdit>(dialog, "Command"), command);
        EXPECT_EQ(unnamedWidgets(dialog), "");
        clickButton(dialog, button);
    }

    bool isOpenSoon() const
    {
        return eventually([this] { return window->runner().device() && window->runner().client().isWithinReach(); });
    }

    /// Views ask for what they lack as they are painted.
    void settle() const
    {
        eventually([this] {
            window->panels().inspector->grab();
            return !ui::Job::isAnyRunning();
        });
    }

    QString details() const { return visibleText(*window->panels().inspector); }
};

TEST_F(RemoteWindow, ASavedRemoteRunsAndShowsWhatThisComputerWould)
{
    startWith(wideLab);
    window->runner().setDeviceChoice("cpu");
    ASSERT_EQ(run().status(), run::Status::Wrong) << report().verdict();
    settle();
    const QImage here = widget<ui::GridView>(*window, "Heat map")->grab().toImage();

    addRemote(cluster->ssh());
    ASSERT_TRUE(isOpenSoon());
    window->runner().setDeviceChoice("cpu");
    EXPECT_TRUE(widget<ui::DeviceChoice>(*window)->currentText().startsWith("Lab: CPU device"));
    ASSERT_TRUE(run().buffers.at(1).device->remote) << report().verdict();
    settle();
    EXPECT_TRUE(widget<ui::GridView>(*window, "Heat map")->grab().toImage() == here);
    EXPECT_PRED2(mentions, problems().at(0).message.toStdString(),
                 "b[300][8]: 301016 on the device, 300016 on the host");

    window->panels().inspector->showCell("b", 199'508);
    QTest::mouseClick(widget<QAbstractButton>(*window->panels().inspector, "Table"), Qt::LeftButton);
    const auto cell = [this](int row) {
        settle();
        const QAbstractItemModel *model = widget<QTableView>(*window->panels().inspector)->model();
        return model->index(row, 8).data().toString();
    };
    EXPECT_TRUE(eventually([&] { return cell(398) == "1000"; }));
    EXPECT_LT(cluster->bytesCarried(), 400'000U) << "the buffers have 2.4 MB";

    choose("Disconnect");
    EXPECT_EQ(cell(398), "1000");
    EXPECT_EQ(cell(100), "…");
    window->panels().inspector->showCell("b", 50'008);
    settle();
    EXPECT_PRED2(mentions, details().toStdString(), "Run again");
}

TEST_F(RemoteWindow, NothingInTheInspectorWaitsForAStalledLink)
{
    startWith(wideLab);
    addRemote(cluster->ssh());
    ASSERT_TRUE(isOpenSoon());
    ASSERT_EQ(run().status(), run::Status::Wrong);
    settle();
    auto *map = widget<ui::GridView>(*window, "Heat map");
    const QPoint wrong = map->rectOf(175'008).center().toPoint();

    // A call that waited would return only when the link was given up, and the answers would never come.
    cluster->signalClients(SIGSTOP);
    window->panels().inspector->showCell("b", 50'008);
    EXPECT_PRED2(mentions, details().toStdString(), "b[100][8]  ·  …");
    QHelpEvent hover(QEvent::ToolTip, wrong, map->mapToGlobal(wrong));
    QCoreApplication::sendEvent(map, &hover);
    QTest::keyClick(map, Qt::Key_Right);
    QTest::mouseClick(map, Qt::LeftButton, {}, wrong);
    window->grab();
    EXPECT_EQ(map->current(), 50'009U);

    cluster->signalClients(SIGCONT);
    EXPECT_TRUE(eventually([this] { return details().contains("wrong by 1000"); })) << details().toStdString();
    EXPECT_TRUE(eventually([this] { return visibleText(*window).contains("The host has"); }));
}

TEST_F(RemoteWindow, RemotesAreKeptEditedAndRemovedAndAStartLogsInNowhere)
{
    startWith(smallLab);
    addRemote(cluster->ssh());
    ASSERT_TRUE(isOpenSoon());
    startWith(smallLab);
    ASSERT_TRUE(waitForCompile());
    EXPECT_EQ(widget<ui::DeviceChoice>(*window)->currentText(), "Lab");
    EXPECT_EQ(cluster->loginCount(), 1);
    EXPECT_EQ(run().status(), run::Status::Pass);
    EXPECT_EQ(cluster->loginCount(), 2);

    choose("Remote machines…");
    auto *dialog = &awaitDialog<ui::RemotesDialog>();
    clickButton(*dialog, "Add");
    typeInto(widget<QLineEdit>(*dialog, "Name"), "Lab");
    clickButton(*dialog, "Save");
    EXPECT_PRED2(mentions, visibleText(*dialog).toStdString(), "Two machines are called Lab");
    typeInto(widget<QLineEdit>(*dialog, "Name"), " 2");
    clickButton(*dialog, "Save");
    clickButton(*dialog, "Remove");
    clickButton(*dialog, "Save");
    EXPECT_EQ(window->runner().client().remote().name, "Lab 2");

    choose("Remote machines…");
    dialog = &awaitDialog<ui::RemotesDialog>();
    clickButton(*dialog, "Remove");
    clickButton(*dialog, "Save");
    EXPECT_EQ(window->runner().client().remote().command, "");
    startWith(smallLab);
    EXPECT_TRUE(window->machines().remotes().isEmpty());
}

TEST_F(RemoteWindow, APasswordIsAskedForAndNotStored)
{
    startWith(smallLab);
    addRemote(cluster->ssh("guarded"));
    clickButton(awaitDialog<ui::PromptDialog>(), "Cancel");
    EXPECT_TRUE(eventually([this] { return window->runner().client().linkStatus().text.ends_with("closed."); }));

    choose("Connect");
    for (const char *password : {"wrong", Cluster::password}) {
        auto &dialog = awaitDialog<ui::PromptDialog>();
        EXPECT_PRED2(mentions, visibleText(dialog).toStdString(), "password");
        typeInto(widget<QLineEdit>(dialog), QString(password) + '\n');
    }
    ASSERT_TRUE(isOpenSoon());
    EXPECT_EQ(run().status(), run::Status::Pass);
    EXPECT_EQ(cluster->failedLoginCount(), 1) << "a cancelled prompt is no attempt";
    window.reset();
    EXPECT_TRUE(read("storage/settings.ini").contains("guarded"));
    EXPECT_FALSE(read("storage/settings.ini").contains(Cluster::password));
}

TEST_F(RemoteWindow, AnUnknownHostKeyIsShownFirst)
{
    startWith(smallLab);
    addRemote(cluster->ssh("stranger"));
    auto &dialog = awaitDialog<ui::PromptDialog>();
    EXPECT_PRED2(mentions, visibleText(dialog).toStdString(), "SHA256:");
    EXPECT_EQ(cluster->loginCount(), 0);
    clickButton(dialog, "Yes, trust it");
    EXPECT_TRUE(isOpenSoon());
}

TEST_F(RemoteWindow, TheQueueIsShownAndCancelled)
{
    cluster->startSlurm();
    cluster->occupyNode("other");
    startWith(smallLab);
    addRemote(cluster->ssh() + " srun --gres=gpu:1");
    ASSERT_TRUE(eventually([this] { return notice().contains("queue of Lab as job 2"); })) << notice().toStdString();
    EXPECT_EQ(verdict().tone, ui::Verdict::Tone::Busy);
    retype("+= 1", "+= one");
    EXPECT_TRUE(eventually([this] { return !problems().empty(); }));
    click("Cancel the job");
    EXPECT_EQ(notice(), "");
    EXPECT_TRUE(eventually([this] {
        pause(100);
        return cluster->jobs().size() == 1;
    }));
}

} // namespace
} // namespace wg::test
