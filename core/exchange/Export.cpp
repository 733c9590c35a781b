#include "core/exchange/Export.h"

#include "core/base/FirstError.h"
#include "core/base/Phrase.h"
#include "core/compile/Source.h"
#include "core/exchange/Import.h"
#include "core/exchange/Recipe.h"
#include "core/lab/Contents.h"
#include "core/ptx/Module.h"
#include "core/run/Types.h"

#include <QDir>
#include <QSaveFile>

#include <algorithm>

namespace wg::exchange {
namespace {

std::vector<uint32_t> parameterAlignments(const ptx::Function &kernel)
{
    std::vector<uint32_t> alignments;
    for (const ptx::Operand &parameter : kernel.parameters)
        alignments.push_back(kernel.variables[parameter.index].alignment);
    return alignments;
}

CompiledLab describeLab(const run::Request &request, const run::Compilation &compilation)
{
    const std::string source = lab::applySettings(compile::decodeSource(request.source), request.settings);
    const std::string folder = QFileInfo(QString::fromStdString(request.path)).path().toStdString();
    CompiledLab lab{lab::resolve(lab::parse(source), {folder, compilation.types})};
    throwFirstError(compilation.diagnostics);
    throwFirstError(lab.plan.diagnostics);
    if (lab.plan.launches.empty())
        throw Error(phrase("there is nothing to export: the file has no `//@ launch` line"));
    const ptx::Module module = ptx::parse(compilation.ptx);
    for (const lab::Launch &launch : lab.plan.launches) {
        const auto symbol = compilation.symbols.find(launch.kernel);
        if (symbol == compilation.symbols.end())
            throw Error(phrase("the lab has changed since it was compiled; try again"), launch.line);
        const auto kernel = std::ranges::find(compilation.kernels, symbol->second, &compile::Kernel::symbol);
        lab.kernels[launch.kernel] = {run::signatureOf(*kernel), kernel->symbol,
                                      parameterAlignments(*module.findFunction(kernel->symbol)),
                                      kernel->resources.staticSharedBytes};
    }
    for (const compile::Variable &variable : compilation.variables) {
        if (lab.plan.findBuffer(variable.name))
            lab.variables[variable.name] = variable.symbol;
    }
    return lab;
}

} // namespace

std::vector<std::string> exportLab(const run::Request &request, const run::Compilation &compilation,
                                   const std::string &path)
{
    const QFileInfo target(QString::fromStdString(path));
    if (target.exists() && target == QFileInfo(QString::fromStdString(request.path)))
        throw Error(phrase("an export cannot replace its own lab; give it another name"));
    const CompiledLab lab = describeLab(request, compilation);
    const Recipe recipe(lab, target.completeBaseName().toStdString());
    const std::string text = isScript(path) ? writeScript(recipe) : writeProgram(recipe);

    std::vector<std::string> written;
    for (const Recipe::DataFile &file : recipe.files) {
        const lab::Buffer &buffer = lab.plan.buffers[file.buffer];
        std::string bytes(buffer.layout.bytes(), '\0');
        auto *to = reinterpret_cast<std::byte *>(bytes.data());
        file.expectation ? readExpected(lab.plan, *file.expectation, to) : fillBuffer(lab.plan, buffer, to);
        written.push_back(QDir::cleanPath(target.dir().filePath(QString::fromStdString(file.name))).toStdString());
        saveFile(written.back(), bytes);
    }
    saveFile(written.emplace_back(path), text);
    return written;
}

void saveFile(const std::string &path, std::string_view bytes)
{
    QSaveFile file(QString::fromStdString(path));
    if (!file.open(QFile::WriteOnly) || file.write(bytes.data(), qint64(bytes.size())) < 0 || !file.commit())
        throw Error(phrase("cannot write \"{}\": {}", path, file.errorString().toStdString()));
}

} // namespace wg::exchange
