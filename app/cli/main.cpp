#include "app/cli/Commands.h"
#include "app/cli/Print.h"
#include "core/base/Phrase.h"
#include "core/language/Language.h"
#include "core/os/Process.h"
#include "core/worker/remote/Prompts.h"
#include "core/worker/server/Server.h"

#include <QCoreApplication>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstring>

int main(int argc, char **argv)
{
    using namespace wg;
    using namespace std::string_view_literals;

    os::prepareProcess();
    // Qt takes its own options out of the arguments that it is given, so it gets none.
    int qtArgc = 1;
    // Since 6.5, Qt warns at length that it replaces the C locale, which batch jobs have, with C.UTF-8.
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext &, const QString &) {});
    const QCoreApplication application(qtArgc, argv);
    qInstallMessageHandler(nullptr);
    // Qt has just adopted the user's locale, and NVRTC misreads numbers in one with a decimal comma.
    std::setlocale(LC_NUMERIC, "C");

    if (const std::optional<int> exitCode = argc == 2 ? worker::askForSsh(argv[1]) : std::nullopt)
        return *exitCode;

    const bool isJson = std::count(argv, std::find(argv, argv + argc, "--"sv), "--json"sv) > 0;
    if (!isJson)
        language::use(language::ofSystem());

    std::string file;
    try {
        const std::optional<cli::Options> options = cli::parseOptions(argc, argv);
        if (!options)
            return 0;
        // A worker speaks its client's language, whatever its own machine's is.
        if (!options->language.empty() || options->command == cli::Command::Worker)
            language::use({QString::fromStdString(options->language)});
        if (options->command == cli::Command::Worker)
            worker::serve();
        file = options->file;
        const run::Status status = cli::carryOut(*options);
        // A reader such as `head` may go whenever it likes.
        if (const int error = cli::printError(); error != 0 && error != EPIPE) {
            cli::printFailure({.message = phrase("The output could not be written: {}.", std::strerror(error))}, file,
                              false);
            return 2;
        }
        return status == run::Status::Pass || status == run::Status::Ran ? 0 : status == run::Status::Wrong ? 1 : 2;
    } catch (const Error &error) {
        cli::printFailure(error.diagnostic(), file, isJson);
        return 2;
    }
}
