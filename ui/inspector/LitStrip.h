#pragma once

#include "ui/inspector/Scene.h"

class QLabel;

namespace wg::ui {

class Pane;

/// Small heat maps of the buffers that have highlights and that no pane shows. It hides itself if there are none.
class LitStrip : public QWidget
{
    Q_OBJECT

public:
    /// The scene outlives the strip.
    explicit LitStrip(const Scene &scene);

    void refresh(const std::vector<std::string> &buffersInView);

signals:
    void picked(const wg::ui::NamedCell &cell);

private:
    struct Preview {
        QWidget *box;
        QLabel *caption;
        Pane *pane;
    };

    Preview &preview(size_t index);

    const Scene &m_scene;
    std::vector<Preview> m_previews;
};

} // namespace wg::ui
