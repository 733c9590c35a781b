#include "ui/remote/SavedRemotes.h"

#include <QSettings>

#include <algorithm>

namespace wg::ui {

QList<worker::Remote> readRemotes(QSettings &settings)
{
    constexpr double mostIdleSeconds = 24 * 3600;
    QList<worker::Remote> remotes;
    for (int index = 0, count = std::min(settings.beginReadArray("remotes"), 1000); index < count; ++index) {
        settings.setArrayIndex(index);
        const double idleSeconds = settings.value("idleSeconds").toDouble();
        const worker::Remote remote{.name = settings.value("name").toString(),
                                    .command = settings.value("command").toString().trimmed(),
                                    .idleSeconds = idleSeconds > 0 ? std::min(idleSeconds, mostIdleSeconds)
                                                                   : defaultIdleMinutes * 60,
                                    .usesTerminal = false};
        if (!remote.name.isEmpty() && !remote.command.isEmpty() &&
            std::ranges::count(remotes, remote.name, &worker::Remote::name) == 0)
            remotes << remote;
    }
    settings.endArray();
    return remotes;
}

void storeRemotes(QSettings &settings, const QList<worker::Remote> &remotes)
{
    settings.remove("remotes");
    settings.beginWriteArray("remotes");
    for (int index = 0; index < remotes.size(); ++index) {
        settings.setArrayIndex(index);
        settings.setValue("name", remotes[index].name);
        settings.setValue("command", remotes[index].command);
        settings.setValue("idleSeconds", remotes[index].idleSeconds);
    }
    settings.endArray();
    settings.sync();
}

} // namespace wg::ui
