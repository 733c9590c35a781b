#pragma once

#include <QComboBox>

namespace wg::ui {

class Runner;

/// Shows and sets the runner's device.
class DeviceChoice : public QComboBox
{
    Q_OBJECT

public:
    explicit DeviceChoice(Runner &runner, QWidget *parent = nullptr);
};

} // namespace wg::ui
