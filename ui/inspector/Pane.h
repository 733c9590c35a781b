#pragma once

#include "ui/common/Job.h"
#include "ui/inspector/PlaneView.h"
#include "ui/inspector/Scene.h"

class QButtonGroup;
class QComboBox;
class QStackedWidget;

namespace wg::ui {

class EmptyState;
class SliceControls;

/// One view of one buffer, with the controls that choose both. The last picture stays until the next is ready.
class Pane : public QWidget
{
    Q_OBJECT

public:
    enum class Kind : uint8_t { Table, HeatMap, Image, Line, Histogram };

    /// A preview is a bare heat map of the device's values. A picture is a full one without the controls.
    enum class Role : uint8_t { Full, Preview, Picture };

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
    bool m_owesReveal = false;
};

} // namespace wg::ui
