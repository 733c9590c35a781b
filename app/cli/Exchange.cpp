#include "app/cli/Exchange.h"

#include "app/cli/Json.h"
#include "app/cli/Print.h"
#include "core/base/Phrase.h"
#include "core/exchange/Export.h"
#include "core/exchange/Import.h"

#include <QFileInfo>
#include <QJsonArray>

namespace wg::cli {
namespace {

void protectOutput(const Options &options)
{
    if (!options.replacesOutput && QFileInfo::exists(QString::fromStdString(options.output)))
        throw Error(phrase("{} exists already; give --force to replace it.", options.output));
}

run::Status listWritten(const Options &options, const std::vector<std::string> &paths)
{
    QJsonArray files;
    for (const std::string &path : paths) {
        files.append(QString::fromStdString(path));
        if (!options.json)
            print(stdout, phrase("Wrote {}", path) + '\n');
    }
    if (options.json)
        printJson({{"files", files}}, run::Status::Ran);
    return run::Status::Ran;
}

} // namespace

run::Status importLab(const Options &options)
{
    if (!exchange::isScript(options.file) || exchange::isScript(options.output))
        throw Error(phrase("import takes a .py script, and then the .cu file to write."));
    protectOutput(options);
    exchange::saveFile(options.output, options.request.source);
    return listWritten(options, {options.output});
}

run::Status exportLab(const Options &options, const run::Compilation &compilation)
{
    protectOutput(options);
    return listWritten(options, exchange::exportLab(options.request, compilation, options.output));
}

} // namespace wg::cli
