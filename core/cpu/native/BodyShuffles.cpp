#include "core/cpu/native/BodyWriter.h"

#include <algorithm>

namespace wg::cpu::native {
namespace {

/// One vector of memory, and the lanes whose elements are in it.
struct Piece {
    int32_t start;
    uint32_t lanes;
};

/// Each element lies within one word of its piece, since they are all aligned alike.
std::vector<Piece> piecesOf(std::span<const int32_t> places)
{
    std::vector<Piece> pieces;
    std::vector<int32_t> sorted(places.begin(), places.end());
    std::sort(sorted.begin(), sorted.end());
    const auto vectorBytes = int32_t(places.size() * sizeof(uint32_t));
    for (const int32_t start : sorted) {
        if (!pieces.empty() && start < pieces.back().start + vectorBytes)
            continue;
        Piece &piece = pieces.emplace_back(Piece{start, 0});
        for (size_t lane = 0; lane < places.size(); ++lane)
            piece.lanes |= uint32_t{places[lane] >= start && places[lane] < start + vectorBytes} << lane;
    }
    return pieces;
}

void permute(Assembler &code, const Vector &to, const Vector &indices, const Xbyak::Operand &from)
{
    const auto wide = [](const Vector &vector) {
        Xbyak::Ymm same(vector.getIdx(), vector.isZMM() ? Xbyak::Operand::ZMM : Xbyak::Operand::YMM, vector.getBit());
        return vector.getOpmaskIdx() ? same | Xbyak::Opmask(vector.getOpmaskIdx()) : same;
    };
    if (!to.isXMM())
        code.vpermd(wide(to), wide(indices), from);
    else if (!from.isMEM())
        code.vpermilps(to, Xbyak::Xmm(from.getIdx()), indices);
    else {
        code.vmovups(to, from);
        code.vpermilps(to, to, indices);
    }
}

} // namespace

void BodyWriter::loadShuffled(const Node &node, unsigned lane, const Vector &to)
{
    const std::span places(node.places + lane % chunkLanes, m_code.lanes);
    const Xbyak::RegExp chunkStart = memoryAddress(node, lane);
    const std::vector<Piece> pieces = piecesOf(places);
    const auto elementBits = int32_t(ptx::byteSize(node.type) * 8);
    Assembler::Words indices{};
    Assembler::Words shifts{};
    for (const Piece &piece : pieces) {
        forEachBit(piece.lanes, [&](unsigned at) {
            indices[at] = (places[at] - piece.start) / 4;
            shifts[at] = 32 - elementBits - (places[at] - piece.start) % 4 * 8;
        });
    }
    const Vector order = m_code.scratch(0, Width::Word);
    const Vector part = m_code.scratch(1, Width::Word);
    m_code.vmovups(order, m_code.words(indices));
    for (const Piece &piece : pieces) {
        const Xbyak::Address from = m_code.ptr[chunkStart + piece.start];
        if (&piece == &pieces.front()) {
            permute(m_code, to, order, from);
        } else if (m_code.hasAvx512) {
            m_code.kmovw(m_code.k2, m_code.words(piece.lanes));
            permute(m_code, to | m_code.k2, order, from);
        } else {
            permute(m_code, part, order, from);
            m_code.vpblendd(to, to, part, uint8_t(piece.lanes));
        }
    }
    if (elementBits < 32) {
        m_code.vpsllvd(to, to, m_code.words(shifts));
        ptx::isSigned(node.type) ? m_code.vpsrad(to, to, uint8_t(32 - elementBits))
                                 : m_code.vpsrld(to, to, uint8_t(32 - elementBits));
    }
}

void BodyWriter::storeShuffled(const Node &node, unsigned lane, const Vector &from)
{
    const std::span places(node.places + lane % chunkLanes, m_code.lanes);
    const Xbyak::RegExp chunkStart = memoryAddress(node, lane);
    const Vector order = m_code.scratch(0, Width::Word);
    const Vector written = m_code.scratch(1, Width::Word);
    for (const Piece &piece : piecesOf(places)) {
        Assembler::Words sources{};
        Assembler::Words isUsed{};
        forEachBit(piece.lanes, [&](unsigned at) {
            sources[(places[at] - piece.start) / 4] = int32_t(at);
            isUsed[(places[at] - piece.start) / 4] = -1;
        });
        m_code.vmovups(order, m_code.words(sources));
        if (m_isMasked) {
            m_code.hasAvx512 ? m_code.vpmovm2d(written, m_code.k1) : m_code.copy(written, maskVector(Width::Word));
            permute(m_code, written, order, written);
            m_code.vandps(written, written, m_code.words(isUsed));
        } else {
            m_code.vmovups(written, m_code.words(isUsed));
        }
        permute(m_code, order, order, from);
        if (m_code.hasAvx512) {
            m_code.vpmovd2m(m_code.k2, written);
            m_code.vmovups(m_code.ptr[chunkStart + piece.start] | m_code.k2, order);
        } else {
            m_code.vmaskmovps(m_code.ptr[chunkStart + piece.start], written, order);
        }
    }
}

} // namespace wg::cpu::native
