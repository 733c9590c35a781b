#pragma once

#include "core/cells/Envelope.h"
#include "core/cells/Measures.h"
#include "ui/common/Job.h"
#include "ui/inspector/MarkStyle.h"

#include <QWidget>

namespace wg::ui {

/// A plane with all that took long to work out. Only the view that needs one of the last two is given it.
struct Content {
    std::shared_ptr<const cells::Overview> overview;
    std::shared_ptr<const cells::Envelope> envelope;
    std::shared_ptr<const cells::Histogram> histogram;

    bool operator==(const Content &) const = default;
};

/// The user's choices that hold for every view.
struct Look {
    buffer::Notation notation = buffer::Notation::Decimal;
    ColorMap colorMap = ColorMap::Viridis;
    std::optional<cells::Range> range;
    uint8_t shownMarks = cells::allMarks;
    bool usesAlpha = true;
    std::optional<run::Launch> blocks; ///< The launch whose block boundaries are drawn.
};

/// Which part of a plane is in view, as fractions of it, so that another view can show the same.
struct Place {
    enum class Kind : uint8_t { None, Table, Grid, Line };

    Kind kind = Kind::None;
    QPointF centre;
    double scale = 0; ///< A grid's pixels per row, or 0 if it fits; the fraction of a line that is in view.
};

/// One way to look at a plane. It is shown only while it has content. Setters emit nothing.
class PlaneView : public QWidget
{
    Q_OBJECT

public:
    PlaneView();

    /// Keeps the place and the selection if the rows and columns are the same.
    void setContent(Content content);
    void setLook(const Look &look);
    /// They are sorted.
    void setSpots(std::vector<Spot> spots);
    void setCurrent(std::optional<uint64_t> position);

    /// Scrolls or zooms until this cell can be seen.
    virtual void reveal(uint64_t /*position*/) {}
    /// A factor of 0 shows everything.
    virtual void zoom(double /*factor*/) {}
    virtual Place place() const { return {}; }
    virtual void setPlace(const Place & /*place*/) {}

    bool hasContent() const { return bool(m_content.overview); }
    const Content &content() const { return m_content; }
    const cells::Plane &plane() const { return m_content.overview->plane(); }
    const Look &look() const { return m_look; }
    const std::vector<Spot> &spots() const { return m_spots; }
    std::optional<uint64_t> current() const { return m_current; }
    /// Of more than one cell.
    std::optional<cells::Rect> selection() const { return m_selection; }

signals:
    void picked(quint64 position);
    void activated(quint64 position);
    void selectionChanged();
    void placeChanged();

protected:
    enum class Change : uint8_t { Shape, Values, Look, Overlay };

    /// Called only while there is content.
    virtual void changed(Change change);
    /// Finds a position, on any thread. For a remote plane that may take a round trip.
    using Search = std::function<std::optional<uint64_t>(const std::stop_token &)>;
    /// For the cell that the mouse means at this point. Empty if there is none.
    virtual Search searchAt(QPointF /*point*/) const { return {}; }
    /// Tells of the cell there, unless the view has something else to say.
    virtual void showToolTip(QPointF point);
    /// Picks the cell there, and then activates it if asked.
    void pickAt(QPointF point, bool activates = false);
    void pick(uint64_t position);
    void select(std::optional<cells::Rect> rect);
    /// A smaller font, for scales.
    QFont scaleFont() const;
    void drawFocus(QPainter &painter) const;
    /// Says why a part of the picture is missing, if `problem` is not empty.
    void drawProblem(QPainter &painter, const QString &problem) const;

    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void notify(Change change);
    void fetchCurrent();

    Content m_content;
    Look m_look;
    std::vector<Spot> m_spots;
    std::optional<uint64_t> m_current;
    std::optional<cells::Rect> m_selection;
    Job m_picking;
    Job m_hovering;
    Job m_fetchingCurrent;
};

} // namespace wg::ui
