#include "core/exchange/Export.h"

#include "core/exchange/Import.h"
#include "core/exchange/Recipe.h"
#include "core/lab/Contents.h"

#include <QDir>
#include <QSaveFile>
#include <fmt/core.h>

namespace wg::exchange {

std::vector<std::string> exportLab(const CompiledLab &lab, const std::string &path)
{
    const QFileInfo target(QString::fromStdString(path));
    const Recipe recipe(lab, target.completeBaseName().toStdString());
    const std::string text = isScript(path) ? writeScript(recipe) : writeProgram(recipe);

    std::vector<std::string> written;
    const auto save = [&](const QString &name, std::string_view bytes) {
        QSaveFile file(target.dir().filePath(name));
        if (!file.open(QFile::WriteOnly) || file.write(bytes.data(), qint64(bytes.size())) < 0 || !file.commit())
            throw Error(fmt::format("cannot write \"{}\": {}", name.toStdString(), file.errorString().toStdString()));
        written.push_back(file.fileName().toStdString());
    };
    for (const Recipe::DataFile &file : recipe.files) {
        const lab::Buffer &buffer = lab.plan.buffers[file.buffer];
        std::string bytes(buffer.layout.bytes(), '\0');
        auto *to = reinterpret_cast<std::byte *>(bytes.data());
        file.expectation ? readExpected(lab.plan, *file.expectation, to) : fillBuffer(lab.plan, buffer, to);
        save(QString::fromStdString(file.name), bytes);
    }
    save(target.fileName(), text);
    return written;
}

} // namespace wg::exchange
