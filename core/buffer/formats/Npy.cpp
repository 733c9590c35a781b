#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/buffer/Parallel.h"
#include "core/buffer/ScalarTypes.h"
#include "core/buffer/formats/Formats.h"

#include <QRegularExpression>
#include <fmt/core.h>

namespace wg::buffer::formats {
namespace {

/// In the order of Scalar. NumPy has no bfloat16.
constexpr std::string_view npyCodes[] = {"b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "", "f4", "f8"};

struct NpyHeader {
    Layout layout;
    std::vector<Component> bigEndian;
    bool fortranOrder = false;
};

Shape npyExtents(const QString &list)
{
    Shape shape;
    for (const QString &item : list.split(u',')) {
        if (!item.trimmed().isEmpty())
            shape.push_back(uint64_t(std::min(item.trimmed().remove(u'L').toDouble(), 1e18)));
    }
    return shape;
}

void addNpyField(NpyHeader &header, const QString &name, const QString &code, const Shape &extents)
{
    constexpr double largestRecord = 1 << 16;
    ElementType &type = header.layout.type;
    const std::string kind = code.mid(1).toStdString();
    const auto *found = std::ranges::find(npyCodes, kind);
    const bool isPadding = kind.starts_with('V') && type.isStruct;
    if (!isPadding && (kind.empty() || found == std::end(npyCodes)))
        throw Error(
            phrase("its values have the NumPy type '{}', which is not a real number", code.left(20).toStdString()));
    const auto scalar = Scalar(found - npyCodes);
    double bytes = isPadding ? code.mid(2).toUInt() : byteSize(scalar);
    for (const uint64_t extent : extents)
        bytes *= double(extent);
    if (type.bytes + bytes > largestRecord)
        throw Error(phrase("its records are larger than 64 KiB"));
    for (uint32_t at = 0; !isPadding && at < bytes; at += byteSize(scalar)) {
        type.components.push_back({name.toStdString(), scalar, type.bytes + at});
        if (code.startsWith(u'>'))
            header.bigEndian.push_back(type.components.back());
    }
    type.bytes += uint32_t(bytes);
    if (!type.isStruct)
        type.name = buffer::name(scalar);
}

NpyHeader parseNpyHeader(const QString &text)
{
    static const QRegularExpression plain(R"(['"]descr['"]\s*:\s*['"]([^'"]+)['"])");
    static const QRegularExpression field(R"(\(\s*'([^']*)'\s*,\s*'([^']+)'\s*(?:,\s*\(([\d\s,]*)\)\s*)?\))");
    static const QRegularExpression nested(R"(',\s*\[)");
    static const QRegularExpression shape(R"(['"]shape['"]\s*:\s*\(([\dL\s,]*)\))");
    static const QRegularExpression fortran(R"(['"]fortran_order['"]\s*:\s*True)");
    NpyHeader header;
    if (const auto type = plain.match(text); type.hasMatch()) {
        addNpyField(header, {}, type.captured(1), {});
    } else if (text.contains(nested)) {
        throw Error(phrase("its records are nested; save them as a flat list of fields"));
    } else {
        header.layout.type.isStruct = true;
        for (const auto &match : field.globalMatch(text))
            addNpyField(header, match.captured(1), match.captured(2), npyExtents(match.captured(3)));
    }
    const auto extents = shape.match(text);
    if (header.layout.type.components.empty() || !extents.hasMatch())
        throw Error(phrase("its NPY header is damaged"));
    header.layout.shape = npyExtents(extents.captured(1));
    if (header.layout.shape.empty())
        header.layout.shape = {1};
    header.fortranOrder = text.contains(fortran) && header.layout.shape.size() > 1;
    return header;
}

void copyInCOrder(const NpyHeader &header, const std::byte *from, std::byte *to)
{
    const Shape &shape = header.layout.shape;
    const uint32_t bytes = header.layout.type.bytes;
    const uint64_t columns = shape.back();
    const uint64_t rows = header.layout.count() / columns;
    const auto sourceOf = [&](uint64_t row) {
        uint64_t index = 0;
        for (size_t axis = shape.size() - 1; axis-- > 0; row /= shape[axis])
            index = index * shape[axis] + row % shape[axis];
        return index;
    };
    // In bands of rows, so that each cache line of a Fortran column is used whole.
    constexpr uint64_t band = 16;
    forEachChunk(rows, std::max(band, chunkElements / columns), [&](uint64_t begin, uint64_t end) {
        for (; begin < end; begin += band) {
            const uint64_t height = std::min(band, end - begin);
            uint64_t sources[band];
            for (uint64_t row = 0; row < height; ++row)
                sources[row] = sourceOf(begin + row);
            for (uint64_t column = 0; column < columns; ++column) {
                for (uint64_t row = 0; row < height; ++row)
                    std::memcpy(to + ((begin + row) * columns + column) * bytes,
                                from + (sources[row] + column * rows) * bytes, bytes);
            }
        }
    });
}

std::string npyCode(Scalar scalar)
{
    return fmt::format("'{}{}'", byteSize(scalar) == 1 ? '|' : '<', npyCodes[size_t(scalar)]);
}

/// Fields without padding, and every bfloat16 as the float that equals it.
ElementType npyElement(const ElementType &type)
{
    ElementType packed{type.name, 0, type.components, type.isStruct};
    for (Component &component : packed.components) {
        if (component.scalar == Scalar::BF16)
            component.scalar = Scalar::F32;
        component.offset = packed.bytes;
        packed.bytes += byteSize(component.scalar);
    }
    return packed;
}

} // namespace

Array readNpy(std::string_view file, const Wanted &wanted)
{
    const auto *bytes = reinterpret_cast<const std::byte *>(file.data());
    if (!file.starts_with(npyMagic) || file.size() < 12)
        throw Error(phrase("it does not start as an NPY file does"));
    const size_t start = file[6] == 1 ? 10 : 12;
    const size_t length = file[6] == 1 ? loadAs<uint16_t>(bytes + 8) : loadAs<uint32_t>(bytes + 8);
    if (length > file.size() - start)
        throw Error(phrase("it is cut off inside its header"));
    const NpyHeader header = parseNpyHeader(QString::fromUtf8(file.data() + start, qsizetype(length)));

    double promised = header.layout.type.bytes;
    for (const uint64_t extent : header.layout.shape)
        promised *= double(extent);
    const size_t held = file.size() - start - length;
    if (!(promised <= double(held)))
        throw Error(phrase("it is cut off: its header promises {:.0f} bytes of values, and it has {}", promised, held));

    Array array{header.layout, bytes + start + length};
    if (!wanted.values || promised == 0 || (!header.fortranOrder && header.bigEndian.empty()))
        return array;
    const std::byte *from = array.data;
    std::byte *to = array.allocate();
    if (header.fortranOrder)
        copyInCOrder(header, from, to);
    const uint32_t stride = header.layout.type.bytes;
    forEachChunk(header.layout.count(), chunkElements, [&](uint64_t begin, uint64_t end) {
        if (!header.fortranOrder)
            std::memcpy(to + begin * stride, from + begin * stride, (end - begin) * stride);
        for (const Component &component : header.bigEndian) {
            for (std::byte *value = to + begin * stride + component.offset; value < to + end * stride; value += stride)
                std::reverse(value, value + byteSize(component.scalar));
        }
    });
    return array;
}

void writeNpy(const View &view, const Sink &sink)
{
    const ElementType element = npyElement(view.type());
    Shape shape = view.layout().shape;
    std::string description;
    if (const std::optional<Scalar> scalar = element.uniformScalar()) {
        description = npyCode(*scalar);
        if (!element.components[0].name.empty())
            shape.push_back(element.components.size());
    } else {
        for (const Component &component : element.components)
            description += fmt::format("('{}', {}), ", component.name, npyCode(component.scalar));
        description = "[" + description + "]";
    }
    std::string extents;
    for (const uint64_t extent : shape)
        extents += fmt::format("{}{}", extents.empty() ? "" : ", ", extent);
    std::string header = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}", description, extents,
                                     shape.size() == 1 ? "," : "");
    header.append(63 - (10 + header.size()) % 64, ' ').append("\n");
    if (header.size() > 0xffff)
        throw Error(phrase("its struct has too many fields for an NPY header"));
    sink(fmt::format("{}\x01{}{}{}{}", npyMagic, '\0', char(header.size() & 0xff), char(header.size() >> 8), header));

    if (element == view.type())
        return sink({reinterpret_cast<const char *>(view.data()), view.layout().bytes()});
    for (uint64_t first = 0; first < view.layout().count(); first += chunkElements) {
        const uint64_t count = std::min(chunkElements, view.layout().count() - first);
        std::string packed(count * element.bytes, '\0');
        for (uint64_t i = 0; i < count; ++i) {
            for (size_t c = 0; c < element.components.size(); ++c) {
                const Component &component = element.components[c];
                store(component.scalar, reinterpret_cast<std::byte *>(&packed[i * element.bytes + component.offset]),
                      view.value(first + i, c));
            }
        }
        sink(packed);
    }
}

} // namespace wg::buffer::formats
