// bfloat16 and half arithmetic, comparisons, conversions, maths and atomics, and 8-bit floats.
//@ buffer float out[64][24] = zeros
//@ buffer float x[128] = randn(4)
//@ buffer __nv_bfloat16 totals[4] = zeros
//@ launch compute<<<1, 64>>>(out, x, totals)
//@ expect out = file("brain_floats.npy")
//@ tolerance out rtol=8e-3 atol=1e-4

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

__global__ void compute(float *out, const float *x, __nv_bfloat16 *totals)
{
    const int t = threadIdx.x;
    const __nv_bfloat16 a = x[t], b = __float2bfloat16_rd(x[t + 64]);
    const __nv_bfloat162 pair = __floats2bfloat162_rn(x[t], x[t + 64]);
    const __nv_bfloat162 swapped = __lowhigh2highlow(pair);
    const half h = x[t];
    const half2 halves = __floats2half2_rn(x[t], x[t + 64]);
    atomicAdd(totals + t % 2, __nv_bfloat16(t % 3));
    atomicAdd(reinterpret_cast<__nv_bfloat162 *>(totals + 2), __floats2bfloat162_rn(1, t % 2));
    __syncthreads();
    const float results[24] = {a + b,
                               a - b,
                               a * b,
                               a / b,
                               __hfma_relu(a, b, a),
                               __hmax(a, -b),
                               float(a < b) + 2 * __hisnan(hsqrt(a)),
                               hexp(a),
                               hlog(__habs(a)),
                               hsin(a),
                               hrint(a * __nv_bfloat16(4)),
                               hrcp(b),
                               __high2float(__hfma2(pair, swapped, pair)),
                               __low2float(__hgt2(pair, swapped)),
                               float(__bfloat162int_rz(a * __nv_bfloat16(100))),
                               __int2bfloat16_ru(t * 1001),
                               __double2bfloat16(x[t] / 3.0),
                               __shfl_xor_sync(~0u, a, 5),
                               totals[t % 4],
                               hexp(h) + hcos(h),
                               __low2float(__h2div(halves, h2exp2(halves))),
                               __high2float(__hcmadd(halves, halves, halves)),
                               float(__nv_fp8_e4m3(x[t])),
                               float(__nv_fp8_e5m2(h))};
    for (int at = 0; at < 24; ++at)
        out[t * 24 + at] = results[at];
}
