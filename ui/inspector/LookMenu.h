#pragma once

#include "ui/inspector/PlaneView.h"

#include <QMenu>
#include <QVariantMap>

namespace wg::ui {

/// The menu in which the user sets the Look.
class LookMenu : public QMenu
{
    Q_OBJECT

public:
    explicit LookMenu(QWidget *parent);

    const Look &look() const { return m_look; }
    /// The part of it that suits any buffer. Set it before there are launches.
    QVariantMap options() const;
    void setOptions(const QVariantMap &options);
    /// Those whose block boundaries can be chosen. The chosen one follows its launch from run to run.
    void setLaunches(const std::vector<run::Launch> &launches);
    /// What the dialog for a range starts from.
    void setValueRange(cells::Range range) { m_valueRange = range; }

signals:
    void changed();

private:
    void askForRange();

    Look m_look;
    QMenu *m_notations;
    QMenu *m_colorMaps;
    QMenu *m_blocks;
    QAction *m_alpha;
    QAction *m_range;
    std::optional<size_t> m_launch;
    cells::Range m_valueRange;
};

} // namespace wg::ui
