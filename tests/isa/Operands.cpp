#include "tests/isa/Operands.h"

#include <cmath>
#include <map>
#include <optional>
#include <random>
#include <vector>

namespace wg::test {
namespace {

constexpr unsigned edgeCount = 40;

struct Format {
    int exponentBits;
    int fractionBits;

    static std::optional<Format> of(const std::string &kind)
    {
        const auto names = [&](const char *type) { return kind.find(type) != kind.npos; };
        if (names("f16"))
            return names("bf16") ? Format{8, 7} : Format{5, 10};
        if (names("f64"))
            return Format{11, 52};
        return names("f32") || kind == "angle" ? std::optional(Format{8, 23}) : std::nullopt;
    }

    int bias() const { return (1 << (exponentBits - 1)) - 1; }
    uint64_t sign() const { return uint64_t{1} << (exponentBits + fractionBits); }
    uint64_t unit() const { return uint64_t{1} << fractionBits; }
    uint64_t infinity() const { return sign() - unit(); }
    /// Clamped to zero and infinity.
    uint64_t power(int exponent) const { return std::max(0, std::min(exponent + bias(), 2 * bias() + 1)) * unit(); }

    uint64_t edge(unsigned index) const
    {
        const uint64_t half = unit() / 2;
        const uint64_t magnitudes[edgeCount / 2] = {0,
                                                    1,
                                                    unit() - 1,
                                                    unit(),
                                                    unit() + 1,
                                                    power(-fractionBits - 1),
                                                    power(-1) - 1,
                                                    power(-1),
                                                    power(0) - 1,
                                                    power(0),
                                                    power(0) + 1,
                                                    power(0) + half,
                                                    power(1) + half / 2,
                                                    power(fractionBits),
                                                    power(31),
                                                    power(63),
                                                    power(bias()),
                                                    infinity() - 1,
                                                    infinity(),
                                                    infinity() + half + 5};
        // The last is a signalling NaN.
        return index == edgeCount - 1 ? sign() + infinity() + 3 : magnitudes[index / 2] + index % 2 * sign();
    }

    /// Near where narrower types end, and often at or beside a tie.
    uint64_t random(std::mt19937_64 &engine) const
    {
        static constexpr int centres[] = {0, 0, 0, 0, 2, 6, 7, 15, 23, 31, 63, 126, -14, -23, -63, -126, -148};
        const uint64_t bits = engine() & (2 * sign() - 1);
        const uint64_t choice = engine();
        if (choice % 8 == 0)
            return bits;
        const int centre = choice % 8 == 1 ? (choice & 8 ? bias() - 1 : -bias()) : centres[(choice >> 8) % 17];
        uint64_t magnitude = std::min(power(centre + int((choice >> 16) % 5) - 2), infinity() - unit()) + bits % unit();
        const unsigned cleared = (choice >> 24) % (fractionBits + 1);
        if (choice >> 32 & 1)
            magnitude = (magnitude >> cleared << cleared) + (choice >> 40) % 3 - 1;
        return (magnitude & (sign() - 1)) | (bits & sign());
    }

    uint64_t between(int least, int most, std::mt19937_64 &engine) const
    {
        const uint64_t bits = engine() & (sign() | (unit() - 1));
        return bits | power(least + int(engine() % (most - least + 1)));
    }
};

uint64_t integerEdge(unsigned bits, unsigned index)
{
    const uint64_t top = uint64_t{1} << (bits - 1);
    const uint64_t root = uint64_t{1} << bits / 2;
    const uint64_t values[edgeCount / 2] = {0,  1,  2,   7,   8,   15,       16,       31,   32,      33,
                                            63, 64, 127, 255, 256, root / 2, root - 1, root, top - 2, top - 1};
    return index % 2 ? ~values[index / 2] : values[index / 2];
}

uint64_t randomInteger(unsigned bits, std::mt19937_64 &engine)
{
    const uint64_t value = engine();
    const uint64_t choice = engine();
    switch (choice % 6) {
    case 0: return value % 70;
    case 1: return value >> (63 - (choice >> 8) % bits);
    case 2: return ~(value >> (63 - (choice >> 8) % bits));
    case 3: return value & 0xFFFFFF80FFFFFF80 & ~uint64_t{0} << (choice >> 8) % bits;
    default: return value;
    }
}

uint64_t metadata(const std::vector<unsigned> &nibbles, std::mt19937_64 &engine)
{
    uint64_t word = 0;
    for (int at = 0; at < 8; ++at)
        word = word << 4 | nibbles[engine() % nibbles.size()];
    return word;
}

uint64_t operandOf(const std::string &kind, size_t position, unsigned lane, std::mt19937_64 &engine)
{
    const std::optional<Format> format = Format::of(kind);
    if (kind == "pred") // Some warps agree.
        return lane / 32 % 8 < 2 ? lane / 32 % 2 : engine() % (lane / 32 % 8 == 2 ? 20 : 2) == 0;
    if (kind == "noise")
        return engine();
    if (kind == "twoOfFour" || kind == "oneOfTwo")
        return metadata(kind == "oneOfTwo" ? std::vector{4u, 14u} : std::vector{4u, 8u, 9u, 12u, 13u, 14u}, engine);
    if (kind == "angle")
        return lane < edgeCount && (lane < 26 || lane >= 36) ? format->edge(lane) : format->between(-6, 1, engine);
    if (kind.starts_with("plain"))
        return format->between(-2, 0, engine);
    if (kind.starts_with("whole")) {
        // A tensor core must ignore the last bits of a tf32.
        const uint64_t ignored = kind == "wholetf32" ? engine() % 0x2000 : 0;
        return (format->between(1, 2, engine) & ~(format->unit() / 2 - 1)) | ignored;
    }
    if (lane >= edgeCount * edgeCount)
        return format ? format->random(engine) : randomInteger(operandBits(kind), engine);
    const unsigned index = position == 0 ? lane % edgeCount : position == 1 ? lane / edgeCount : engine() % edgeCount;
    return format ? format->edge(index) : integerEdge(operandBits(kind), index);
}

} // namespace

unsigned operandBits(const std::string &kind)
{
    return kind == "pred" ? 1 : kind.ends_with("16") ? 16 : kind.ends_with("64") || kind == "noise" ? 64 : 32;
}

std::span<const uint64_t> operandRow(const std::string &kind, size_t position)
{
    static std::map<std::pair<std::string, size_t>, std::vector<uint64_t>> rows;
    std::vector<uint64_t> &row = rows[{kind, position}];
    std::mt19937_64 engine(row.empty() ? position : 0);
    for (auto lane = unsigned(row.size()); lane < operandLanes; ++lane) {
        uint64_t value = operandOf(kind, position, lane, engine);
        if (kind.ends_with("x2"))
            value |= operandOf(kind, position ^ 1, lane, engine) << 16;
        row.push_back(value & ~uint64_t{0} >> (64 - operandBits(kind)));
    }
    return row;
}

double realValue(const std::string &type, uint64_t bits)
{
    const Format format = *Format::of(type);
    const uint64_t magnitude = bits & (format.sign() - 1);
    const int biased = int(magnitude / format.unit());
    const double value = magnitude >= format.infinity()
                             ? (magnitude == format.infinity() ? INFINITY : NAN)
                             : std::ldexp(double(magnitude % format.unit() + (biased ? format.unit() : 0)),
                                          std::max(biased, 1) - format.bias() - format.fractionBits);
    return bits & format.sign() ? -value : value;
}

} // namespace wg::test
