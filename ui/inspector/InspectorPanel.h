#pragma once

#include <QVariantMap>
#include <QWidget>

#include <functional>
#include <memory>
#include <vector>

namespace wg {
struct Finding;
}
namespace wg::cells {
struct Subject;
}
namespace wg::run {
struct Report;
}

namespace wg::ui {

/// Elements of one buffer to light up, such as those that a thread read.
struct Highlight {
    enum class Kind : uint8_t { Read, Written };

    QString buffer;
    std::vector<int64_t> elements; ///< Flat indices, in any order.
    Kind kind = Kind::Read;
    /// For an array that is no buffer of the run, such as a shared one: what it holds, and where a click on it leads.
    std::shared_ptr<const cells::Subject> subject;
    std::function<void(quint64 element)> onPicked;
};

/// Shows the buffers of a run. It shares their bytes with the report, and reads large ones on other threads.
class InspectorPanel : public QWidget
{
    Q_OBJECT

public:
    explicit InspectorPanel(QWidget *parent = nullptr);
    ~InspectorPanel() override;

    /// Keeps the buffer, the view and the place that are shown. A report without buffers leaves the last one in view.
    void setReport(const run::Report &report);
    /// Forgets the runs that are shown.
    void clear();
    /// Puts aside the runs and the place that are shown, and brings back those of this file.
    void setFile(const QString &file);
    void forgetFile(const QString &file);

    /// The choices that are worth keeping from session to session.
    QVariantMap viewOptions() const;
    void setViewOptions(const QVariantMap &options);

    /// Goes to the next mismatch or, with a `step` of -1, to the previous one.
    void goToMismatch(int step);
    /// Moves the slider, as the user can.
    void showAfterLaunches(quint64 launches);
    /// Answers snapshotRequested().
    void setSnapshot(quint64 launches, const run::Report &report);

    /// Brings the element into view and makes it current, without a cellSelected().
    void showCell(const QString &buffer, quint64 element);
    /// Goes to the cell that the finding names, if it is in a buffer.
    void showFinding(const Finding &finding);
    /// Replaces those set before. Buffers that are not in view appear small below it. A new run removes them.
    void setHighlights(std::vector<Highlight> highlights);

signals:
    void viewOptionsChanged();
    /// The user has made this element current.
    void cellSelected(const QString &buffer, quint64 element);
    /// The user has double-clicked it, or pressed Enter on it.
    void cellActivated(const QString &buffer, quint64 element);
    /// The user wants the buffers as they were after this many launches.
    void snapshotRequested(quint64 launches);
    /// The user is back at the buffers as the run left them.
    void snapshotLeft();

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::ui
