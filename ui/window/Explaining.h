#pragma once

#include <QObject>

#include <optional>

namespace wg::ui {

class CellLights;
class Panels;
class Replay;
class Stepping;
class WhyPanel;

/// Asks Why about the cell or the problem that the user picks, and follows its answers into the buffers and the
/// debugger.
class Explaining : public QObject
{
public:
    Explaining(WhyPanel *panel, Panels &panels, Replay &replay, CellLights &lights, Stepping &stepping);

private:
    void connectQuestions(Panels &panels);
    void connectAnswers();
    void setSnapshot(std::optional<quint64> launches);
    void explain(const QString &buffer, quint64 element, bool bringsForward);

    WhyPanel *m_panel;
    Replay &m_replay;
    CellLights &m_lights;
    Stepping &m_stepping;
};

} // namespace wg::ui
