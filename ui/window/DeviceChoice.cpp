#include "ui/window/DeviceChoice.h"

#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"
#include "ui/window/Runner.h"

namespace wg::ui {

DeviceChoice::DeviceChoice(Runner &runner, QWidget *parent) : QComboBox(parent)
{
    setAccessibleName(tr("Device"));
    setPlaceholderText(tr("Looking…"));
    setSizeAdjustPolicy(AdjustToContents);
    setFocusPolicy(Qt::TabFocus);
    connect(this, &QComboBox::activated, &runner,
            [this, &runner] { runner.setDeviceChoice(currentData().toString().toStdString()); });
    connect(&runner, &Runner::deviceChanged, this, [this, &runner] {
        clear();
        const run::DeviceList &list = runner.devices();
        for (const run::DeviceInfo &device : list.devices) {
            const QString name = device.properties.isGpu    ? QString::fromStdString(device.properties.name)
                                 : list.devices.size() == 1 ? tr("CPU device (no GPU found)")
                                                            : tr("CPU device");
            addItem(icon("device"), name, QString::fromStdString(device.id));
            if (&device == runner.device())
                setCurrentIndex(count() - 1);
        }
        setToolTip(plainToolTip(QString::fromStdString(list.gpuProblem)));
    });
}

} // namespace wg::ui
