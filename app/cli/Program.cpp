#include "app/cli/Program.h"

#include "app/cli/Print.h"
#include "core/base/Phrase.h"
#include "core/os/Process.h"
#include "core/run/SourceKind.h"

#include <QDir>

#include <mutex>
#include <thread>

namespace wg::cli {
namespace {

std::vector<uint64_t> parseShape(const std::string &text)
{
    std::vector<uint64_t> shape;
    for (const QString &part : QString::fromStdString(text).split(',')) {
        if (shape.emplace_back(part.toULongLong()) == 0)
            throw Error(phrase("--shape: write the extents with commas, as in 480,640, not '{}'.", text));
    }
    return shape;
}

/// Reads on threads that nobody waits for, since the input may never come. It ends with its client.
class InputForwarder : public QObject
{
public:
    explicit InputForwarder(worker::Client &client) : QObject(&client), m_shared(std::make_shared<Shared>())
    {
        m_shared->client = &client;
    }

    ~InputForwarder() override
    {
        const std::lock_guard lock(m_shared->mutex);
        m_shared->client = nullptr;
    }

    void forwardMore()
    {
        std::thread([this, shared = m_shared] {
            const std::string text = os::readStandardInput();
            const std::lock_guard lock(shared->mutex);
            if (worker::Client *client = shared->client)
                QMetaObject::invokeMethod(this, [client, text] { client->sendInput(text); });
        }).detach();
    }

private:
    struct Shared {
        std::mutex mutex;
        worker::Client *client = nullptr;
    };

    std::shared_ptr<Shared> m_shared;
};

} // namespace

void completeProgramRequest(Options &options)
{
    run::ProgramRequest &program = options.request.program;
    for (const auto &[buffer, array] : options.comparisons)
        program.comparisons[buffer] = array;
    for (const auto &[buffer, shape] : options.shapes)
        program.shapes[buffer] = parseShape(shape);
    if (!run::isProgram(options.request)) {
        if (program != run::ProgramRequest())
            throw Error(phrase("More sources, arguments, --compare and --shape are for a whole program: a file with a "
                               "main() and no //@ launch line."));
        return;
    }
    program.folder = QDir::currentPath().toStdString();
    program.isInteractive = true;
    for (std::string &path : program.moreSources)
        path = QDir::cleanPath(QDir().absoluteFilePath(QString::fromStdString(path))).toStdString();
}

void connectProgramInput(worker::Client &client, const Options &options)
{
    // Whoever types must see the prompts, even where standard output is kept for something else.
    const bool echoesPrompts = (options.json || options.command != Command::Run) && os::isTerminal(stdin);
    auto *forwarder = new InputForwarder(client);
    QObject::connect(&client, &worker::Client::progressed,
                     [forwarder, echoesPrompts, reads = false](const run::Progress &progress) mutable {
                         reads |= progress.wantsInput;
                         if (progress.wantsInput)
                             forwarder->forwardMore();
                         if (reads && echoesPrompts)
                             print(stderr, progress.output + progress.errorOutput);
                     });
}

} // namespace wg::cli
