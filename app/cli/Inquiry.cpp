#include "app/cli/Inquiry.h"

#include "app/cli/StatusLine.h"

#include <QEventLoop>

namespace wg::cli {

Inquiry::Inquiry(const run::Request &request)
{
    m_replayer.setRun(request);
}

replay::Answer Inquiry::await(replay::Query query)
{
    StatusLine statusLine;
    QEventLoop loop;
    QObject::connect(&m_replayer, &worker::Replayer::progressed, &loop,
                     [&](const run::Progress &progress) { statusLine.show(progress); });
    std::optional<replay::Answer> result;
    m_replayer.ask(this, std::move(query), [&](const replay::Answer &answer) {
        result = answer;
        loop.quit();
    });
    if (!result)
        loop.exec();
    return *std::move(result);
}

} // namespace wg::cli
