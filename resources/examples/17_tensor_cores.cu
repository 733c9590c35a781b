// Multiply matrices on tensor cores
// A whole warp multiplies two 16 x 16 tiles of halves in one call, and
// adds in float. It needs compute capability 7.0, or the CPU device. n
// must be a multiple of 16.

//@ const n = 64
//@ buffer half A[n][n] = randn(1)
//@ buffer half B[n][n] = randn(2)
//@ buffer float C[n][n]
//@ launch matmul<<<dim3(n / 16, n / 16), 32>>>(C, A, B, n)
//@ expect C[r][c] = sum(k, n, float(A[r][k]) * float(B[k][c]))

#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

__global__ void matmul(float *C, const half *A, const half *B, int n)
{
    // A fragment is a tile spread over the registers of the warp's 32
    // threads.
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> total;
    int row = blockIdx.y * 16;
    int column = blockIdx.x * 16;
    wmma::fill_fragment(total, 0.0f);
    for (int k = 0; k < n; k += 16) {
        wmma::load_matrix_sync(a, A + row * n + k, n);
        wmma::load_matrix_sync(b, B + k * n + column, n);
        wmma::mma_sync(total, a, b, total);
    }
    wmma::store_matrix_sync(C + row * n + column, total, n, wmma::mem_row_major);
}
