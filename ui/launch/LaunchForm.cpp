#include "ui/launch/LaunchForm.h"

#include "core/device/Limits.h"
#include "ui/common/Message.h"
#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"
#include "ui/launch/AxisFields.h"
#include "ui/launch/Edits.h"
#include "ui/launch/GridPicture.h"

#include <QComboBox>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QVBoxLayout>
#include <QWheelEvent>

#include <algorithm>
#include <span>

namespace wg::ui {
namespace {

void showPart(QLineEdit *field, const QString &text)
{
    if ((field->hasFocus() && field->isModified()) || field->text() == text)
        return;
    field->setText(text);
    field->setCursorPosition(0);
}

QString extentText(Dim3 extent)
{
    const QString plane = QStringLiteral("%1 × %2").arg(extent.x).arg(extent.y);
    return extent.z == 1 ? plane : QStringLiteral("%1 × %2").arg(plane).arg(extent.z);
}

void showAxes(AxisFields *axes, const std::vector<lab::Part> &parts)
{
    const QStringList texts = textsOf(parts);
    for (size_t i = 0; i < axes->fields().size(); ++i)
        showPart(axes->fields()[i], texts.value(qsizetype(i)));
    axes->arrange();
}

/// Takes what was typed into `parts`. Empty fields at the end are left out, and those in between become `blank`.
bool takeParts(std::span<QLineEdit *const> fields, std::vector<lab::Part> &parts, size_t least, const char *blank)
{
    if (std::ranges::none_of(fields, &QLineEdit::isModified))
        return false;
    parts.resize(std::max(parts.size(), fields.size()));
    for (size_t i = 0; i < fields.size(); ++i) {
        if (fields[i]->isModified())
            parts[i].text = partText(fields[i]->text());
        fields[i]->setModified(false);
    }
    while (parts.size() > least && parts.back().empty())
        parts.pop_back();
    for (lab::Part &part : parts) {
        if (part.empty())
            part.text = blank;
    }
    return true;
}

// Leaves the wheel to the panel, so that scrolling past it does not edit the file.
class KernelChoice : public QComboBox
{
protected:
    void wheelEvent(QWheelEvent *event) override { event->ignore(); }
};

} // namespace

LaunchForm::LaunchForm(QWidget *parent)
    : QWidget(parent), m_form(new QFormLayout), m_kernel(new KernelChoice),
      m_argumentsHeading(headingLabel(tr("Arguments"))), m_summary(plainLabel({})), m_problem(plainLabel({})),
      m_picture(new GridPicture)
{
    // The wrapped labels stay out of the forms: Qt 6.4 writes past its arrays in a form with those and hidden rows.
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(m_form);
    m_form->setVerticalSpacing(4);
    m_kernel->setAccessibleName(tr("Kernel"));
    m_kernel->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_form->addRow(mutedLabel(tr("Kernel")), m_kernel);
    m_grid = addAxes(tr("Grid"), tr("Blocks in the grid, in %1"));
    m_block = addAxes(tr("Block"), tr("Threads in a block, in %1"));
    m_sharedBytes = addField(tr("Bytes of dynamic shared memory"));
    m_sharedBytes->setPlaceholderText(tr("0 bytes"));
    m_form->addRow(mutedLabel(tr("Shared")), m_sharedBytes);

    m_problem->setForegroundRole(QPalette::WindowText);
    m_problem->setObjectName("launchProblem");
    m_summary->setObjectName("launchSummary");
    for (QLabel *label : {m_problem, m_summary}) {
        label->setWordWrap(true);
        label->setContentsMargins(0, 4, 0, 2);
        layout->addWidget(label);
    }
    layout->addWidget(m_picture);
    m_argumentsHeading->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(m_argumentsHeading);
    m_argumentForm = new QFormLayout;
    m_argumentForm->setVerticalSpacing(4);
    layout->addLayout(m_argumentForm);

    connect(m_kernel, &QComboBox::textActivated, this, [this](const QString &name) {
        lab::LaunchDirective launch = m_launch;
        launch.kernel.text = partText(name);
        emit edited(launch);
    });
}

void LaunchForm::setLaunch(const lab::Plan &plan, size_t directive, const std::vector<compile::Kernel> &kernels,
                           const device::Properties &device)
{
    m_launch = *plan.lab->directives[directive].as<lab::LaunchDirective>();
    QStringList names;
    for (const compile::Kernel &kernel : kernels)
        names << QString::fromStdString(kernel.name);
    names << textOf(m_launch.kernel);
    names.removeDuplicates();
    m_kernel->clear();
    m_kernel->addItems(names);
    m_kernel->setCurrentText(textOf(m_launch.kernel));

    // Every instance of a template has the same parameter names.
    const auto stem = [](const std::string &name) { return name.substr(0, name.find('<')); };
    auto found = std::ranges::find(kernels, m_launch.kernel.text, &compile::Kernel::name);
    if (found == kernels.end())
        found = std::ranges::find_if(
            kernels, [&](const compile::Kernel &kernel) { return stem(kernel.name) == stem(m_launch.kernel.text); });
    const compile::Kernel *kernel = found == kernels.end() ? nullptr : &*found;

    showAxes(m_grid, m_launch.grid);
    showAxes(m_block, m_launch.block);
    showPart(m_sharedBytes, textOf(m_launch.sharedBytes));
    showArguments(kernel);
    showFigures(plan, directive, kernel, device);
}

void LaunchForm::commit()
{
    lab::LaunchDirective launch = m_launch;
    bool isEdited = takeParts(m_grid->fields(), launch.grid, 1, "1");
    isEdited |= takeParts(m_block->fields(), launch.block, 1, "1");
    isEdited |= takeParts(m_arguments, launch.arguments, 0, "0");
    if (m_sharedBytes->isModified()) {
        m_sharedBytes->setModified(false);
        launch.sharedBytes.text = partText(m_sharedBytes->text());
        isEdited = true;
    }
    if (isEdited)
        emit edited(launch);
}

void LaunchForm::showRefusal(const QString &reason)
{
    QPalette palette;
    palette.setColor(QPalette::WindowText, colors().error);
    m_problem->setPalette(palette);
    setMessage(m_problem, reason);
    m_problem->setVisible(!reason.isEmpty());
}

bool LaunchForm::eventFilter(QObject *watched, QEvent *event)
{
    // With nothing typed, undo and redo belong to the document.
    if (event->type() != QEvent::ShortcutOverride || static_cast<QLineEdit *>(watched)->isModified())
        return false;
    const auto *key = static_cast<QKeyEvent *>(event);
    return key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo);
}

QLineEdit *LaunchForm::addField(const QString &name)
{
    auto *field = new QLineEdit;
    field->setAccessibleName(name);
    field->setToolTip(name);
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    field->installEventFilter(this);
    connect(field, &QLineEdit::editingFinished, this, &LaunchForm::commit);
    return field;
}

AxisFields *LaunchForm::addAxes(const QString &label, const QString &name)
{
    auto *axes = new AxisFields({addField(name.arg('x')), addField(name.arg('y')), addField(name.arg('z'))});
    m_form->addRow(mutedLabel(label), axes);
    return axes;
}

void LaunchForm::showArguments(const compile::Kernel *kernel)
{
    const QStringList texts = textsOf(m_launch.arguments);
    const size_t count = std::max(m_launch.arguments.size(), kernel ? kernel->parameters.size() : 0);
    while (m_arguments.size() < count) {
        QLineEdit *previous = m_arguments.empty() ? m_sharedBytes : m_arguments.back();
        m_arguments.push_back(addField({}));
        m_argumentForm->addRow(mutedLabel({}), m_arguments.back());
        setTabOrder(previous, m_arguments.back());
    }
    m_argumentsHeading->setVisible(count > 0);
    for (size_t i = 0; i < m_arguments.size(); ++i) {
        QLineEdit *field = m_arguments[i];
        const compile::Parameter *parameter =
            kernel && i < kernel->parameters.size() ? &kernel->parameters[i] : nullptr;
        const QString name =
            parameter && !parameter->name.empty() ? QString::fromStdString(parameter->name) : QString::number(i + 1);
        const QString type = parameter ? QString::fromStdString(parameter->spelling) : QString();
        static_cast<QLabel *>(m_argumentForm->labelForField(field))
            ->setText(fontMetrics().elidedText(name, Qt::ElideRight, 80));
        field->setAccessibleName(tr("Argument %1").arg(name));
        field->setToolTip(plainToolTip(parameter ? type + ' ' + name : QString()));
        field->setPlaceholderText(type);
        showPart(field, texts.value(qsizetype(i)));
        m_argumentForm->setRowVisible(int(i), i < count);
    }
}

void LaunchForm::showFigures(const lab::Plan &plan, size_t directive, const compile::Kernel *kernel,
                             const device::Properties &device)
{
    const auto launch = std::ranges::find(plan.launches, directive, &lab::Launch::directive);
    std::string problem;
    Coverage coverage;
    const bool isKnown = launch != plan.launches.end() && launch->isSettled;
    if (isKnown) {
        const device::KernelResources resources{.staticSharedBytes = kernel ? kernel->resources.staticSharedBytes : 0};
        problem = device::brokenLimit(device, resources, launch->grid, launch->block, launch->sharedBytes).value_or("");
        coverage = Coverage::of(plan, *launch);
        const bool isLine = launch->grid.volume() == launch->grid.x && launch->block.volume() == launch->block.x;
        const QString shape = tr("%1 blocks of %2 threads").arg(extentText(launch->grid), extentText(launch->block));
        m_summary->setText(isLine ? coverage.summary() : shape + '\n' + coverage.summary());
        m_picture->setCoverage(coverage);
    } else if (const auto diagnostic =
                   std::ranges::find(plan.diagnostics, plan.lab->directives[directive].whole.line, &Diagnostic::line);
               diagnostic != plan.diagnostics.end()) {
        problem = diagnostic->message;
    }
    showRefusal(QString::fromStdString(problem));
    m_summary->setVisible(isKnown);
    m_picture->setVisible(!coverage.buffer.isEmpty());
}

} // namespace wg::ui
