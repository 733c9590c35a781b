#include "ui/debugger/CodeOverlay.h"

#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"
#include "ui/editor/Editor.h"

#include <QHelpEvent>
#include <QInputDialog>
#include <QPainter>
#include <QRegularExpression>
#include <QToolTip>

namespace wg::ui {
namespace {

const replay::Variable *variableNamed(const std::vector<replay::Variable> &variables, const QString &name)
{
    const auto found = std::ranges::find(variables, name.toStdString(), &replay::Variable::name);
    return found == variables.end() ? nullptr : &*found;
}

/// What a path such as `p.pos.x` or `q->mass` names, or null.
const replay::Variable *variableAt(const std::vector<replay::Variable> &variables, QString path)
{
    QStringList names = path.replace(QStringLiteral("->"), QStringLiteral(".*.")).split('.');
    const replay::Variable *variable = variableNamed(variables, names.takeFirst());
    for (const QString &name : std::as_const(names))
        if (variable)
            variable =
                variableNamed(variable->parts, name == '*' ? '*' + QString::fromStdString(variable->name) : name);
    return variable;
}

/// As many of its values as fit. One that was cut short would read as another number.
QString fitValues(const QString &note, const QFontMetrics &metrics, int width)
{
    const QString elided = metrics.elidedText(note, Qt::ElideRight, width);
    if (elided == note)
        return note;
    const qsizetype end = elided.lastIndexOf(QStringLiteral(", "));
    return end < 0 ? QString() : elided.left(end) + QStringLiteral(", …");
}

replay::Variable builtIn(const char *name, Dim3 value)
{
    replay::Variable variable{.name = name, .type = "dim3", .text = describePosition(value, {2, 2, 2})};
    for (const auto &[axis, number] : {std::pair{"x", value.x}, {"y", value.y}, {"z", value.z}})
        variable.parts.push_back({.name = axis, .type = "unsigned int", .text = std::to_string(number)});
    return variable;
}

} // namespace

CodeOverlay::CodeOverlay(Editor &editor) : QWidget(editor.viewport()), m_editor(editor)
{
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setGeometry(editor.viewport()->rect());
    editor.viewport()->installEventFilter(this);
    editor.markerDefine(Editor::Background, Editor::StepLineMarker);
    editor.markerDefine(Editor::Background, Editor::RivalLineMarker);
    const auto allow = [&editor](int margin, int markers) {
        editor.setMarginMarkerMask(margin, editor.marginMarkerMask(margin) | markers);
    };
    allow(Editor::MarkMargin, 1 << Editor::BreakpointMarker | 1 << Editor::ConditionMarker);
    // A thread usually stops beside a breakpoint or a problem, whose marks would hide its own.
    allow(Editor::FoldMargin, 1 << Editor::RivalMarker | 1 << Editor::StepMarker);
    editor.setMarginSensitivity(Editor::MarkMargin, true);
    editor.setMarginType(Editor::CountMargin, Editor::TextMarginRightJustified);
    editor.setMarginMarkerMask(Editor::CountMargin, 0);
    connect(&editor, &Editor::marginClicked, this, [this](int, int line) { toggleBreakpoint(line + 1); });
    connect(
        &editor, &Editor::marginRightClicked, this, [this](int, int line) { editCondition(line + 1); },
        Qt::QueuedConnection);
    connect(&editor, &Editor::SCN_ZOOM, this, &CodeOverlay::applyTheme);
    connect(&Theme::instance(), &Theme::changed, this, &CodeOverlay::applyTheme);
    applyTheme();
    show();
}

CodeOverlay &CodeOverlay::of(const Editor &editor)
{
    return *editor.findChild<CodeOverlay *>();
}

void CodeOverlay::applyTheme()
{
    const Colors &c = colors();
    m_editor.defineMarker(Editor::BreakpointMarker, icon("breakpoint", &Colors::error), 14);
    m_editor.defineMarker(Editor::ConditionMarker, icon("condition", &Colors::error), 14);
    m_editor.defineMarker(Editor::RivalMarker, icon("rival", &Colors::accent), 14);
    m_editor.defineMarker(Editor::StepMarker, icon("here", &Colors::warning), 14);
    m_editor.setMarkerBackgroundColor(c.tint(c.series[1], 0.28), Editor::StepLineMarker);
    m_editor.setMarkerBackgroundColor(c.tint(c.accent, 0.16), Editor::RivalLineMarker);
    m_editor.send(Editor::SCI_STYLESETFORE, Editor::CountStyle, c.mutedText);
    m_editor.send(Editor::SCI_STYLESETFORE, Editor::WasteStyle, c.error);
    m_editor.send(Editor::SCI_STYLESETBACK, Editor::WasteStyle, c.tint(c.error, 0.09));
    setMargin(m_margin);
}

std::map<int, QString> CodeOverlay::breakpoints() const
{
    std::map<int, QString> found;
    for (const auto &[handle, condition] : m_conditions)
        if (const int line = m_editor.markerLine(handle); line >= 0)
            found[line + 1] = condition;
    return found;
}

void CodeOverlay::removeBreakpoint(int line)
{
    std::erase_if(m_conditions, [&](const auto &entry) {
        const bool isThere = m_editor.markerLine(entry.first) == line - 1;
        if (isThere)
            m_editor.markerDeleteHandle(entry.first);
        return isThere;
    });
    update();
    emit breakpointsChanged();
}

void CodeOverlay::clearBreakpoints()
{
    for (const auto &[line, condition] : breakpoints())
        removeBreakpoint(line);
}

void CodeOverlay::toggleBreakpoint(int line)
{
    if (breakpoints().contains(line))
        removeBreakpoint(line);
    else
        setCondition(line, {});
}

void CodeOverlay::setCondition(int line, const QString &condition)
{
    removeBreakpoint(line);
    const int marker = condition.isEmpty() ? Editor::BreakpointMarker : Editor::ConditionMarker;
    m_conditions[int(m_editor.send(Editor::SCI_MARKERADD, line - 1, marker))] = condition;
    emit breakpointsChanged();
}

void CodeOverlay::editCondition(int line)
{
    bool isAccepted = false;
    // The label shows a doubled ampersand as one.
    const QString condition = QInputDialog::getText(
        &m_editor, tr("Breakpoint at line %1").arg(line),
        tr("Stop only when this is true. Leave it empty to stop always.\nFor example: blockIdx.x == 2 &&&& k > 5"),
        QLineEdit::Normal, breakpoints()[line], &isAccepted);
    if (isAccepted)
        setCondition(line, condition.trimmed());
}

void CodeOverlay::showThread(const replay::Stop *stop, const replay::Frame *frame, int rivalLine)
{
    for (const int marker : {Editor::StepMarker, Editor::StepLineMarker, Editor::RivalMarker, Editor::RivalLineMarker})
        m_editor.send(Editor::SCI_MARKERDELETEALL, marker);
    const auto mark = [this](int line, int symbol, int background) {
        m_editor.send(Editor::SCI_MARKERADD, line - 1, symbol);
        m_editor.send(Editor::SCI_MARKERADD, line - 1, background);
    };
    if (rivalLine != 0)
        mark(rivalLine, Editor::RivalMarker, Editor::RivalLineMarker);
    m_values.clear();
    m_frame.reset();
    update();
    if (!stop || !frame || frame->place.line > m_editor.lines())
        return;
    const int line = frame->place.line;
    mark(line, Editor::StepMarker, Editor::StepLineMarker);
    m_frame = *frame;
    m_builtIns = {builtIn("threadIdx", stop->thread.id.thread), builtIn("blockIdx", stop->thread.id.block),
                  builtIn("blockDim", stop->launch.block), builtIn("gridDim", stop->launch.grid)};

    // Each value stands where its variable is declared, and again on the thread's line if that uses it.
    const auto add = [this](int at, const QString &name, const replay::Variable &variable) {
        if (variable.text != variable.name)
            m_values[at] += (m_values[at].isEmpty() ? "" : ", ") + name + " = " + QString::fromStdString(variable.text);
    };
    for (const replay::Variable &variable : frame->variables)
        add(variable.line, QString::fromStdString(variable.name), variable);
    // A member, such as the x of a[i].x, is no use of a variable of that name.
    static const QRegularExpression paths(QStringLiteral(R"((\.|->)?\w+((\.|->)\w+)*)"));
    QStringList used;
    for (const QRegularExpressionMatch &match :
         paths.globalMatch(m_editor.text(line - 1).section(QStringLiteral("//"), 0, 0)))
        used << match.captured();
    used.removeDuplicates();
    for (const QString &path : std::as_const(used))
        if (const replay::Variable *variable = variableAt(frame->variables, path);
            variable && variable->line != line && !variable->text.starts_with('{'))
            add(line, path, *variable);
}

std::map<int, QString> CodeOverlay::notes() const
{
    std::map<int, QString> all = m_values;
    for (const auto &[line, condition] : breakpoints())
        if (!condition.isEmpty())
            all.try_emplace(line, tr("stop if %1").arg(condition));
    return all;
}

QString CodeOverlay::valueAt(long position) const
{
    if (!m_frame)
        return {};
    const long start = m_editor.startOf(m_editor.lineOf(position));
    const std::string_view text =
        m_editor.allText().substr(start, m_editor.send(Editor::SCI_WORDENDPOSITION, position, true) - start);
    static const QRegularExpression lastName(QStringLiteral(R"((\w+(\.|->))*\w+$)"));
    const QString path = lastName.match(QString::fromUtf8(text.data(), qsizetype(text.size()))).captured();
    const replay::Variable *variable = variableAt(m_frame->variables, path);
    variable = variable ? variable : variableAt(m_builtIns, path);
    return variable ? QStringLiteral("%1 = %2   (%3)")
                          .arg(path, QString::fromStdString(variable->text), QString::fromStdString(variable->type))
                    : QString();
}

void CodeOverlay::setMargin(std::map<int, MarginText> texts)
{
    m_margin = std::move(texts);
    m_editor.send(Editor::SCI_MARGINTEXTCLEARALL);
    long width = 0;
    for (const auto &[line, margin] : m_margin) {
        const std::string text = margin.text.toStdString();
        m_editor.send(Editor::SCI_MARGINSETTEXT, line - 1, text);
        m_editor.send(Editor::SCI_MARGINSETSTYLE, line - 1,
                      margin.isWasteful ? Editor::WasteStyle : Editor::CountStyle);
        width = std::max(width, m_editor.send(Editor::SCI_TEXTWIDTH, Editor::CountStyle, text) + 8);
    }
    if (width == m_editor.marginWidth(Editor::CountMargin))
        return;
    m_editor.setMarginWidth(Editor::CountMargin, int(width));
    m_editor.drawProblems();
}

void CodeOverlay::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    QFont font = codeFont();
    font.setPointSizeF(std::max(2.0, font.pointSizeF() + double(m_editor.send(Editor::SCI_GETZOOM)) - 1));
    painter.setFont(font);
    painter.setRenderHint(QPainter::Antialiasing);
    long margins = 0;
    for (int margin = 0; margin <= Editor::CountMargin; ++margin)
        margins += m_editor.marginWidth(margin);
    for (const auto &[line, note] : notes()) {
        if (line > m_editor.lines() || !m_editor.send(Editor::SCI_GETLINEVISIBLE, line - 1))
            continue;
        const long end = m_editor.endOf(line - 1);
        const auto left = int(std::max(margins, m_editor.send(Editor::SCI_POINTXFROMPOSITION, 0, end) + 14));
        const QString text = m_values.contains(line)
                                 ? fitValues(note, painter.fontMetrics(), width() - left - 12)
                                 : painter.fontMetrics().elidedText(note, Qt::ElideRight, width() - left - 12);
        const QRect box(left, int(m_editor.send(Editor::SCI_POINTYFROMPOSITION, 0, end)) + 1,
                        painter.fontMetrics().horizontalAdvance(text) + 10, m_editor.textHeight(0) - 2);
        if (text.size() < 3)
            continue;
        painter.setPen(Qt::NoPen);
        painter.setBrush(colors().tint(colors().accent, 0.1));
        painter.drawRoundedRect(box, 3, 3);
        painter.setPen(colors().accent);
        painter.drawText(box, Qt::AlignCenter, text);
    }
}

bool CodeOverlay::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::Resize)
        setGeometry(m_editor.viewport()->rect());
    if (event->type() != QEvent::ToolTip)
        return false;
    const auto *help = static_cast<QHelpEvent *>(event);
    const long position = m_editor.send(Editor::SCI_CHARPOSITIONFROMPOINTCLOSE, help->x(), help->y());
    const QString text = position < 0 ? QString() : valueAt(position);
    if (!text.isEmpty())
        QToolTip::showText(help->globalPos(), plainToolTip(text), &m_editor);
    return !text.isEmpty();
}

} // namespace wg::ui
