#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "core/compile/Source.h"

#include <QDir>
#include <gtest/gtest.h>

#include <random>

namespace wg::test {
namespace {

using ui::Document;

class Documents : public testing::Test, public Driver
{
protected:
    std::unique_ptr<Document> open(const QByteArray &bytes) { return Document::open(write("a.cu", bytes)); }

    QStringList recoveryCopies() const { return QDir(path("storage/recovery")).entryList({"*.json"}); }

    /// Ends the window as a crash would: with its recovery copies still on disk.
    void crash()
    {
        ASSERT_TRUE(eventually([this] { return recoveryCopies().size() == 1; }));
        const QString name = "storage/recovery/" + recoveryCopies().front();
        const QByteArray copy = read(name);
        window.reset();
        write(name, copy);
    }
};

TEST_F(Documents, SavingKeepsTheBomTheLineEndsAndForeignBytes)
{
    using namespace std::string_literals;
    const std::pair<std::string, std::string> cases[] = {
        {"\xEF\xBB\xBFint a;\r\n", "\xEF\xBB\xBFint a;\r\n\r\nx"},
        {"// \xCF\xF0\xE8\xFF\rint a;", "// \xCF\xF0\xE8\xFF\rint a;\rx"},
        {"a\nb\r\nc", "a\nb\r\nc\nx"},
        {"\xFF\xFE\x16\x04\r\0\n\0"s, "\xFF\xFE\x16\x04\r\0\n\0\r\0\n\0x\0"s},
        {"\xFE\xFF\x04\x16"s, "\xFE\xFF\x04\x16\0\n\0x"s},
    };
    for (const auto &[before, after] : cases) {
        const auto document = open(QByteArray::fromStdString(before));
        ui::Editor editor(*document);
        EXPECT_FALSE(document->isModified());
        editor.send(ui::Editor::SCI_DOCUMENTEND);
        typeInto(&editor, "\nx");
        EXPECT_TRUE(document->isModified());
        document->save(document->path());
        EXPECT_FALSE(document->isModified());
        EXPECT_EQ(read("a.cu").toStdString(), after);
    }
}

TEST_F(Documents, AnyBytesSurviveAnEditAndItsUndo)
{
    std::mt19937 random(1);
    const auto noise = [&random] {
        QByteArray bytes = "//";
        for (unsigned count = random() % 60; count > 0; --count)
            bytes += "ab\r\n\t \xC3\xA9\xE2\x80\xFF\x80"[random() % 12];
        return bytes;
    };
    for (int round = 0; round < 30; ++round) {
        const QByteArray original = noise();
        const QByteArray other = noise();
        const auto document = open(original);
        ui::Editor editor(*document);
        document->setText(other);
        EXPECT_EQ(document->text(), other.toStdString());
        editor.undo();
        document->save(document->path());
        EXPECT_EQ(read("a.cu"), original);
    }
}

TEST_F(Documents, WhatIsNotASourceIsRefusedWithTheCause)
{
    start({write("big.cu", QByteArray(compile::maxSourceBytes + 1, ' '))});
    EXPECT_PRED2(says, notice(), "8 MiB");
    window->open({write("program.exe", QByteArray("MZ\0\0\1\0\0\0", 8))});
    EXPECT_PRED2(says, notice(), "Could not open");
    window->open({write("cut.cu", QByteArray("\xFF\xFE"
                                             "a\0b",
                                             5))});
    EXPECT_PRED2(says, notice(), "cut.cu");
    window->open({QDir::tempPath()});
    EXPECT_PRED2(says, notice(), "not an ordinary file");
    window->open({path("absent.cu")});
    EXPECT_PRED2(says, notice(), "absent.cu");
    EXPECT_EQ(window->workspace().pages().size(), 1);
}

TEST_F(Documents, AFailedSaveLosesNothing)
{
    QDir().mkpath(path("Задания 課題"));
    start({write("Задания 課題/моя.cu", multiplyLab)});
    EXPECT_PRED2(says, window->windowTitle(), "моя.cu");
    retype("400", "500");
    QDir(path("Задания 課題")).removeRecursively();
    // On Windows a folder goes only when the file's watcher lets go of it.
    ASSERT_TRUE(eventually([this] { return !QFile::exists(path("Задания 課題")); }));
    press(Qt::CTRL | Qt::Key_S);
    EXPECT_PRED2(says, notice(), "Could not save");
    EXPECT_TRUE(window->isWindowModified());

    answerNext(QMessageBox::Save);
    EXPECT_FALSE(window->close());
    QDir().mkpath(path("Задания 課題"));
    press(Qt::CTRL | Qt::Key_S);
    EXPECT_EQ(read("Задания 課題/моя.cu"), changed(multiplyLab, "400", "500"));
    EXPECT_EQ(notice(), "");
}

TEST_F(Documents, AChangeOnDiskIsLoadedUnlessItWouldCostEdits)
{
    startWith("int a;\n");
    write("lab.cu", "int b;\n");
    ASSERT_TRUE(eventually([this] { return text() == "int b;\n"; }));
    EXPECT_FALSE(window->isWindowModified());

    retype("b", "c");
    write("lab.cu", "int d;\n");
    ASSERT_TRUE(eventually([this] { return says(notice(), "changed on disk"); }));
    answerNext(QMessageBox::Cancel);
    press(Qt::CTRL | Qt::Key_S);
    EXPECT_EQ(read("lab.cu"), "int d;\n");
    EXPECT_EQ(text(), "int c;\n");

    click("Reload");
    EXPECT_EQ(text(), "int d;\n");
    editor().undo();
    EXPECT_EQ(text(), "int c;\n");

    write("lab.cu", "int e;\n");
    ASSERT_TRUE(eventually([this] { return says(notice(), "changed on disk"); }));
    click("Keep mine");
    press(Qt::CTRL | Qt::Key_S);
    EXPECT_EQ(read("lab.cu"), "int c;\n");
}

TEST_F(Documents, ADeletedFileCountsAsUnsaved)
{
    startWith("int a;\n");
    QFile::remove(path("lab.cu"));
    ASSERT_TRUE(eventually([this] { return window->isWindowModified(); }));
    EXPECT_PRED2(says, notice(), "no longer on disk");
}

TEST_F(Documents, UnsavedTextSurvivesACrash)
{
    startWith("int a; // \xE9\n");
    retype("a", "b");
    crash();
    start({path("lab.cu")});
    EXPECT_EQ(window->workspace().pages().size(), 1);
    EXPECT_EQ(text(), "int b; // \xE9\n");
    EXPECT_PRED2(says, notice(), "is back");
    EXPECT_EQ(read("lab.cu"), "int a; // \xE9\n");

    crash();
    write("lab.cu", "int z;\n");
    start();
    EXPECT_EQ(text(), "int b; // \xE9\n");
    EXPECT_PRED2(says, notice(), "changed on disk");

    answerNext(QMessageBox::Discard);
    press(Qt::CTRL | Qt::Key_W);
    EXPECT_TRUE(recoveryCopies().isEmpty());
}

TEST_F(Documents, AnUnnamedFileSurvivesACrashAndALiveWindowKeepsItsOwn)
{
    start();
    retype("400", "123");
    ASSERT_TRUE(eventually([this] { return !recoveryCopies().isEmpty(); }));
    EXPECT_TRUE(ui::Recovery(path("storage/recovery")).takeOrphans().empty());
    crash();
    start({write("asked.cu", "int a;\n")});
    EXPECT_EQ(page().document().name(), "asked.cu");
    press(Qt::CTRL | Qt::Key_PageUp);
    EXPECT_PRED2(says, QString::fromStdString(text()), "n = 123");
    EXPECT_TRUE(window->isWindowModified());
}

} // namespace
} // namespace wg::test
