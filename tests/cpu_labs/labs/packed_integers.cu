// The SIMD intrinsics, 128-bit integers and the rarer integer intrinsics.
//@ buffer unsigned out[32][48] = zeros
//@ options --device-int128
//@ buffer unsigned x[96] = (i + 1u) * 2654435761u ^ (i * 40503u << 9)
//@ launch compute<<<1, 32>>>(out, x)
//@ expect out = file("packed_integers.npy")
//@ tolerance out rtol=0 atol=0

__device__ unsigned folded(unsigned __int128 value)
{
    return value ^ value >> 32 ^ value >> 64 ^ value >> 96;
}

__global__ void compute(unsigned *out, const unsigned *x)
{
    const int t = threadIdx.x;
    const unsigned a = x[t], b = x[t + 32], c = x[t + 64];
    const long long wide = (long long)a << 32 | b;
    const __int128 huge = (__int128)wide * (long long)(c * 77777ull * b);
    const unsigned results[48] = {__vabs2(a),
                                  __vabsss4(a),
                                  __vabsdiffs2(a, b),
                                  __vabsdiffu4(a, b),
                                  __vadd2(a, b),
                                  __vaddss4(a, b),
                                  __vaddus2(a, b),
                                  __vavgs4(a, b),
                                  __vavgu2(a, b),
                                  __vcmpeq4(a, a & b),
                                  __vcmpges2(a, b),
                                  __vcmpltu4(a, b),
                                  __vhaddu4(a, b),
                                  __vmaxs2(a, b),
                                  __vminu4(a, b),
                                  __vneg4(a),
                                  __vnegss2(a),
                                  __vsads2(a, b),
                                  __vsadu4(a, b),
                                  __vsetgts4(a, b),
                                  __vsub4(a, b),
                                  __vsubss2(a, b),
                                  __vsubus4(a, b),
                                  __vimax3_s16x2(a, b, c),
                                  unsigned(__viaddmin_s32_relu(a, b, c)),
                                  __fns(a, t, t % 5 - 2),
                                  __funnelshift_lc(a, b, t * 2),
                                  unsigned(__hadd(int(a), int(b))),
                                  __urhadd(a, b),
                                  __usad(a, b, c),
                                  __umul24(a, b),
                                  unsigned(__mul24(a, b)),
                                  unsigned(__mul64hi(wide, ~wide)),
                                  unsigned(__umul64hi(wide, wide) >> 7),
                                  __byte_perm(a, b, c),
                                  unsigned(__ffsll(wide << t) + __clzll(wide >> t)),
                                  unsigned(wide / int(c) + wide % (t + 1)),
                                  folded(huge),
                                  folded(huge / (wide >> t)),
                                  folded((unsigned __int128)huge % (c + 1ull)),
                                  folded(huge >> 3 * t),
                                  folded(huge << 4 * t),
                                  unsigned(int(double(huge) / 1e30)),
                                  folded(__int128(wide * 1e9)),
                                  unsigned(huge < wide),
                                  __float_as_uint(__ll2float_rz(wide)),
                                  __float_as_uint(__uint2float_ru(a)),
                                  unsigned(__float2ll_rd(int(a) / 7.f))};
    for (int at = 0; at < 48; ++at)
        out[t * 48 + at] = results[at];
}
