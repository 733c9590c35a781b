#pragma once

#include "ui/common/Job.h"
#include "ui/inspector/PlaneView.h"
#include "ui/inspector/Scene.h"
#include "ui/inspector/SliceControls.h"

class QButtonGroup;
class QComboBox;
class QStackedWidget;

namespace wg::ui {

class EmptyState;

/// One view of one buffer, with the controls that choose both. The last picture stays until the next is ready.
class Pane : public QWidget
{
    Q_OBJECT

public:
    enum class Kind : uint8_t { Table, HeatMap, Image, Line, Histogram };

    /// A preview is a bare heat map of the device's values. A picture is a full one without the controls.
    enum class Role : uint8_t { Full, Preview, Picture };

    /// Where the user is in one file's buffers.
    struct Bookmark {
        std::string bufferName;
        std::optional<cells::Source> source;
        SliceControls::Choices slices;
        std::array<Kind, 2> kinds{};
        Place place;
    };

    /// The scene outlives the pane.
    explicit Pane(const Scene &scene, Role role = Role::Full);

    /// Call these when the scene's subjects change; its findings or highlights; its current cell.
    void showSubjects();
    void showOverlays();
    void showCurrent();
    void setLook(const Look &look);
    /// Starts from the other pane's buffer and view, with the values that are best set beside its.
    void complement(const Pane &other);
    /// Goes to the scene's current cell: to its buffer, its slice and its place.
    void revealCurrent();
    void showSliceOf(const NamedCell &cell);
    void showBuffer(const std::string &name);
    void showValues(const std::string &buffer, cells::Source source);
    /// Shows nothing, and lets go of the bytes.
    void forget();
    Bookmark bookmark() const;
    /// Takes effect at the next showSubjects().
    void goBackTo(const Bookmark &bookmark);
    /// For buffers that are not pictures.
    Kind usualKind() const { return m_wantedKinds[0]; }
    void setUsualKind(Kind kind) { m_wantedKinds[0] = kind; }

    const std::string &bufferName() const { return m_bufferName; }
    /// Null while nothing is shown.
    PlaneView *view() const { return m_shown; }

signals:
    void picked(wg::cells::Cell cell);
    void activated(wg::cells::Cell cell);
    /// The content or the selection has changed.
    void changed();
    void placeChanged();
    /// The user has worked one of its controls.
    void used();
    void kindChosen();
    void bufferChosen(const std::string &nameBefore);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    QWidget *makeControls();
    cells::Slicing slicingFor(const run::Buffer &buffer) const;
    void load();
    void showWaiting(const QString &title, const QString &hint);
    void present(Kind kind, const Content &content);

    const Scene &m_scene;
    QComboBox *m_buffers;
    QComboBox *m_sources;
    QButtonGroup *m_kinds;
    SliceControls *m_slices = nullptr;
    QStackedWidget *m_stack;
    EmptyState *m_waiting;
    std::array<PlaneView *, 5> m_views; ///< By Kind.
    PlaneView *m_shown = nullptr;
    Job m_job;
    Look m_look;
    std::string m_bufferName;
    std::optional<cells::Source> m_source; ///< What is wanted. A buffer that lacks it shows another.
    Kind m_kind = Kind::HeatMap;
    std::array<Kind, 2> m_wantedKinds; ///< For other buffers, and for pictures.
    bool m_showsPicture = false;
    std::optional<Place> m_owedPlace;
    bool m_owesReveal = false;
};

} // namespace wg::ui
