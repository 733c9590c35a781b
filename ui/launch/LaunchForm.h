#pragma once

#include "core/compile/Signature.h"
#include "core/device/Properties.h"
#include "core/lab/Plan.h"

#include <QWidget>

#include <array>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace wg::ui {

class AxisFields;
class GridPicture;

/// The fields of one `launch` line, and what follows from them.
class LaunchForm : public QWidget
{
    Q_OBJECT

public:
    explicit LaunchForm(QWidget *parent = nullptr);

    /// `directive` indexes a launch among the plan's directives. A field that is being typed in keeps its text.
    void setLaunch(const lab::Plan &plan, size_t directive, const std::vector<compile::Kernel> &kernels,
                   const device::Properties &device);
    /// Sends edited() if a field has been typed in.
    void commit();
    /// Says why the last edit was not made.
    void showRefusal(const QString &reason);

signals:
    void edited(const wg::lab::LaunchDirective &launch);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    QLineEdit *addField(const QString &name);
    AxisFields *addAxes(const QString &label, const QString &name);

    void showArguments(const compile::Kernel *kernel);
    void showFigures(const lab::Plan &plan, size_t directive, const compile::Kernel *kernel,
                     const device::Properties &device);

    lab::LaunchDirective m_launch;
    QFormLayout *m_form;
    QComboBox *m_kernel;
    AxisFields *m_grid = nullptr;
    AxisFields *m_block = nullptr;
    QLineEdit *m_sharedBytes = nullptr;
    QFormLayout *m_argumentForm = nullptr;
    std::vector<QLineEdit *> m_arguments; ///< Those past the launch's own are hidden.
    QLabel *m_argumentsHeading;
    QLabel *m_summary;
    QLabel *m_problem;
    GridPicture *m_picture;
};

} // namespace wg::ui
