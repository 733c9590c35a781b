#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/buffer/ScalarTypes.h"
#include "core/buffer/Statistics.h"
#include "core/buffer/formats/Formats.h"

#include <QBuffer>
#include <QImage>
#include <QImageReader>

#include <charconv>

namespace wg::buffer::formats {
namespace {

/// Rows of pixels as a decoder left them, with 1, 3 or 4 channels in use.
struct Pixels {
    Scalar scalar = Scalar::U8;
    uint64_t width = 0;
    uint64_t height = 0;
    uint64_t channels = 1;
    uint64_t pixelBytes = 1;
    uint64_t rowBytes = 0;
    const std::byte *data = nullptr;
    uint64_t opaque = 255;
};

/// Gives the pixels the channels that the buffer has room for, where that loses no colour.
Array arrangeChannels(const Pixels &pixels, const Wanted &wanted)
{
    const uint64_t components = wanted.type ? wanted.type->components.size() : 1;
    uint64_t channels = components > 1 ? components : wanted.count / (pixels.width * pixels.height);
    const uint32_t bytes = byteSize(pixels.scalar);
    const auto pixel = [&](uint64_t index) {
        return pixels.data + index / pixels.width * pixels.rowBytes + index % pixels.width * pixels.pixelBytes;
    };
    for (uint64_t index = 0; channels == 1 && pixels.channels > 1 && index < pixels.width * pixels.height; ++index) {
        if (std::memcmp(pixel(index), pixel(index) + bytes, 2 * bytes) != 0)
            throw Error(phrase("it is in colour; use `uchar3` or `uchar4`, or a last dimension of 3"));
    }
    if (channels != 1 && channels != 3 && channels != 4)
        channels = pixels.channels;

    Array array{{scalarType(pixels.scalar), {pixels.height, pixels.width}}};
    if (channels > 1)
        array.layout.shape.push_back(channels);
    if (!wanted.values)
        return array;
    std::byte *to = array.allocate();
    for (uint64_t index = 0; index < pixels.width * pixels.height; ++index) {
        const std::byte *from = pixel(index);
        for (uint64_t channel = 0; channel < channels; ++channel, to += bytes) {
            if (channel == 3 && pixels.channels < 4)
                std::memcpy(to, &pixels.opaque, bytes);
            else
                std::memcpy(to, from + (pixels.channels == 1 ? 0 : channel * bytes), bytes);
        }
    }
    return array;
}

/// Qt scales PGM and PPM values to 255, and ours must stay as they are.
Array readNetpbm(std::string_view file, const Wanted &wanted)
{
    const bool isText = file[1] <= '3';
    Pixels pixels{.scalar = Scalar::U16, .channels = file[1] == '2' || file[1] == '5' ? 1u : 3u};
    file.remove_prefix(2);
    const auto number = [&] {
        while (!file.empty() && (file[0] == '#' || uint8_t(file[0]) <= ' '))
            file.remove_prefix(file[0] == '#' ? std::min(file.size(), file.find_first_of("\r\n")) : 1);
        uint16_t value = 0;
        const auto [end, error] = std::from_chars(file.data(), file.data() + file.size(), value);
        if (error != std::errc())
            throw Error(file.empty() ? phrase("it is cut off")
                                     : phrase("it is damaged: a number from 0 to 65535 is missing"));
        file.remove_prefix(end - file.data());
        return value;
    };
    pixels.width = number();
    pixels.height = number();
    pixels.opaque = number();
    if (pixels.opaque < 256)
        pixels.scalar = Scalar::U8;
    const uint32_t bytes = byteSize(pixels.scalar);
    const uint64_t count = pixels.width * pixels.height * pixels.channels;
    // A line end written on Windows takes two bytes.
    const size_t gap = file.starts_with("\r\n") && file.size() == count * bytes + 2 ? 2 : 1;
    if (count == 0 || file.size() < count * bytes + gap)
        throw Error(count ? phrase("it is cut off") : phrase("it holds no pixels"));
    std::vector<std::byte> values(count * bytes);
    for (uint64_t i = 0; i < count; ++i) {
        const auto byteAt = [&](uint64_t at) { return uint8_t(file[gap + at]); };
        const uint16_t value = isText ? number() : bytes == 1 ? byteAt(i) : byteAt(2 * i) << 8 | byteAt(2 * i + 1);
        std::memcpy(&values[i * bytes], &value, bytes);
    }
    pixels.pixelBytes = pixels.channels * bytes;
    pixels.rowBytes = pixels.width * pixels.pixelBytes;
    pixels.data = values.data();
    return arrangeChannels(pixels, wanted);
}

/// Qt fills in the missing part of a JPEG or a BMP without a word.
bool isCutOffImage(std::string_view file)
{
    if (file.starts_with("\xff\xd8"))
        return file.find("\xff\xd9", file.rfind("\xff\xda")) == file.npos;
    return file.starts_with("BM") && file.size() > 6 &&
           loadAs<uint32_t>(reinterpret_cast<const std::byte *>(&file[2])) > file.size();
}

} // namespace

Array readImage(std::string_view file, const Wanted &wanted)
{
    if (file.size() > 2 && file[0] == 'P' && std::string_view("2356").find(file[1]) != file.npos)
        return readNetpbm(file, wanted);
    if (isCutOffImage(file))
        throw Error(phrase("it is cut off"));
    QByteArray bytes = QByteArray::fromRawData(file.data(), qsizetype(file.size()));
    QBuffer device(&bytes);
    QImageReader reader(&device);
    reader.setAutoTransform(true);
    QImage image = reader.read();
    if (image.isNull())
        throw Error(phrase("it cannot be read as an image: {}", reader.errorString().toLower().toStdString()));

    const bool isDeep = image.depth() > 32 || image.format() == QImage::Format_Grayscale16;
    const bool isGrey = image.format() == QImage::Format_Grayscale8 || image.format() == QImage::Format_Grayscale16;
    const uint64_t channels = image.hasAlphaChannel() ? 4 : isGrey || (image.depth() <= 8 && image.allGray()) ? 1 : 3;
    if (!isGrey)
        image.convertTo(isDeep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
    return arrangeChannels({isDeep ? Scalar::U16 : Scalar::U8, uint64_t(image.width()), uint64_t(image.height()),
                            channels, uint64_t(image.depth() / 8), uint64_t(image.bytesPerLine()),
                            reinterpret_cast<const std::byte *>(image.constBits()), isDeep ? 65535u : 255u},
                           wanted);
}

void writePng(const View &view, const Sink &sink)
{
    const std::optional<Scalar> scalar = view.type().uniformScalar();
    Shape shape = view.layout().shape;
    uint64_t channels = view.type().components.size();
    if (channels == 1 && shape.size() > 2 && (shape.back() == 3 || shape.back() == 4)) {
        channels = shape.back();
        shape.pop_back();
    }
    if (!scalar || channels == 2 || channels > 4)
        throw Error(phrase("an image needs 1, 3 or 4 numbers of one type for each pixel"));
    const Layout flat{scalarType(*scalar), {elementCount(shape) * channels}};
    const View values(flat, view.data());

    double black = 0;
    double white = 255;
    if (scalar != Scalar::U8) {
        const Statistics range = statistics(values, 0);
        const bool isUnit = isFloat(*scalar) && range.min >= 0 && range.max <= 1;
        black = isUnit ? 0 : range.min;
        white = isUnit ? 1 : range.max;
    }
    const uint64_t height = elementCount(shape) / shape.back();
    QImage image(narrow<int>(double(shape.back())), narrow<int>(double(height)),
                 channels == 1   ? QImage::Format_Grayscale8
                 : channels == 3 ? QImage::Format_RGB888
                                 : QImage::Format_RGBA8888);
    std::vector<double> row(image.width() * channels);
    for (int y = 0; y < image.height(); ++y) {
        values.read(row, y * row.size());
        std::ranges::transform(row, image.scanLine(y), [&](double value) {
            return narrow<uint8_t>((value - black) / (white - black) * 255 + 0.5);
        });
    }
    QBuffer png;
    if (!image.save(&png, "PNG"))
        throw Error(phrase("the buffer is too wide or too tall for an image"));
    sink({png.data().constData(), size_t(png.size())});
}

} // namespace wg::buffer::formats
