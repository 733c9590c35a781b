// WMMA in each shape and type, on whole numbers so that the order of the sums does not show.
//@ buffer float out[7][256] = zeros
//@ launch products<<<1, 32>>>(out)
//@ expect out = file("tensor_cores.npy")
//@ tolerance out rtol=0 atol=0

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;

template <int m, int n, int k, class Element, class Stored, class Sum, class LayoutA, class LayoutB>
__device__ void product(float *out, layout_t layoutC)
{
    __shared__ alignas(32) Stored a[k == 4 ? 256 : 1024], b[k == 4 ? 256 : 1024];
    __shared__ alignas(32) Sum c[256];
    for (int at = threadIdx.x; at < sizeof a / sizeof *a; at += 32) {
        a[at] = Stored(float(at * 7 % 11));
        b[at] = Stored(float(at * 5 % 7));
        c[at % 256] = Sum(float(at % 9));
    }
    __syncwarp();
    fragment<matrix_a, m, n, k, Element, LayoutA> left;
    fragment<matrix_b, m, n, k, Element, LayoutB> right;
    fragment<accumulator, m, n, k, Sum> sum;
    const int stride = layoutC == mem_row_major ? n : m;
    load_matrix_sync(left, a, 32);
    load_matrix_sync(right, b, 32);
    load_matrix_sync(sum, c, stride, layoutC);
    mma_sync(sum, left, right, sum);
    for (int at = 0; at < sum.num_elements; ++at)
        sum.x[at] += Sum(float(at));
    store_matrix_sync(c, sum, stride, layoutC);
    __syncwarp();
    for (int at = threadIdx.x; at < m * n; at += 32)
        out[at] = float(c[at]);
}

__global__ void products(float *out)
{
    product<16, 16, 16, half, half, half, row_major, row_major>(out, mem_col_major);
    product<32, 8, 16, half, half, float, col_major, col_major>(out + 256, mem_row_major);
    product<8, 32, 16, __nv_bfloat16, __nv_bfloat16, float, row_major, col_major>(out + 512, mem_row_major);
    product<16, 16, 16, signed char, signed char, int, col_major, row_major>(out + 768, mem_row_major);
    product<8, 32, 16, unsigned char, unsigned char, int, row_major, col_major>(out + 1024, mem_col_major);
    product<16, 16, 8, precision::tf32, float, float, row_major, row_major>(out + 1280, mem_row_major);
    product<8, 8, 4, double, double, double, col_major, row_major>(out + 1536, mem_row_major);
}
