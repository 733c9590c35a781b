#include "core/buffer/DataFile.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/buffer/Parallel.h"
#include "core/buffer/ScalarTypes.h"
#include "core/buffer/formats/Formats.h"

#include <QFileInfo>
#include <QSaveFile>
#include <QStringDecoder>
#include <fmt/core.h>

namespace wg::buffer {
namespace {

using formats::Array;
using formats::Wanted;

template <class Work>
auto namingFile(QIODevice::OpenModeFlag mode, const std::string &path, Work work)
{
    const QFileInfo file(QString::fromStdString(path));
    try {
        return work(file);
    } catch (const Error &error) {
        const int line = error.diagnostic().line;
        const std::string name = file.fileName().toStdString();
        if (mode == QFile::WriteOnly)
            throw Error(phrase("cannot write \"{}\": {}", name, error.what()));
        throw Error(line ? phrase("cannot read \"{}\": line {}: {}", name, line, error.what())
                         : phrase("cannot read \"{}\": {}", name, error.what()));
    }
}

Array readBinary(std::string_view file, const Wanted &wanted)
{
    const ElementType type = wanted.type.value_or(scalarType(Scalar::U8));
    if (file.size() % type.bytes != 0)
        throw Error(
            phrase("its {} bytes are not a whole number of `{}`, which takes {}", file.size(), type.name, type.bytes));
    return {{type, {file.size() / type.bytes}}, reinterpret_cast<const std::byte *>(file.data())};
}

Array decodeArray(std::string_view file, const QString &suffix, const Wanted &wanted)
{
    const auto isOneOf = [&](const QStringList &suffixes) { return suffixes.contains(suffix); };
    if (file.starts_with(formats::npyMagic) || suffix == "npy")
        return formats::readNpy(file, wanted);
    if (isOneOf({"png", "jpg", "jpeg", "bmp", "pgm", "ppm", "pnm", "pbm", "gif", "tif", "tiff", "webp"}))
        return formats::readImage(file, wanted);
    if (suffix == "bin")
        return readBinary(file, wanted);
    if (isOneOf({"npz", "xlsx", "xls", "ods", "zip", "gz", "mat", "h5", "pt", "pkl", "parquet", "wav"}) ||
        file.starts_with("PK\3\4"))
        throw Error(phrase("that format is not supported; save the numbers as NPY or CSV"));

    const QByteArrayView bytes(file.data(), qsizetype(file.size()));
    const auto encoding = QStringConverter::encodingForData(bytes);
    const bool hasControlBytes =
        std::ranges::any_of(file.substr(0, 4096), [](uint8_t c) { return c < '\t' || (c > '\r' && c < 0x1a); });
    if (!encoding && hasControlBytes && !isOneOf({"csv", "tsv", "txt"}))
        return readBinary(file, wanted);
    const QByteArray decoded = encoding ? QString(QStringDecoder(*encoding)(bytes)).toUtf8() : QByteArray();
    if (encoding)
        file = {decoded.constData(), size_t(decoded.size())};
    return suffix == "raw" ? formats::readCourseText(file, wanted) : formats::readTable(file, wanted);
}

/// Calls `use` with the file's array, while the file is open.
template <class Use>
auto withArray(const std::string &path, const Wanted &wanted, Use use)
{
    return namingFile(QFile::ReadOnly, path, [&](const QFileInfo &info) {
        if (!info.isFile())
            throw Error(info.exists() ? phrase("it is not a file")
                                      : phrase("there is no such file in {}", info.absolutePath().toStdString()));
        if (info.size() == 0)
            throw Error(phrase("it is empty"));
        QFile file(info.filePath());
        const uchar *bytes = file.open(QFile::ReadOnly) ? file.map(0, file.size()) : nullptr;
        if (!bytes)
            throw Error(file.errorString().toStdString());
        const Array array =
            decodeArray({reinterpret_cast<const char *>(bytes), size_t(file.size())}, info.suffix().toLower(), wanted);
        if (array.layout.count() == 0)
            throw Error(phrase("it holds no numbers"));
        return use(array);
    });
}

/// Its extents, with the components as one more, and without the 1s.
Shape numberShape(const Layout &layout)
{
    Shape shape = layout.shape;
    shape.push_back(layout.type.components.size());
    std::erase(shape, 1);
    return shape.empty() ? Shape{1} : shape;
}

void requireSameShape(const Layout &file, const Layout &buffer)
{
    const Shape has = numberShape(file);
    const Shape needs = numberShape(buffer);
    if (elementCount(has) != elementCount(needs) || (has.size() == needs.size() && has != needs)) {
        throw Error(phrase("it holds {} numbers as {}, but the buffer takes {} as {}", elementCount(has),
                           subscripts(has), elementCount(needs), subscripts(needs)));
    }
    if (file.type.components.size() > 1 && file.type.components.size() != buffer.type.components.size())
        throw Error(phrase("its records have {} fields, but `{}` has {}", file.type.components.size(), buffer.type.name,
                           buffer.type.components.size()));
}

template <class Wide>
void storeRun(Scalar scalar, std::byte *to, size_t stride, std::span<Wide> values)
{
    storeEach(scalar, to, stride, values.size(), [=](size_t i) { return values[i]; });
}

void convertColumn(Scalar from, const std::byte *source, size_t sourceStride, Scalar to, std::byte *target,
                   size_t targetStride, uint64_t count)
{
    // Between integers of one size the bits are kept, as people mean when they mix int32 and uint32.
    const bool mustFit = !isFloat(to) && (isFloat(from) || byteSize(from) != byteSize(to));
    withType(from, [&]<class T>(T) {
        decltype(widen(T{})) values[512];
        for (uint64_t done = 0; done < count; done += std::size(values)) {
            const std::span run(values, std::min<uint64_t>(std::size(values), count - done));
            for (size_t i = 0; i < run.size(); ++i)
                run[i] = widen(loadAs<T>(source + (done + i) * sourceStride));
            if (mustFit) {
                const auto [low, high] = std::ranges::minmax(run);
                const auto unordered = std::ranges::find_if(run, [](auto value) { return std::isnan(value); });
                for (const Number value : {unordered == run.end() ? low : *unordered, high}) {
                    if (!fits(to, value))
                        throw Error(phrase("it holds {}, which does not fit in `{}`", format(value), name(to)));
                }
            }
            storeRun(to, target + done * targetStride, targetStride, run);
        }
    });
}

void convertArray(const Array &array, const Layout &layout, std::byte *to)
{
    const ElementType &from = array.layout.type;
    const ElementType &type = layout.type;
    const bool isSame = from == type || (from.uniformScalar() && from.uniformScalar() == type.uniformScalar());
    const size_t sourceStride = array.layout.bytes() / layout.count();
    forEachChunk(layout.count(), chunkElements, [&](uint64_t begin, uint64_t end) {
        const std::byte *source = array.data + begin * sourceStride;
        std::byte *target = to + begin * type.bytes;
        if (isSame) {
            std::memcpy(target, source, (end - begin) * type.bytes);
            return;
        }
        if (!type.uniformScalar())
            std::memset(target, 0, (end - begin) * type.bytes);
        for (size_t c = 0; c < type.components.size(); ++c) {
            const Component &field = from.components[c % from.components.size()];
            convertColumn(field.scalar, source + c / from.components.size() * from.bytes + field.offset, sourceStride,
                          type.components[c].scalar, target + type.components[c].offset, type.bytes, end - begin);
        }
    });
}

} // namespace

Shape readShape(const std::string &path, const ElementType &type)
{
    return withArray(path, {type, 0, false}, [&](const Array &array) {
        Shape shape = array.layout.shape;
        const size_t components = type.components.size();
        if (components > 1 && array.layout.type.components.size() == 1) {
            if (shape.back() % components != 0)
                throw Error(phrase("it holds numbers as {}, which cannot be grouped into `{}` of {} each",
                                   subscripts(shape), type.name, components));
            shape.back() /= components;
            if (shape.back() == 1 && shape.size() > 1)
                shape.pop_back();
        }
        if (shape.size() > maxDimensions)
            throw Error(phrase("it has {} dimensions, and a buffer at most {}", shape.size(), maxDimensions));
        return shape;
    });
}

void readFile(const std::string &path, const Layout &layout, std::byte *to)
{
    withArray(path, {layout.type, layout.count()}, [&](const Array &array) {
        requireSameShape(array.layout, layout);
        convertArray(array, layout, to);
    });
}

Layout suggestLayout(const std::string &path)
{
    return withArray(path, {.values = false}, [](const Array &array) {
        Layout layout = array.layout;
        if (layout.type.isStruct)
            throw Error(phrase("it holds records; declare a struct for them, and a buffer of it"));
        const Scalar scalar = layout.type.components[0].scalar;
        if (array.isText)
            layout.type = scalarType(Scalar::F32);
        if (scalar == Scalar::U8 && layout.shape.size() == 3 && (layout.shape[2] == 3 || layout.shape[2] == 4)) {
            layout.type = *builtinType(fmt::format("uchar{}", layout.shape[2]));
            layout.shape.pop_back();
        }
        return layout;
    });
}

void writeFile(const std::string &path, const View &view)
{
    view.fetchAll();
    namingFile(QFile::WriteOnly, path, [&](const QFileInfo &info) {
        QSaveFile file(info.filePath());
        if (!file.open(QFile::WriteOnly))
            throw Error(file.errorString().toStdString());
        const QString suffix = info.suffix().toLower();
        const auto write = suffix == "csv"   ? formats::writeCsv
                           : suffix == "png" ? formats::writePng
                                             : formats::writeNpy;
        write(view, [&](std::string_view bytes) { file.write(bytes.data(), qint64(bytes.size())); });
        if (!file.commit())
            throw Error(file.errorString().toStdString());
    });
}

} // namespace wg::buffer
