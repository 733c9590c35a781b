#include "ui/charts/ChartView.h"

#include "core/base/CsvField.h"
#include "ui/common/SaveDialog.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QSaveFile>
#include <QSvgGenerator>

namespace wg::ui {

QString exactText(double value)
{
    return QString::number(value, 'g', QLocale::FloatingPointShortest);
}

QString ChartView::exportTo(const QString &path)
{
    if (m_isStale)
        rebuild();
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly))
        return file.errorString();
    const auto paintOn = [this](QPaintDevice *device) {
        QPainter painter(device);
        painter.setRenderHint(QPainter::Antialiasing);
        render(&painter, sceneRect(), viewport()->rect());
    };

    m_chosen.reset();
    const QString format = QFileInfo(path).suffix().toLower();
    if (format == u"csv") {
        for (QStringList row : m_rows) {
            for (QString &field : row)
                field = QString::fromStdString(csvField(field.toStdString()));
            file.write(row.join(',').toUtf8() + "\r\n");
        }
    } else if (format == u"svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&file);
        svg.setSize(viewport()->size());
        svg.setViewBox(viewport()->rect());
        svg.setResolution(logicalDpiX());
        svg.setTitle(accessibleName());
        paintOn(&svg);
    } else {
        constexpr int sharpness = 2;
        QImage image(viewport()->size() * sharpness, QImage::Format_RGB32);
        image.setDevicePixelRatio(sharpness);
        paintOn(&image);
        image.save(&file, "PNG");
    }
    return file.commit() ? QString() : file.errorString();
}

void ChartView::askToExport()
{
    const QStringList filters{tr("PNG image (*.png)"), tr("SVG drawing (*.svg)"), tr("Comma-separated values (*.csv)")};
    askWhereToSave(this, tr("Export chart"), accessibleName(), filters, [this](const QString &path) {
        const QString problem = exportTo(path);
        if (problem.isEmpty())
            return;
        auto *box = new QMessageBox(QMessageBox::Warning, tr("Export chart"),
                                    tr("%1 could not be written: %2").arg(path, problem), QMessageBox::Ok, this);
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    });
}

} // namespace wg::ui
