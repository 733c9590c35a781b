#include "ui/window/DeviceChoice.h"

#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"
#include "ui/window/Machines.h"
#include "ui/window/Runner.h"

#include <QKeyEvent>

namespace wg::ui {

DeviceChoice::DeviceChoice(Runner &runner, Machines &machines, QWidget *parent)
    : QComboBox(parent), m_runner(runner), m_machines(machines)
{
    setAccessibleName(tr("Device"));
    setPlaceholderText(tr("Looking…"));
    setSizeAdjustPolicy(AdjustToContents);
    setMaxVisibleItems(20);
    setFocusPolicy(Qt::TabFocus);
    connect(this, &QComboBox::activated, this, [this](int row) {
        const std::function<void()> act = m_acts.at(row); // It may refill the list.
        act();
        refill();
    });
    connect(&runner, &Runner::deviceChanged, this, &DeviceChoice::refill);
    connect(&machines, &Machines::changed, this, &DeviceChoice::refill);
    refill();
}

void DeviceChoice::add(const char *iconName, const QString &text, std::function<void()> act)
{
    addItem(icon(iconName), text);
    m_acts.resize(count());
    m_acts.back() = std::move(act);
}

void DeviceChoice::addDevices()
{
    const QString remote = m_runner.client().remote().name;
    const run::DeviceList &list = m_runner.devices();
    if (list.devices.empty() && !remote.isEmpty()) {
        add("remote", remote, [this, remote] { m_machines.choose(remote); });
        setCurrentIndex(0);
    }
    for (const run::DeviceInfo &device : list.devices) {
        const QString name = device.properties.isGpu    ? QString::fromStdString(device.properties.name)
                             : list.devices.size() == 1 ? tr("CPU device (no GPU found)")
                                                        : tr("CPU device");
        add(remote.isEmpty() ? "device" : "remote", remote.isEmpty() ? name : tr("%1: %2").arg(remote, name),
            [this, id = device.id] { m_runner.setDeviceChoice(id); });
        if (&device == m_runner.device())
            setCurrentIndex(count() - 1);
    }
    setToolTip(plainToolTip(QString::fromStdString(list.gpuProblem)));
}

void DeviceChoice::refill()
{
    clear();
    addDevices();
    if (count() == 0 && m_runner.devices().gpuProblem.empty())
        return;
    worker::Client &client = m_runner.client();
    const QString remote = client.remote().name;
    insertSeparator(count());
    if (!remote.isEmpty())
        add("device", tr("This computer"), [this] { m_machines.choose({}); });
    for (const worker::Remote &other : m_machines.remotes()) {
        if (other.name != remote)
            add("remote", other.name, [this, name = other.name] { m_machines.choose(name); });
    }
    if (client.linkStatus().state != worker::LinkStatus::State::Closed)
        add("close", tr("Disconnect"), [&client] { client.closeLink(); });
    else if (!remote.isEmpty())
        add("refresh", tr("Connect"), [this, remote] { m_machines.choose(remote); });
    add("edit", tr("Remote machines…"), [this] { m_machines.edit(); });
}

void DeviceChoice::keyPressEvent(QKeyEvent *event)
{
    const int last = int(m_runner.devices().devices.size()) - 1;
    int row = currentIndex();
    switch (event->modifiers() & Qt::AltModifier ? 0 : event->key()) {
    case Qt::Key_Up:
    case Qt::Key_Left:
    case Qt::Key_PageUp: --row; break;
    case Qt::Key_Down:
    case Qt::Key_Right:
    case Qt::Key_PageDown: ++row; break;
    case Qt::Key_Home: row = 0; break;
    case Qt::Key_End: row = last; break;
    default: return event->text().trimmed().isEmpty() ? QComboBox::keyPressEvent(event) : event->ignore();
    }
    if (row >= 0 && row <= last && row != currentIndex())
        emit activated(row);
}

void DeviceChoice::wheelEvent(QWheelEvent *event)
{
    event->ignore();
}

} // namespace wg::ui
