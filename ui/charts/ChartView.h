#pragma once

#include "ui/common/Numbers.h"

#include <QGraphicsView>

#include <functional>
#include <optional>

class QAbstractSeries;
class QChart;
class QToolButton;

namespace wg::ui {

/// A chart in the theme's colours, with a caption, points that can be chosen, and export. All text is plain text.
/// Its owner gives it a function that draws it afresh, which it calls when the theme or its size changes.
class ChartView : public QGraphicsView
{
    Q_OBJECT

public:
    enum class Shape : uint8_t { Dot, Triangle, Square, Line, Dashes };

    /// Something to point at, in the axes' values.
    struct Target {
        QPointF point;
        QString description;
        quint64 id = 0;
    };
    struct Bars {
        QList<double> values; ///< At 0, 1, 2, ...
        QColor color;
    };

    /// `name` is its accessible name, and that of an exported file.
    ChartView(const QString &name, std::function<void(ChartView &)> draw);

    void redraw();
    QChart *chart() const { return m_chart; }

    // For the drawing function. The axes come first.
    void setCaption(const QString &caption) { m_caption = caption; }
    void addKey(const QString &name, const QColor &color, Shape shape) { m_keys.push_back({name, color, shape}); }
    /// How many labels an axis has room for.
    double tickRoom(Qt::Orientation orientation) const;
    void setAxis(Qt::Orientation orientation, double low, double high, const std::vector<Tick> &ticks,
                 bool hasGrid = true);
    void setAxis(Qt::Orientation orientation, double low, double high);
    /// A scatter or a line, as the shape says.
    void addPoints(const QList<QPointF> &points, const QColor &color, Shape shape, double size = 7);
    /// The sets are stacked.
    void addBars(Qt::Orientation orientation, const std::vector<Bars> &sets);
    /// A whisker from one point to the other.
    void addSpread(QPointF from, QPointF to) { m_spreads.append({from, to}); }
    /// To the right of the point, or to its left where there is no room.
    void addLabel(QPointF point, const QString &text) { m_labels.push_back({point, text}); }
    void addTarget(Target target) { m_targets.push_back(std::move(target)); }
    /// For CSV. The first row holds the headings.
    void addRow(const QStringList &row) { m_rows.append(row); }

    /// Rings the target of this id, or none if there is none, without a chosen().
    void showTarget(std::optional<quint64> id);

    const QString &caption() const { return m_caption; }
    const std::vector<Target> &targets() const { return m_targets; }
    /// Where these values are in the viewport.
    QPointF toPixel(QPointF values) const;
    /// As SVG or CSV if the extension says so, else as PNG. Returns why it failed, or nothing.
    QString exportTo(const QString &path);

signals:
    /// The user has clicked a target, or moved to it with the arrow keys.
    void chosen(quint64 id);
    /// A factor of 0 asks for everything.
    void zoomed(double factor, double x);

protected:
    void drawForeground(QPainter *painter, const QRectF &rect) override;
    bool viewportEvent(QEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void showEvent(QShowEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void focusInEvent(QFocusEvent * /*event*/) override { viewport()->update(); }
    void focusOutEvent(QFocusEvent * /*event*/) override { viewport()->update(); }

private:
    static constexpr int headingHeight = 26;

    struct Key {
        QString name;
        QColor color;
        Shape shape;
    };

    void rebuild();
    void attach(QAbstractSeries *series);
    QPointF toFractions(QPointF values) const;
    std::optional<size_t> targetAt(QPointF pixel) const;
    void choose(size_t target);
    void drawHeading(QPainter &painter) const;
    void askToExport();

    std::function<void(ChartView &)> m_draw;
    QChart *m_chart;
    QToolButton *m_export;
    bool m_isStale = true;
    QString m_caption;
    QRectF m_values;
    std::vector<Key> m_keys;
    QList<QLineF> m_spreads;
    std::vector<Target> m_labels;
    std::vector<Target> m_targets;
    std::optional<size_t> m_chosen;
    QList<QStringList> m_rows;
};

/// Round times from 0 to `milliseconds`, in one unit.
std::vector<Tick> durationTicks(double milliseconds, double most);
QString durationText(double milliseconds);
/// For CSV: exact, and the same in every locale.
QString exactText(double value);

} // namespace wg::ui
