#include "core/worker/Frames.h"

#include "core/base/Phrase.h"
#include "core/worker/Protocol.h"

#include <QRegularExpression>

#include <cstring>
#include <utility>

namespace wg::worker {
namespace {

constexpr const char *greetingStart = "warpglass-worker ";
constexpr qsizetype longestGreeting = 1000;

} // namespace

std::string greeting()
{
    return fmt::format("{}{} {}\n", greetingStart, protocolVersion, WARPGLASS_VERSION);
}

std::optional<std::string> takeGreeting(QByteArray &input)
{
    const qsizetype start = input.indexOf(greetingStart);
    const qsizetype end = start < 0 ? -1 : input.indexOf('\n', start);
    if (end < 0) {
        input = input.right(longestGreeting);
        return {};
    }
    std::string line = input.mid(start, end + 1 - start).toStdString();
    input.remove(0, end + 1);
    return line;
}

std::string releaseIn(const std::string &greeting)
{
    static const QRegularExpression release(QStringLiteral(R"( ([\w.+-]{1,40})\s*$)"));
    return release.match(QString::fromStdString(greeting)).captured(1).toStdString();
}

std::optional<QByteArray> takePayload(QByteArray &input, uint64_t mostBytes)
{
    FrameLength length = 0;
    if (size_t(input.size()) < sizeof length)
        return {};
    std::memcpy(&length, input.constData(), sizeof length);
    if (length > mostBytes)
        throw Error(phrase("A message between Warpglass and its worker was too large: the limit is {}.",
                           run::formatBytes(mostBytes)));
    if (length > std::max<uint64_t>(input.capacity(), 1 << 24) && length > os::availableMemory() / 2)
        throw Error(phrase("A message between Warpglass and its worker was too large for this machine's memory."));
    const qsizetype frameBytes = qsizetype{sizeof length} + qsizetype(length);
    if (input.size() < frameBytes) {
        input.reserve(frameBytes);
        return {};
    }
    QByteArray payload = std::exchange(input, input.mid(frameBytes));
    payload.truncate(frameBytes);
    payload.remove(0, sizeof length);
    return payload;
}

} // namespace wg::worker
