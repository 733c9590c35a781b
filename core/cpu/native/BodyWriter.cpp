#include "core/cpu/native/BodyWriter.h"

#include "core/cpu/native/RegisterFile.h"

#include <algorithm>

namespace wg::cpu::native {
namespace {

using namespace Xbyak::util;
using Kind = Node::Kind;

constexpr int pointerRegisters[] = {Xbyak::Operand::R10, Xbyak::Operand::R11, Xbyak::Operand::RBX, Xbyak::Operand::RBP,
                                    Xbyak::Operand::R12, Xbyak::Operand::R13, Xbyak::Operand::R14, Xbyak::Operand::R15};
constexpr unsigned avx2MaskRegister = 15;
constexpr unsigned cacheLineBytes = 64;

/// These are read from memory where they are needed, so they never have to be spilled.
bool isLeaf(const Node &node)
{
    return node.kind == Kind::Scalar || node.kind == Kind::Row || node.kind == Kind::Offsets;
}

/// By node: whether it is a comparison whose result is only stored or chosen by, and so need not become a vector.
/// There are mask registers for one of those at a time.
std::vector<bool> findMaskResults(std::span<const Node> nodes)
{
    const auto has = [](const Node &node, Form::Traits trait) { return node.form && node.form->traits & trait; };
    std::vector<size_t> lastUse(nodes.size());
    std::vector<bool> staysInMask(nodes.size());
    for (size_t at = 0; at < nodes.size(); ++at) {
        staysInMask[at] = has(nodes[at], Form::MakesMask);
        for (const uint32_t input : nodes[at].inputs) {
            lastUse[input] = at;
            if (nodes[at].kind != Kind::StoreRow && !has(nodes[at], Form::TakesMask))
                staysInMask[input] = false;
        }
    }
    for (size_t at = 0, busyUntil = 0; at < nodes.size(); ++at) {
        staysInMask[at] = staysInMask[at] && at > busyUntil;
        busyUntil = staysInMask[at] ? lastUse[at] : busyUntil;
    }
    return staysInMask;
}

} // namespace

BodyWriter::BodyWriter(Assembler &code, std::span<const Node> nodes, const std::byte *firstRow, int32_t masksAt)
    : m_code(code), m_nodes(nodes), m_firstRow(firstRow), m_masksAt(masksAt),
      m_staysInMask(code.hasAvx512 ? findMaskResults(nodes) : std::vector<bool>(nodes.size()))
{}

void BodyWriter::writeWhole(unsigned firstLane, unsigned vectors)
{
    m_isMasked = false;
    write(firstLane, vectors);
}

void BodyWriter::writeMasked(unsigned firstLane)
{
    m_isMasked = true;
    readMask(rax, firstLane);
    if (m_code.hasAvx512)
        m_code.kmovw(k1, eax);
    else
        m_code.predicateOfBits(m_code.vector(avx2MaskRegister, Width::Word));
    write(firstLane, 1);
}

void BodyWriter::readMask(const Xbyak::Reg64 &to, unsigned lane)
{
    m_code.mov(to, ptr[m_code.dataBase + m_masksAt]);
    m_code.movzx(to.cvt32(), word[to + chunk * 2]);
    if (lane != 0)
        m_code.shr(to.cvt32(), int(lane));
}

Vector BodyWriter::maskVector(Width width)
{
    const Vector mask = m_code.vector(avx2MaskRegister, Width::Word);
    if (width != Width::DoubleWord)
        return mask;
    m_code.vpmovsxdq(m_code.scratch(1, width), mask);
    return m_code.scratch(1, width);
}

void BodyWriter::write(unsigned firstLane, unsigned vectors)
{
    using ValueId = RegisterFile::ValueId;
    if (firstLane == 0) {
        m_pointers.clear();
        m_prefetched.clear();
    }
    const auto valueOf = [&](uint32_t node, unsigned part) {
        return node * vectors + (m_nodes[node].kind == Kind::Scalar ? 0 : part);
    };
    const auto laneOf = [&](ValueId value) { return firstLane + value % vectors * m_code.lanes; };
    std::vector<ValueId> steps;
    std::vector<std::vector<ValueId>> uses;
    for (uint32_t node = 0; node < m_nodes.size(); ++node) {
        for (unsigned part = 0; part < vectors && !isLeaf(m_nodes[node]); ++part) {
            steps.push_back(valueOf(node, part));
            std::vector<ValueId> &read = uses.emplace_back();
            for (const uint32_t input : m_nodes[node].inputs)
                if (!m_staysInMask[input])
                    read.push_back(valueOf(input, part));
        }
    }

    std::map<ValueId, int32_t> spilled;
    RegisterFile registers(m_code.valueRegisters(), m_nodes.size() * vectors, uses, [&](ValueId value, unsigned from) {
        const Node &node = m_nodes[value / vectors];
        if (isLeaf(node) || spilled.contains(value))
            return;
        if (spilled.size() == m_spillPlaces.size())
            m_spillPlaces.push_back(m_code.reserve(cacheLineBytes));
        const int32_t place = m_spillPlaces[spilled.size()];
        spilled[value] = place;
        m_code.vmovups(ptr[m_code.dataBase + place], m_code.vector(from, node.width));
    });
    const auto inRegister = [&](ValueId value) {
        const Node &node = m_nodes[value / vectors];
        if (const std::optional<unsigned> index = registers.find(value))
            return m_code.vector(*index, node.width);
        const Vector to = m_code.vector(registers.place(value), node.width);
        isLeaf(node) ? fetch(node, laneOf(value), to) : m_code.vmovups(to, ptr[m_code.dataBase + spilled.at(value)]);
        return to;
    };

    for (size_t step = 0; step < steps.size(); ++step) {
        const Node &node = m_nodes[steps[step] / vectors];
        const unsigned lane = laneOf(steps[step]);
        // A mask can only be the last input, so the others keep their places.
        const Vector mask = Assembler::mask(steps[step] % vectors);
        std::array inputs{mask, mask, mask};
        std::transform(uses[step].begin(), uses[step].end(), inputs.begin(), inRegister);
        for (const ValueId value : uses[step])
            registers.use(value);
        if (node.kind == Kind::StoreRun || node.kind == Kind::StoreRow) {
            node.kind == Kind::StoreRun ? store(node, lane, inputs[0]) : storeRow(node, lane, inputs[0]);
            continue;
        }
        const Vector result =
            m_staysInMask[steps[step] / vectors] ? mask : m_code.vector(registers.place(steps[step]), node.width);
        node.kind == Kind::Compute ? node.form->emit({m_code, result, inputs[0], inputs[1], inputs[2]})
                                   : load(node, lane, result);
    }
}

Xbyak::RegExp BodyWriter::rowAddress(const Node &node, unsigned lane) const
{
    const ptrdiff_t row = static_cast<const std::byte *>(node.row) - m_firstRow;
    switch (node.width) {
    case Width::Bit: return rowBase + chunk * 2 + (row + lane / 8);
    case Width::Word: return rowBase + wordOffset + (row + lane * 4);
    default: return rowBase + wordOffset * 2 + (row + lane * 8);
    }
}

void BodyWriter::fetch(const Node &node, unsigned lane, const Vector &to)
{
    const bool isWide = node.width == Width::DoubleWord;
    if (node.kind == Kind::Scalar) {
        const Xbyak::Address scalar = ptr[m_code.dataBase + node.scalar * sizeof(uint64_t)];
        isWide ? m_code.vpbroadcastq(to, scalar) : m_code.vpbroadcastd(to, scalar);
        if (node.width == Width::Bit) {
            m_code.vpslld(to, to, 31);
            m_code.vpsrad(to, to, 31);
        }
    } else if (node.kind == Kind::Offsets) {
        const Xbyak::Address offsets = ptr[rax + wordOffset + lane * sizeof(int32_t)];
        m_code.mov(rax, m_code.pointer(node.table));
        isWide ? m_code.vpmovsxdq(to, offsets) : m_code.vmovups(to, offsets);
    } else if (node.width == Width::Bit) {
        m_code.movzx(eax, (m_code.lanes == chunkLanes ? word : byte)[rowAddress(node, lane)]);
        if (lane % 8 != 0)
            m_code.shr(eax, int(lane % 8));
        m_code.predicateOfBits(to);
    } else {
        m_code.vmovups(to, ptr[rowAddress(node, lane)]);
    }
}

Xbyak::RegExp BodyWriter::memoryAddress(const Node &node, unsigned lane)
{
    const Pointer wanted{node.scalar, node.table, lane / chunkLanes};
    size_t held = std::find(m_pointers.begin(), m_pointers.end(), wanted) - m_pointers.begin();
    if (held == m_pointers.size()) {
        if (held == std::size(pointerRegisters))
            m_pointers[held = m_oldestPointer++ % m_pointers.size()] = wanted;
        else
            m_pointers.push_back(wanted);
        if (!m_startTables.contains(node.table))
            m_startTables[node.table] = m_code.reserve(maxChunks * sizeof(int32_t), node.table);
        const Xbyak::Reg64 pointer(pointerRegisters[held]);
        m_code.movsxd(pointer, dword[m_code.dataBase + chunk * 4 + (m_startTables[node.table] + wanted.chunk * 4)]);
        m_code.add(pointer, ptr[m_code.dataBase + node.scalar * sizeof(uint64_t)]);
    }
    const Xbyak::Reg64 pointer(pointerRegisters[held]);
    const unsigned elementBytes = node.kind == Kind::LoadSplat || node.places ? 0 : ptx::byteSize(node.type);
    if (node.prefetches && std::find(m_prefetched.begin(), m_prefetched.end(), wanted) == m_prefetched.end()) {
        m_prefetched.push_back(wanted);
        m_code.mov(rax, ptr[m_code.dataBase + (node.scalar + 1) * sizeof(uint64_t)]);
        const unsigned chunkBytes =
            node.places ? *std::max_element(node.places, node.places + chunkLanes) + 1 : elementBytes * chunkLanes;
        for (unsigned offset = 0; offset < chunkBytes; offset += cacheLineBytes)
            m_code.prefetcht1(ptr[pointer + rax + (int64_t{node.displacement} + offset)]);
    }
    return pointer + (int64_t{node.displacement} + lane % chunkLanes * elementBytes);
}

void BodyWriter::load(const Node &node, unsigned lane, const Vector &to)
{
    if (node.places) {
        loadShuffled(node, lane, to);
        return;
    }
    const Xbyak::Address from = ptr[memoryAddress(node, lane)];
    const unsigned bytes = ptx::byteSize(node.type);
    const Vector masked = m_isMasked && m_code.hasAvx512 ? to | k1 | T_z : to;
    if (node.kind == Kind::LoadSplat)
        bytes == 8 ? m_code.vpbroadcastq(to, from) : m_code.vpbroadcastd(to, from);
    else if (bytes == 1)
        ptx::isSigned(node.type) ? m_code.vpmovsxbd(masked, from) : m_code.vpmovzxbd(masked, from);
    else if (bytes == 2)
        ptx::isSigned(node.type) ? m_code.vpmovsxwd(masked, from) : m_code.vpmovzxwd(masked, from);
    else if (m_isMasked && !m_code.hasAvx512)
        m_code.vmaskmovps(to, maskVector(node.width), from);
    else
        bytes == 8 ? m_code.vmovupd(masked, from) : m_code.vmovups(masked, from);
}

void BodyWriter::store(const Node &node, unsigned lane, const Vector &from)
{
    if (node.places) {
        storeShuffled(node, lane, from);
        return;
    }
    const Xbyak::Address to = ptr[memoryAddress(node, lane)];
    const unsigned bytes = ptx::byteSize(node.type);
    if (m_isMasked && !m_code.hasAvx512)
        m_code.vmaskmovps(to, maskVector(node.width), from);
    else if (bytes < 4)
        bytes == 1 ? m_code.vpmovdb(to, m_isMasked ? from | k1 : from)
                   : m_code.vpmovdw(to, m_isMasked ? from | k1 : from);
    else
        bytes == 8 ? m_code.vmovupd(m_isMasked ? to | k1 : to, from) : m_code.vmovups(m_isMasked ? to | k1 : to, from);
}

void BodyWriter::storeRow(const Node &node, unsigned lane, const Vector &from)
{
    const Xbyak::Address to = ptr[rowAddress(node, lane)];
    const Vector blended = m_code.scratch(0, node.width);
    if (node.width == Width::Bit) {
        storeBits(node, lane, from);
    } else if (!m_isMasked || !node.keepsOthers) {
        m_code.vmovups(to, from);
    } else if (m_code.hasAvx512) {
        node.width == Width::Word ? m_code.vmovups(to | k1, from) : m_code.vmovupd(to | k1, from);
    } else {
        m_code.vmovups(blended, to);
        m_code.vblendvps(blended, blended, from, maskVector(node.width));
        m_code.vmovups(to, blended);
    }
}

void BodyWriter::storeBits(const Node &node, unsigned lane, const Vector &from)
{
    const bool isWord = m_code.lanes == chunkLanes;
    const Xbyak::Address to = (isWord ? word : byte)[rowAddress(node, lane)];
    const Xbyak::Reg bits = rax.changeBit(isWord ? 16 : 8);
    const bool isPartial = m_isMasked && node.keepsOthers;
    if (from.isOPMASK() && !isPartial) {
        const Xbyak::Opmask mask(from.getIdx());
        isWord ? m_code.kmovw(to, mask) : m_code.kmovb(to, mask);
        return;
    }
    m_code.bitsOfPredicate(from);
    if (!isPartial && m_code.lanes >= 8) {
        m_code.mov(to, bits);
        return;
    }
    // Flips the bits that are to be written and differ.
    if (isPartial) {
        readMask(r9, lane);
        m_code.and_(r9d, (1U << m_code.lanes) - 1);
    } else {
        m_code.mov(r9d, (1U << m_code.lanes) - 1);
    }
    if (lane % 8 != 0) {
        m_code.shl(eax, int(lane % 8));
        m_code.shl(r9d, int(lane % 8));
    }
    m_code.xor_(bits, to);
    m_code.and_(eax, r9d);
    m_code.xor_(to, bits);
}

} // namespace wg::cpu::native
