#include "ui/inspector/LookMenu.h"

#include "ui/common/Numbers.h"
#include "ui/common/Widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace wg::ui {

LookMenu::LookMenu(QWidget *parent) : QMenu(parent)
{
    m_notations = addMenu(tr("&Numbers"));
    addChoices(m_notations, {tr("&Decimal"), tr("&Hexadecimal"), tr("&Bits")}, 0, [this](int choice) {
        m_look.notation = buffer::Notation(choice);
        emit changed();
    });
    m_colorMaps = addMenu(tr("Colour &map"));
    addChoices(m_colorMaps, {tr("&Viridis"), tr("&Grey"), tr("&Blue and orange, around zero")}, 0, [this](int choice) {
        m_look.colorMap = ColorMap(choice);
        emit changed();
    });
    m_blocks = addMenu(tr("&Block boundaries"));
    m_range = addAction(tr("Fixed &range…"), this, &LookMenu::askForRange);
    m_range->setCheckable(true);
    m_alpha = addAction(tr("&Alpha in images"), this, [this](bool isOn) {
        m_look.usesAlpha = isOn;
        emit changed();
    });
    m_alpha->setCheckable(true);
    m_alpha->setChecked(true);
}

QVariantMap LookMenu::options() const
{
    return {{"notation", int(m_look.notation)},
            {"colorMap", int(m_look.colorMap)},
            {"usesAlpha", m_look.usesAlpha},
            {"showsBlocks", m_launch.has_value()}};
}

void LookMenu::setOptions(const QVariantMap &options)
{
    for (const auto &[menu, key] : {std::pair(m_notations, "notation"), std::pair(m_colorMaps, "colorMap")}) {
        if (QAction *choice = menu->actions().value(options.value(key).toInt()))
            choice->trigger();
    }
    if (options.value("usesAlpha", true).toBool() != m_look.usesAlpha)
        m_alpha->trigger();
    m_launch = options.value("showsBlocks").toBool() ? std::optional<size_t>(0) : std::nullopt;
}

void LookMenu::setLaunches(const std::vector<run::Launch> &launches)
{
    QStringList names{tr("None")};
    for (const run::Launch &launch : launches) {
        const QString shape = launch.block.y > 1 ? tr("%1 × %2").arg(launch.block.x).arg(launch.block.y)
                                                 : QString::number(launch.block.x);
        names << tr("%1, line %2: %3 threads").arg(QString::fromStdString(launch.kernel)).arg(launch.line).arg(shape);
    }
    const auto choose = [this, launches](int choice) {
        m_launch = choice > 0 ? std::optional<size_t>(choice - 1) : std::nullopt;
        m_look.blocks = m_launch ? std::optional(launches[*m_launch]) : std::nullopt;
        emit changed();
    };
    const int kept = m_launch ? int(std::min(*m_launch + 1, launches.size())) : 0;
    addChoices(m_blocks, names, kept, choose);
    if (m_launch)
        choose(kept);
}

void LookMenu::askForRange()
{
    m_range->setChecked(false);
    if (std::exchange(m_look.range, {}))
        return emit changed();

    auto *dialog = new QDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Fixed range"));
    const cells::Range start = m_valueRange.low < m_valueRange.high ? m_valueRange : cells::Range{0, 1};
    auto *low = new QLineEdit(briefText(start.low));
    auto *high = new QLineEdit(briefText(start.high));
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto *form = new QFormLayout(dialog);
    form->addRow(tr("&Lowest value"), low);
    form->addRow(tr("&Highest value"), high);
    form->addRow(buttons);

    const auto typed = [low, high]() -> std::optional<cells::Range> {
        bool hasLow = false;
        bool hasHigh = false;
        const cells::Range range{low->text().toDouble(&hasLow), high->text().toDouble(&hasHigh)};
        const bool isValid = hasLow && hasHigh && range.low < range.high && std::isfinite(range.magnitude());
        return isValid ? std::optional(range) : std::nullopt;
    };
    for (QLineEdit *edit : {low, high}) {
        connect(edit, &QLineEdit::textChanged, dialog,
                [=] { buttons->button(QDialogButtonBox::Ok)->setEnabled(typed().has_value()); });
    }
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, typed] {
        m_look.range = typed();
        m_range->setChecked(m_look.range.has_value());
        emit changed();
    });
    dialog->open();
}

} // namespace wg::ui
