#include "core/worker/remote/Login.h"

#include "core/base/Phrase.h"
#include "core/worker/Frames.h"

#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>

#include <algorithm>

namespace wg::worker {
namespace {

/// When a login ends, sshd only closes its streams, which srun does not notice while it waits in the queue. This script
/// runs srun, and ends it once the input has ended and the hub has had a moment to tidy up. `bash -s` reads it from
/// that input, so that it needs no quotes, however many shells are on the way.
constexpr const char *srunTether = "exec \"$@\" < <(exec 2>&-; cat; exec >&-; sleep 1; kill $$)\n";

bool isSsh(const QString &word)
{
    return QFileInfo(word).baseName() == "ssh";
}

std::string installAdvice()
{
    return phrase("Unpack the portable archive of Warpglass {} there, and end the command with the path of its "
                  "bin/warpglass-cli.",
                  releaseIn(greeting()));
}

} // namespace

Login loginFor(const QString &command)
{
    QStringList words = QProcess::splitCommand(command);
    if (!words.value(words.size() - 1).endsWith("warpglass-cli"))
        words << "warpglass-cli";
    words << "worker";
    // A word may hold several of the far side's, as in "module load cuda; srun", or be an option of ssh's own.
    static const QRegularExpression slurm(QStringLiteral(R"((?<![^\s;&])([^\s;&]*/)?(srun|salloc)(?!\S))"));
    const qsizetype ssh = std::ranges::find_if(words, isSsh) - words.begin();
    for (qsizetype at = ssh + 2; at < words.size(); ++at) {
        const qsizetype start = words[at].indexOf(slurm);
        if (start >= 0 && !words[at].startsWith('-') && words[at - 1] != "-o") {
            words[at].insert(start, "bash -s ");
            return {{words.first(), words.mid(1)}, srunTether};
        }
    }
    return {{words.first(), words.mid(1)}};
}

QString nameOf(const QString &command)
{
    const QStringList words = QProcess::splitCommand(command);
    if (words.isEmpty())
        return {};
    return words.size() >= 2 && isSsh(words[0]) && !words[1].startsWith('-') ? words[1] : '`' + command + '`';
}

std::optional<std::string> queuedJobIn(const QByteArray &errors)
{
    static const QRegularExpression news(QStringLiteral(R"(job (\d{1,20}) (queued and waiting|has been allocated))"));
    std::optional<std::string> job;
    for (const QRegularExpressionMatch &match : news.globalMatch(QString::fromUtf8(errors)))
        job = match.captured(2).startsWith("queued") ? std::optional(match.captured(1).toStdString()) : std::nullopt;
    return job;
}

std::string loginFailure(const Remote &remote, int exitCode, const QByteArray &errors)
{
    constexpr int sshFailure = 255;
    constexpr int commandNotFound = 127;
    static const QRegularExpression missing(QStringLiteral("warpglass-cli.*(not found|No such file)"));
    const std::string name = remote.name.toStdString();
    if (missing.match(QString::fromUtf8(errors)).hasMatch() || (exitCode == commandNotFound && errors.isEmpty()))
        return phrase("{} has no warpglass-cli: Warpglass is not installed there, or is not on the PATH of a login. {}",
                      name, installAdvice());
    if (exitCode == sshFailure)
        return phrase("Could not log in to {}. Check the network, and try `{}` in a terminal.", name,
                      remote.command.toStdString());
    return phrase("No worker answered on {}. Check that `{} hostname` works in a terminal, and that Warpglass is "
                  "installed there.",
                  name, remote.command.toStdString());
}

std::string releaseMismatch(const Remote &remote, const std::string &itsGreeting)
{
    const std::string name = remote.name.toStdString();
    if (itsGreeting.ends_with("\r\n"))
        return phrase("The command for {} puts a terminal in the way: leave out ssh's -t and srun's --pty.", name);
    const std::string its = releaseIn(itsGreeting);
    const std::string ours = releaseIn(greeting());
    return its == ours ? phrase("{} has another build of Warpglass {}. {}", name, its, installAdvice())
                       : phrase("{} has Warpglass {}, and this is {}. {}", name, its, ours, installAdvice());
}

} // namespace wg::worker
