#include "ui/debugger/ThreadChooser.h"

#include "ui/common/Widgets.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpressionValidator>

namespace wg::ui {
namespace {

Dim3 positionIn(const QLineEdit &field)
{
    const QStringList parts = field.text().split(',');
    return {parts.value(0).toUInt(), parts.value(1).toUInt(), parts.value(2).toUInt()};
}

} // namespace

ThreadChooser::ThreadChooser()
{
    (new QHBoxLayout(this))->setContentsMargins({});
    layout()->setSpacing(4);
    constexpr const char *position = R"(\d{1,9}( ?, ?\d{1,9}){0,2})";
    m_launch = addField(tr("Launch"), R"(\d{1,9})", 36);
    m_block = addField(tr("Block"), position, 58);
    m_thread = addField(tr("Thread"), position, 58);
}

QLineEdit *ThreadChooser::addField(const QString &name, const char *pattern, int width)
{
    auto *field = new QLineEdit(QStringLiteral("0"));
    field->setAccessibleName(name);
    field->setFixedWidth(width);
    field->setValidator(new QRegularExpressionValidator(QRegularExpression(pattern), field));
    layout()->addWidget(mutedLabel(name));
    layout()->addWidget(field);
    connect(field, &QLineEdit::returnPressed, this, [this] {
        emit chosen({m_launch->text().toInt(), {positionIn(*m_block), positionIn(*m_thread)}});
    });
    return field;
}

void ThreadChooser::setThread(const replay::Thread &thread, const replay::LaunchShape &launch)
{
    const auto put = [](QLineEdit *field, Dim3 position, Dim3 extent) {
        field->setText(QString::fromStdString(describePosition(position, extent)).remove('(').remove(')'));
        field->setToolTip(
            tr("x, y, z within %1 × %2 × %3. Type another and press Enter.").arg(extent.x).arg(extent.y).arg(extent.z));
    };
    m_launch->setText(QString::number(thread.launch));
    put(m_block, thread.id.block, launch.grid);
    put(m_thread, thread.id.thread, launch.block);
}

} // namespace wg::ui
