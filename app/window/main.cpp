#include "core/language/Language.h"
#include "core/os/Process.h"
#include "ui/window/MainWindow.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QStandardPaths>

#include <clocale>

int main(int argc, char **argv)
{
    wg::os::prepareProcess();
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C"); // Directives and data files write 0.5 the same way in every language.
    QApplication::setApplicationName("warpglass");
    QApplication::setApplicationVersion(WARPGLASS_VERSION);

    wg::language::use(wg::language::ofSystem());

    QCommandLineParser parser;
    parser.setApplicationDescription(
        QApplication::translate("main", "Write a CUDA kernel, run it, and see why its output is wrong or slow."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("files", QApplication::translate("main", "The files to open."), "[FILE...]");
    const QCommandLineOption language("language", QApplication::translate("main", "Use this language, such as de."),
                                      "NAME");
    parser.addOption(language);
    parser.process(application);
    if (parser.isSet(language))
        wg::language::use({parser.value(language)});

    wg::ui::MainWindow window(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation));
    window.start(parser.positionalArguments());
    window.show();
    return QApplication::exec();
}
