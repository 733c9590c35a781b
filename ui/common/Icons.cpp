#include "ui/common/Icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace wg::ui {
namespace {

class TintedIconEngine : public QIconEngine
{
public:
    TintedIconEngine(QString name, QColor Colors::*color) : m_name(std::move(name)), m_color(color) {}

    QIconEngine *clone() const override { return new TintedIconEngine(m_name, m_color); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        const QColor color = mode == QIcon::Disabled ? colors().tint(colors().text, 0.35) : colors().*m_color;
        const QString key =
            QStringLiteral("icon %1 %2 %3 %4").arg(m_name, color.name()).arg(size.width()).arg(size.height());
        QPixmap result;
        if (size.isEmpty() || QPixmapCache::find(key, &result))
            return result;
        static QSvgRenderer sheet(QStringLiteral(":/icons.svg"));
        Q_ASSERT(sheet.elementExists(m_name));
        result = QPixmap(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        // The renderer stretches an element's own bounds over the target, so they are placed within the 16×16 cell.
        const double side = std::min(size.width(), size.height());
        painter.translate((size.width() - side) / 2, (size.height() - side) / 2);
        painter.scale(side / 16, side / 16);
        sheet.render(&painter, m_name, sheet.boundsOnElement(m_name));
        painter.resetTransform();
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(result.rect(), color);
        painter.end();
        QPixmapCache::insert(key, result);
        return result;
    }

private:
    QString m_name;
    QColor Colors::*m_color;
};

} // namespace

QIcon icon(const char *name, QColor Colors::*color)
{
    return QIcon(new TintedIconEngine(QString::fromLatin1(name), color));
}

QIcon icon(Severity severity)
{
    switch (severity) {
    case Severity::Error: return icon("error", &Colors::error);
    case Severity::Warning: return icon("warning", &Colors::warning);
    default: return icon("info", &Colors::accent);
    }
}

} // namespace wg::ui
