#include "ui/document/Document.h"

#include <QFileInfo>
#include <Qsci/qsciscintilla.h>

#include <algorithm>

namespace wg::ui {

using Sci = QsciScintillaBase;

Document::Document(QString name, const QByteArray &text, QString folder)
    : m_store(std::make_unique<QsciScintilla>()), m_name(std::move(name)),
      m_folder(std::move(folder)), m_saved{text, {}}
{
    m_store->SendScintilla(Sci::SCI_SETMODEVENTMASK, Sci::SC_MOD_INSERTTEXT | Sci::SC_MOD_DELETETEXT);
    m_store->SendScintilla(Sci::SCI_APPENDTEXT, uintptr_t(text.size()), text.constData());
    m_store->SendScintilla(Sci::SCI_EMPTYUNDOBUFFER);
    m_store->SendScintilla(Sci::SCI_SETSAVEPOINT);
    useLineEndsOfText();

    connect(m_store.get(), &Sci::SCN_MODIFIED, this,
            [this](int position, int, const char *, int length, int linesAdded) {
                ++m_revision;
                m_plan.reset();
                if (linesAdded != 0) {
                    const long line = m_store->SendScintilla(Sci::SCI_LINEFROMPOSITION, position);
                    // A line that is split goes on being the part after the break, unless that is empty.
                    const long end = m_store->SendScintilla(Sci::SCI_GETLINEENDPOSITION, line + linesAdded);
                    const bool isPushedDown = linesAdded > 0 && position + length < end;
                    emit linesMoved(int(line) + (isPushedDown ? 1 : 2), linesAdded);
                }
                emit textChanged();
            });
    connect(m_store.get(), &QsciScintilla::modificationChanged, this, &Document::stateChanged);

    // Other editors save in several steps, so the file is read once they have gone quiet.
    m_diskSettled.setSingleShot(true);
    m_diskSettled.setInterval(100);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_diskSettled, qOverload<>(&QTimer::start));
    connect(&m_diskSettled, &QTimer::timeout, this, &Document::checkDisk);
}

std::unique_ptr<Document> Document::open(const QString &path)
{
    const TextFile file = readTextFile(path);
    auto document = std::make_unique<Document>(QString(), file.text);
    document->m_saved = file;
    document->setPath(path);
    return document;
}

Document::~Document() = default;

bool Document::isModified() const
{
    return m_store->isModified() || m_differsFromDisk;
}

std::string_view Document::text() const
{
    return {static_cast<const char *>(m_store->SendScintillaPtrResult(Sci::SCI_GETCHARACTERPOINTER)),
            size_t(m_store->length())};
}

const lab::Plan &Document::plan() const
{
    if (!m_plan)
        m_plan = lab::resolve(lab::parse(std::string(text())), {.folder = m_folder.toStdString(), .readsFiles = false});
    return *m_plan;
}

void Document::attach(QsciScintilla &view) const
{
    view.setDocument(m_store->document());
    useLineEndsOfText(); // QScintilla has just imposed the view's.
}

void Document::apply(const lab::TextEdit &edit)
{
    if (text().substr(edit.offset, edit.length) == edit.text)
        return;
    m_store->SendScintilla(Sci::SCI_SETTARGETRANGE, edit.offset, long(edit.offset + edit.length));
    m_store->SendScintilla(Sci::SCI_REPLACETARGET, edit.text.size(), edit.text.data());
}

void Document::setText(const QByteArray &text)
{
    // Replacing only what differs keeps the caret, the folds and the scroll position.
    std::string_view before = this->text();
    std::string_view after(text.data(), text.size());
    const size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
    before.remove_prefix(head);
    after.remove_prefix(head);
    const size_t tail =
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
    apply({head, before.size() - tail, std::string(after.substr(0, after.size() - tail))});
    useLineEndsOfText();
}

void Document::save(const QString &path)
{
    const TextFile file{QByteArray(text().data(), qsizetype(text().size())), m_saved.bom};
    writeTextFile(path, file);
    setPath(path);
    adopt(file);
}

void Document::checkDisk()
{
    if (m_path.isEmpty())
        return;
    if (!QFileInfo::exists(m_path))
        return setDisk(Disk::Missing);
    m_watcher.addPath(m_path); // A file that was replaced is no longer watched.
    try {
        const TextFile file = readTextFile(m_path);
        if (file == m_saved && m_disk == Disk::Missing) {
            m_differsFromDisk = false;
            setDisk(Disk::Same);
        } else if (file == m_saved) {
            return;
        } else if (isModified() && file.text.toStdString() != text()) {
            setDisk(Disk::Changed);
        } else {
            adopt(file);
        }
    } catch (const Error &) {
        setDisk(Disk::Changed);
    }
}

void Document::reload()
{
    adopt(readTextFile(m_path));
}

void Document::keepEdits()
{
    try {
        m_saved.text = readTextFile(m_path).text;
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): there is no version on disk to remember.
    }
    setDisk(Disk::Same);
}

void Document::markConflict()
{
    setDisk(Disk::Changed);
}

void Document::setPath(const QString &path)
{
    if (!m_watcher.files().isEmpty())
        m_watcher.removePaths(m_watcher.files());
    const QFileInfo info(path);
    m_path = info.absoluteFilePath();
    m_name = info.fileName();
    m_folder = info.absolutePath();
    m_plan.reset();
    m_watcher.addPath(m_path);
}

void Document::adopt(const TextFile &file)
{
    setText(file.text);
    m_saved = file;
    m_differsFromDisk = false;
    m_disk = Disk::Same;
    m_store->SendScintilla(Sci::SCI_SETSAVEPOINT);
    emit stateChanged();
}

void Document::setDisk(Disk disk)
{
    m_differsFromDisk |= disk != Disk::Same;
    if (std::exchange(m_disk, disk) != disk)
        emit stateChanged();
}

void Document::useLineEndsOfText() const
{
    const std::string_view all = text();
    const std::string_view end = all.substr(std::min(all.find_first_of("\r\n"), all.size()), 2);
    m_store->setEolMode(end == "\r\n"           ? QsciScintilla::EolWindows
                        : end.starts_with('\r') ? QsciScintilla::EolMac
                                                : QsciScintilla::EolUnix);
}

} // namespace wg::ui
