#include "ui/common/SaveDialog.h"

#include <QFileDialog>

namespace wg::ui {

void askWhereToSave(QWidget *parent, const QString &title, const QString &baseName, const QStringList &filters,
                    const std::function<void(const QString &path)> &save)
{
    auto *dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    const auto followFilter = [dialog](const QString &filter) {
        dialog->setDefaultSuffix(filter.section('.', -1).chopped(1));
    };
    followFilter(filters.front());
    dialog->selectFile(baseName + '.' + dialog->defaultSuffix());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, followFilter);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, save);
    dialog->open();
}

} // namespace wg::ui
