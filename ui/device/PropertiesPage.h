#pragma once

#include "core/device/Properties.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace wg::ui {

/// A device's properties and limits, each with what it means.
class PropertiesPage : public QWidget
{
    Q_OBJECT

public:
    PropertiesPage();

    /// It may be null.
    void setDevice(const device::Properties *device);
    /// Why there is no GPU, or nothing.
    void setProblem(const QString &problem);

private:
    QLabel *m_problem;
    QTreeWidget *m_facts;
    QLabel *m_meaning;
};

} // namespace wg::ui
