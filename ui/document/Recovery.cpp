#include "ui/document/Recovery.h"

#include "ui/document/Document.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>
#include <QSaveFile>
#include <QUuid>

namespace wg::ui {
namespace {

constexpr int recoveryVersion = 1;

QString digestOf(const TextFile &file)
{
    return QString::fromLatin1(QCryptographicHash::hash(file.text, QCryptographicHash::Sha1).toHex());
}

std::unique_ptr<QLockFile> lockOf(const QDir &folder, const QString &id)
{
    auto lock = std::make_unique<QLockFile>(folder.filePath(id + ".lock"));
    lock->setStaleLockTime(0); // Only its owner's death frees it, never its age.
    return lock;
}

std::unique_ptr<Document> documentOf(const QJsonObject &copy)
{
    auto document = std::make_unique<Document>(copy["name"].toString(), QByteArray(), copy["folder"].toString());
    try {
        if (const QString path = copy["path"].toString(); !path.isEmpty())
            document = Document::open(path);
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): the text comes back without its file.
    }
    document->setText(QByteArray::fromBase64(copy["text"].toString().toLatin1()));
    if (!document->path().isEmpty() && document->isModified() && digestOf(document->saved()) != copy["base"].toString())
        document->markConflict();
    return document;
}

} // namespace

Recovery::Recovery(const QString &folder)
    : m_folder(folder), m_id(QUuid::createUuid().toString(QUuid::Id128)), m_lock(lockOf(m_folder, m_id))
{}

Recovery::~Recovery() = default;

void Recovery::protect(Document &document)
{
    if (document.findChild<QTimer *>("recovery"))
        return;
    auto *timer = new QTimer(&document);
    timer->setObjectName("recovery");
    timer->setSingleShot(true);
    timer->setInterval(500);
    connect(timer, &QTimer::timeout, this, [this, &document] { writeCopy(document); });
    // The timer is not restarted, or steady typing would put the copy off for ever.
    const auto schedule = [timer] {
        if (!timer->isActive())
            timer->start();
    };
    connect(&document, &Document::textChanged, this, schedule);
    connect(&document, &Document::stateChanged, this, [this, &document, schedule] {
        if (document.isModified())
            schedule();
        else
            QFile::remove(pathOfCopy(&document));
    });
    connect(&document, &QObject::destroyed, this, [path = pathOfCopy(&document)] { QFile::remove(path); });
    schedule();
}

std::vector<std::unique_ptr<Document>> Recovery::takeOrphans()
{
    std::vector<std::unique_ptr<Document>> documents;
    for (const QFileInfo &info : m_folder.entryInfoList({"*.json"}, QDir::Files, QDir::Time | QDir::Reversed)) {
        const auto lock = lockOf(m_folder, info.baseName());
        QFile file(info.filePath());
        if (info.baseName() == m_id || !lock->tryLock() || !file.open(QIODevice::ReadOnly))
            continue;
        const QJsonObject copy = QJsonDocument::fromJson(file.readAll()).object();
        if (copy["version"].toInt() != recoveryVersion)
            continue; // It is left for the release that wrote it.
        auto document = documentOf(copy);
        protect(*document);
        if (writeCopy(*document))
            file.remove();
        if (document->isModified())
            documents.push_back(std::move(document));
    }
    return documents;
}

bool Recovery::writeCopy(const Document &document)
{
    if (!document.isModified())
        return true;
    const std::string_view text = document.text();
    const QJsonObject copy{
        {"version", recoveryVersion},
        {"path", document.path()},
        {"name", document.name()},
        {"folder", document.folder()},
        {"base", document.disk() == Document::Disk::Changed ? QString() : digestOf(document.saved())},
        {"text", QString::fromLatin1(QByteArray::fromRawData(text.data(), qsizetype(text.size())).toBase64())},
    };
    if (!m_lock->isLocked() && m_folder.mkpath("."))
        m_lock->tryLock();
    QSaveFile file(pathOfCopy(&document));
    // Lab machines are shared, and course work is private.
    const bool isWritten = file.open(QIODevice::WriteOnly) &&
                           file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) &&
                           file.write(QJsonDocument(copy).toJson()) > 0 && file.flush() && file.commit();
    if (!isWritten && !std::exchange(m_hasFailed, true))
        emit failed(QDir::toNativeSeparators(m_folder.path()) + ": " + file.errorString());
    return isWritten;
}

QString Recovery::pathOfCopy(const Document *document) const
{
    return m_folder.filePath(QStringLiteral("%1.%2.json").arg(m_id).arg(quintptr(document), 0, 16));
}

} // namespace wg::ui
