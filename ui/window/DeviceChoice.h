#pragma once

#include <QComboBox>

namespace wg::ui {

class Machines;
class Runner;

/// Shows and sets the runner's device. The devices of the machine in use come first, and then the other machines.
class DeviceChoice : public QComboBox
{
    Q_OBJECT

public:
    DeviceChoice(Runner &runner, Machines &machines, QWidget *parent = nullptr);

protected:
    /// While the list is closed, keys stay among the devices, since the other entries log in or open a
    /// dialog.
    void keyPressEvent(QKeyEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;

private:
    void add(const char *iconName, const QString &text, std::function<void()> act);
    void addDevices();
    void refill();

    Runner &m_runner;
    Machines &m_machines;
    std::vector<std::function<void()>> m_acts; ///< For each row.
};

} // namespace wg::ui
