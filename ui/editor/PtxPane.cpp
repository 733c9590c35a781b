#include "ui/editor/PtxPane.h"

#include "ui/common/EmptyState.h"
#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"
#include "ui/editor/CodeView.h"

#include <QLabel>
#include <QRegularExpression>
#include <QVBoxLayout>

#include <map>

namespace wg::ui {
namespace {

/// PTX has no lexer in Scintilla, so the lines that come into sight are styled here.
class PtxView : public CodeView
{
public:
    PtxView()
    {
        setAccessibleName(PtxPane::tr("PTX"));
        setReadOnly(true);
        setTabWidth(4);
        setMarginType(0, TextMarginRightJustified);
        setMarginWidth(1, 10);
        setMarginMarkerMask(1, 0);
        send(SCI_SETUNDOCOLLECTION, false);
        send(SCI_SETLEXER, SCLEX_CONTAINER);
        connect(this, &CodeView::SCN_STYLENEEDED, this, &PtxView::styleUpTo);
        PtxView::applyTheme();
    }

protected:
    void applyTheme() override
    {
        CodeView::applyTheme();
        const Colors &c = colors();
        int style = 0;
        for (const QColor &color : {c.comment, c.keyword, c.preprocessor, c.builtin, c.type, c.number})
            send(SCI_STYLESETFORE, ++style, color);
        setMarginWidth(0, QStringLiteral("99999"));
    }

    // Scintilla keeps Tab for itself, which a pane that cannot be edited has no use for.
    // NOLINTNEXTLINE(bugprone-parent-virtual-call)
    bool focusNextPrevChild(bool next) override { return QWidget::focusNextPrevChild(next); }

private:
    void styleUpTo(int end)
    {
        // Each group is the style of its number: comment, opcode, directive, special register, label, number.
        static const QRegularExpression token(QStringLiteral(
            R"((//.*)|^\s+(?:@!?%\w+\s+)?([a-z][\w.:]*)|(?<!\w)(\.\w+)|(%n?(?:tid|ctaid)\.\w)|(\$\w+)|(?<![\w%])(-?\d\w*))"));
        for (long line = lineOf(send(SCI_GETENDSTYLED)); line <= lineOf(end); ++line) {
            const std::string_view text = lineText(line);
            std::string styles(lineLength(int(line)), '\0');
            for (const QRegularExpressionMatch &match :
                 token.globalMatch(QString::fromLatin1(text.data(), qsizetype(text.size())))) {
                const int group = match.lastCapturedIndex();
                std::fill_n(styles.begin() + match.capturedStart(group), match.capturedLength(group), char(group));
            }
            send(SCI_STARTSTYLING, startOf(line));
            send(SCI_SETSTYLINGEX, long(styles.size()), styles);
        }
    }
};

struct PtxListing {
    QByteArray text;
    std::vector<int> sourceLines;
};

/// Drops the line information from the text, and keeps it by the side.
PtxListing listingOf(const std::string &ptx)
{
    PtxListing listing;
    // An inlined header's instruction belongs to the line that called it, which an earlier `.loc` has named.
    std::map<QByteArrayList, int> callers;
    int sourceLine = 0;
    for (const QByteArray &line : QByteArray::fromStdString(ptx).split('\n')) {
        const QByteArray code = line.simplified();
        if (code.startsWith(".section"))
            break;
        if (code.startsWith(".loc ")) {
            const QByteArrayList words = QByteArray(code).replace(',', "").split(' ');
            const QByteArrayList place = words.mid(1, 3);
            const qsizetype inlinedAt = words.indexOf("inlined_at");
            sourceLine = place.value(0) == "1" ? place.value(1).toInt()
                         : inlinedAt > 0       ? callers[words.mid(inlinedAt + 1, 3)]
                                               : 0;
            callers[place] = sourceLine;
        } else if (!code.isEmpty() && !code.startsWith(".file") && !line.startsWith("//")) {
            listing.text += line + '\n';
            listing.sourceLines.push_back(code.endsWith(';') && !code.startsWith('.') ? sourceLine : 0);
            if (line == "}")
                sourceLine = 0;
        }
    }
    return listing;
}

} // namespace

PtxPane::PtxPane(QWidget *parent)
    : QStackedWidget(parent), m_view(new PtxView),
      m_staleNote(headingLabel(tr("Stale: the file has errors. This is the PTX of the last text that compiled.")))
{
    addWidget(new EmptyState("code", tr("No PTX yet"),
                             tr("When the file compiles, this shows the instructions that each line becomes.")));
    m_staleNote->setWordWrap(true);
    m_staleNote->setMargin(6);
    m_staleNote->hide();
    auto *listing = new QWidget;
    auto *layout = new QVBoxLayout(listing);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_staleNote);
    layout->addWidget(m_view, 1);
    addWidget(listing);
    setFocusProxy(m_view);
    connect(m_view, &CodeView::cursorPositionChanged, this, [this](int row) {
        if (m_state != State::Current || !m_view->hasFocus() || size_t(row) >= m_sourceLines.size())
            return;
        showSourceLine(m_sourceLines[row]);
        emit sourceLineChosen(m_sourceLines[row]);
    });
}

void PtxPane::setPtx(const std::string &ptx)
{
    if (ptx == m_ptx)
        return;
    m_ptx = ptx;
    PtxListing listing = listingOf(ptx);
    m_sourceLines = std::move(listing.sourceLines);
    const int top = m_view->firstVisibleLine();
    m_view->setText(QString::fromUtf8(listing.text));
    m_view->setFirstVisibleLine(top);
    numberRows();
    setCurrentIndex(ptx.empty() ? 0 : 1);
    showSourceLine(std::exchange(m_shownLine, 0));
}

void PtxPane::setState(State state)
{
    const State before = std::exchange(m_state, state);
    if (before == state)
        return;
    if (before == State::Stale || state == State::Stale) {
        m_staleNote->setVisible(state == State::Stale);
        numberRows();
    }
    m_view->markerDeleteAll(CodeView::LinkedLineMarker);
    showSourceLine(std::exchange(m_shownLine, 0));
}

void PtxPane::numberRows()
{
    m_view->clearMarginText();
    for (size_t row = 0; m_state != State::Stale && row < m_sourceLines.size(); ++row) {
        if (m_sourceLines[row] != 0)
            m_view->setMarginText(int(row), QString::number(m_sourceLines[row]), CodeView::STYLE_LINENUMBER);
    }
}

void PtxPane::showSourceLine(int line)
{
    if (std::exchange(m_shownLine, line) == line || m_state != State::Current)
        return;
    m_view->markerDeleteAll(CodeView::LinkedLineMarker);
    bool shouldScroll = !m_view->hasFocus();
    for (size_t row = 0; line != 0 && row < m_sourceLines.size(); ++row) {
        if (m_sourceLines[row] != line)
            continue;
        m_view->markerAdd(int(row), CodeView::LinkedLineMarker);
        if (std::exchange(shouldScroll, false))
            m_view->reveal(long(row));
    }
}

} // namespace wg::ui
