#include "core/cpu/native/Loop.h"

#include "core/cpu/native/BodyWriter.h"

#include <algorithm>
#include <cstring>

namespace wg::cpu::native {
namespace {

#ifdef _WIN32
using Entry = void(__attribute__((sysv_abi)) *)(std::byte *data);
#else
using Entry = void (*)(std::byte *data);
#endif

/// What each run is told.
struct Control {
    uint64_t groups;  ///< The first chunk of each group of neighbours in which every lane is active.
    uint64_t singles; ///< The other active chunks.
    const uint16_t *masks;
};

constexpr unsigned mostInterleaved = 4;

/// How many vectors can go through the nodes side by side with their values in registers.
unsigned interleavingFor(std::span<const Node> nodes, unsigned registers)
{
    std::vector<bool> isLive(nodes.size());
    unsigned live = 0;
    unsigned most = 1;
    for (size_t index = nodes.size(); index-- > 0;) {
        live -= isLive[index];
        for (const uint32_t input : nodes[index].inputs) {
            const bool isComputed = nodes[input].kind != Node::Kind::Scalar && nodes[input].kind != Node::Kind::Row;
            live += isComputed && !isLive[input];
            isLive[input] = isComputed;
        }
        most = std::max(most, live);
    }
    return std::bit_floor(std::clamp((registers - 3) / most, 1U, mostInterleaved));
}

/// Writes a loop that runs `body` for each set bit of a word of the data.
void forEachChunk(Assembler &code, int32_t bitsAt, const std::function<void()> &body)
{
    const Xbyak::Reg64 left = code.rsi;
    Xbyak::Label again;
    Xbyak::Label done;
    code.mov(left, code.ptr[code.dataBase + bitsAt]);
    code.test(left, left);
    code.jz(done, Assembler::T_NEAR);
    code.L(again);
    code.tzcnt(BodyWriter::chunk, left);
    code.imul(BodyWriter::wordOffset, BodyWriter::chunk, chunkLanes * sizeof(uint32_t));
    body();
    code.blsr(left, left);
    code.jnz(again, Assembler::T_NEAR);
    code.L(done);
}

} // namespace

Loop::Loop(std::span<const Node> nodes, size_t scalarCount, Target target)
{
    size_t mostBytes = 1024;
    for (const Node &node : nodes)
        mostBytes += (node.places ? 1000 : 200) * 2 * mostInterleaved;
    const bool isWide =
        std::any_of(nodes.begin(), nodes.end(), [](const Node &node) { return node.width == Width::DoubleWord; });
    const unsigned lanes = (target == Target::Avx512 ? 16 : 8) / (isWide ? 2 : 1);
    const auto text = std::make_unique_for_overwrite<uint8_t[]>(mostBytes);
    Assembler code(target, lanes, scalarCount, {text.get(), mostBytes});
    m_controlAt = code.reserve(sizeof(Control));

    const auto withRow = std::find_if(nodes.begin(), nodes.end(), [](const Node &node) { return node.row; });
    const auto *firstRow = withRow == nodes.end() ? nullptr : static_cast<const std::byte *>(withRow->row);
    BodyWriter body(code, nodes, firstRow, m_controlAt + int32_t(offsetof(Control, masks)));
    const unsigned vectors = interleavingFor(nodes, code.valueRegisters());
    m_groupChunks = std::max(vectors * lanes / chunkLanes, 1U);

    for (const int saved : BodyWriter::savedRegisters)
        code.push(Xbyak::Reg64(saved));
    code.mov(BodyWriter::rowBase, code.pointer(firstRow));
    forEachChunk(code, m_controlAt + int32_t(offsetof(Control, groups)), [&] {
        for (unsigned lane = 0; lane < m_groupChunks * chunkLanes; lane += vectors * lanes)
            body.writeWhole(lane, vectors);
    });
    forEachChunk(code, m_controlAt + int32_t(offsetof(Control, singles)), [&] {
        for (unsigned lane = 0; lane < chunkLanes; lane += lanes)
            body.writeMasked(lane);
    });
    for (auto saved = std::rbegin(BodyWriter::savedRegisters); saved != std::rend(BodyWriter::savedRegisters); ++saved)
        code.pop(Xbyak::Reg64(*saved));
    code.vzeroupper();
    code.ret();
    m_code = executableCopyOf({code.getCode(), code.getSize()});

    m_data = ZeroedBytes(code.data().size());
    std::memcpy(m_data.data(), code.data().data(), code.data().size());
}

void Loop::run(const Lanes &lanes) const
{
    uint64_t groups = lanes.full;
    if (m_groupChunks >= 2)
        groups &= groups >> 1 & 0x5555555555555555;
    if (m_groupChunks == 4)
        groups &= groups >> 2 & 0x1111111111111111;
    const uint64_t covered = groups * ((1U << m_groupChunks) - 1);
    new (m_data.data() + m_controlAt) Control{groups, lanes.chunks & ~covered, lanes.chunkMasks()};
    reinterpret_cast<Entry>(reinterpret_cast<uintptr_t>(m_code.get()))(m_data.data());
}

} // namespace wg::cpu::native
